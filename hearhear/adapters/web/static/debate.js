// One debate. The event stream tells it from the start, so a reload needs nothing special.

import { debatePath, get, remove } from "./api.js";
import { ballots } from "./ballot.js";
import { showChart } from "./chart.js";
import { setUpCoaching } from "./coaching.js";
import { setUpDecision } from "./decision.js";
import { byId, element, fromTemplate, isTyping, setText } from "./dom.js";
import { onSubmit } from "./forms.js";
import { setUpHeading } from "./heading.js";
import { refreshHistory } from "./history.js";
import { go } from "./navigation.js";
import { isLive, setUpProgress } from "./progress.js";
import { setUpQuestions } from "./questions.js";
import { setUpSpeaking } from "./speaking.js";
import { forget, member, randomId } from "./storage.js";
import { Transcript } from "./transcript.js";
import { setUpVote } from "./vote.js";
import { words } from "./words.js";

const PARTS = [setUpHeading, setUpProgress, setUpVote, setUpQuestions, setUpDecision, setUpCoaching, setUpSpeaking];
// The calls to speak are left out: the form and the status line tell each reader what concerns them.
const ASIDES = [
  "announcement", "check", "score", "abstention", "note", "forfeit", "poll", "tally", "halt", "resumption",
  "acceptance", "floor", "question", "selection", "decision", "dissent", "review", "overruling",
  "seating", "seat", "lineup",
];
const UNTOLD = ["summons", "ballot"];
const SILENT_SECONDS = 15;

async function load(id) {
  if (!/^\w+$/.test(id)) throw new Error(words.noSuchDebate);
  return get(debatePath(id), { member: member() }).catch((error) => {
    throw error.status === 404 ? new Error(words.noSuchDebate) : error;
  });
}

export async function showDebate(query, leaving) {
  const section = byId("debate");
  section.replaceChildren();
  try {
    const debate = await load(query.get("debate").trim());
    if (!leaving.aborted) new DebateView(fromTemplate(section), debate, leaving);
  } catch (error) {
    if (!leaving.aborted) section.replaceChildren(element("h1", {}, words.nothingToShow), element("p", { role: "alert" }, error.message));
  }
}

class DebateView {
  #parts;
  #debate;
  #transcript;
  #drawers;
  #leaving;
  #stream = null;
  #position = 0;
  #heard = Date.now();
  #refreshing = Promise.resolve();
  #refreshQueued = false;
  #verdictShown = "null";
  #following;

  constructor(parts, debate, leaving) {
    this.#parts = parts;
    this.#debate = debate;
    this.#leaving = leaving;
    this.#following = isLive(debate) && !location.hash;
    this.#transcript = new Transcript(parts.transcript, debate);
    // A part calls this after anything that may have set the debate going again.
    const changed = ({ follow = false } = {}) => {
      this.#following ||= follow;
      return leaving.aborted ? refreshHistory() : this.#refresh();
    };
    this.#drawers = PARTS.map((setUp) => setUp(parts, debate, changed));
    leaving.addEventListener("abort", () => this.#stream?.close());
    document.addEventListener("visibilitychange", () => document.hidden || this.#refresh(), { signal: leaving });
    addEventListener("resize", () => showChart(parts.chart, this.#debate), { signal: leaving });
    this.#setUpFooter();
    this.#watchScrolling();
    this.#watchSilence();
    this.#show().catch((error) => this.#say(error.message));
    this.#listen();
  }

  #setUpFooter() {
    const [parts, { id, read_only }] = [this.#parts, this.#debate];
    for (const link of parts.downloads.querySelectorAll("[data-as]")) link.href = `${debatePath(id)}/export?as=${link.dataset.as}`;
    parts.actions.hidden = read_only;
    parts.talk.href = `/?chat=${randomId()}&about=${id}`;
    parts.delete.addEventListener("click", () => parts.confirm.showModal());
    onSubmit(parts.confirm.querySelector("form"), async (button) => {
      if (button === "keep") return parts.confirm.close();
      await remove(debatePath(id)).catch((error) => { if (error.status !== 404) throw error; });
      for (const kind of ["draft", "vote"]) forget(`${kind}:${id}`);
      parts.confirm.close();
      go("/");
    });
  }

  #listen() {
    const stream = this.#stream = new EventSource(`${debatePath(this.#debate.id)}/events?after=${this.#position}`);
    const on = (name, show = () => {}) => stream.addEventListener(name, ({ data, lastEventId }) => {
      show(JSON.parse(data));
      this.#heard = Date.now();
      if (name !== "partial") {
        this.#position = Number(lastEventId) || this.#position;
        this.#refresh();
      }
      this.#follow();
    });
    on("partial", (partial) => {
      if (this.#transcript.partial(partial)) this.#refresh();
    });
    on("speech", (speech) => {
      this.#transcript.speech(speech);
      if (location.hash === `#speech-${this.#transcript.speeches}`) location.replace(location.href);
    });
    for (const kind of ASIDES) on(kind, (entry) => this.#transcript.aside(entry));
    for (const kind of UNTOLD) on(kind);
    on("end", ({ position }) => {
      stream.close();
      this.#stream = null;
      this.#position = position ?? this.#position; // Past any kind of entry that the page does not know.
      this.#transcript.clearPreview();
    });
    stream.addEventListener("open", () => this.#refresh());
    stream.addEventListener("error", () => {
      this.#say(stream.readyState === EventSource.CLOSED ? words.connectionLost : words.reconnecting);
    });
  }

  // However many entries arrive at once, one request runs and at most one waits.
  #refresh() {
    if (this.#refreshQueued) return this.#refreshing;
    this.#refreshQueued = true;
    this.#refreshing = this.#refreshing.then(async () => {
      this.#refreshQueued = false;
      if (this.#leaving.aborted) return;
      const debate = await load(this.#debate.id);
      if (this.#leaving.aborted) return;
      if (debate.status !== this.#debate.status || debate.decisions.length !== this.#debate.decisions.length) refreshHistory();
      this.#debate = debate;
      if (!this.#stream && (isLive(debate) || debate.last_event_id > this.#position)) this.#listen();
      await this.#show();
      await this.#showVerdict();
    }).catch((error) => this.#say(error.message));
    return this.#refreshing;
  }

  #say(text) {
    setText(this.#parts.state, text);
    this.#parts.progress.hidden = false;
    this.#heard = Infinity; // It is the server that is silent, not the model.
  }

  async #show() {
    const debate = this.#debate;
    this.#heard = Math.min(this.#heard, Date.now());
    this.#transcript.update(debate);
    showChart(this.#parts.chart, debate);
    await Promise.all(this.#drawers.map((draw) => draw(debate)));
    const polling = debate.status === "waiting" && !debate.awaiting;
    if (polling && this.#mayScroll) this.#parts.vote.scrollIntoView({ block: "nearest" });
  }

  async #showVerdict() {
    const debate = this.#debate;
    const verdict = JSON.stringify(debate.verdict);
    if (!debate.verdict || verdict === this.#verdictShown) return;
    const sections = ballots(debate, await get(`${debatePath(debate.id)}/ballot`));
    this.#verdictShown = verdict;
    this.#parts.ballots.replaceChildren(...sections);
    if (this.#mayScroll && !this.#leaving.aborted) {
      sections.at(-1).focus({ preventScroll: true });
      sections.at(-1).scrollIntoView();
    }
    this.#following &&= isLive(debate);
  }

  #watchSilence() {
    const ticking = setInterval(() => {
      if (this.#debate.status !== "running" || this.#debate.read_only) this.#heard = Date.now();
      const seconds = Math.floor((Date.now() - this.#heard) / 1000);
      setText(this.#parts.silence, seconds < SILENT_SECONDS ? "" : words.silence(seconds));
    }, 1000);
    this.#leaving.addEventListener("abort", () => clearInterval(ticking));
  }

  // The page keeps the newest words in sight until the reader scrolls away from them.
  #watchScrolling() {
    let last = scrollY;
    addEventListener("scroll", () => {
      const gap = this.#parts.transcript.getBoundingClientRect().bottom - innerHeight;
      if (scrollY < last && gap > 0) this.#following = false;
      else if (scrollY > last && isLive(this.#debate) && !this.#debate.verdict) this.#following = gap < 120;
      last = scrollY;
    }, { signal: this.#leaving, passive: true });
  }

  get #mayScroll() {
    return this.#following && !isTyping();
  }

  #follow() {
    const hidden = this.#parts.transcript.getBoundingClientRect().bottom + 90 - innerHeight;
    if (this.#mayScroll && hidden > 0) scrollBy(0, hidden);
  }
}
