// One debate. The event stream tells it from the start, so a reload needs nothing special.

import { call, debatePath } from "./api.js";
import { Audience } from "./audience.js";
import { showBallot } from "./ballot.js";
import { showChart } from "./chart.js";
import { byId, capital, count, element } from "./dom.js";
import { Transcript, avatar, colourOf, labelOf } from "./transcript.js";

const ASIDES = ["announcement", "check", "score", "abstention", "note", "forfeit", "summons", "poll", "tally", "ballot", "halt", "resumption"];
const isLive = ({ status }) => status === "running" || status === "waiting";

export async function showDebate(id, leaving, statusChanged) {
  const section = byId("debate");
  section.replaceChildren();
  try {
    const debate = await call(debatePath(id));
    if (!leaving.aborted) new DebateView(section, debate, leaving, statusChanged);
  } catch (error) {
    if (!leaving.aborted) section.append(element("h1", {}, "Nothing to show"), element("p", { role: "alert" }, error.message));
  }
}

class DebateView {
  #parts = {};
  #debate;
  #transcript;
  #audience;
  #leaving;
  #statusChanged;
  #stream = null;
  #position = 0;
  #refreshing = Promise.resolve();
  #refreshQueued = false;
  #verdictShown = "null";
  #following;

  constructor(section, debate, leaving, statusChanged) {
    section.append(byId("debate-template").content.cloneNode(true));
    for (const part of section.querySelectorAll("[data-part]")) this.#parts[part.dataset.part] = part;
    for (const link of section.querySelectorAll("[data-as]")) link.href = `${debatePath(debate.id)}/export?as=${link.dataset.as}`;
    this.#debate = debate;
    this.#leaving = leaving;
    this.#statusChanged = statusChanged;
    this.#following = isLive(debate) && !location.hash;
    this.#transcript = new Transcript(this.#parts.transcript, debate);
    this.#audience = new Audience(this.#parts, debate, () => this.#refresh());
    leaving.addEventListener("abort", () => this.#stream?.close());
    this.#watchScrolling();
    this.#showHeading();
    this.#show();
    this.#listen();
  }

  #showHeading() {
    const { topic, format, notice, created_at } = this.#debate;
    const day = new Date(created_at).toLocaleDateString("en", { dateStyle: "long" });
    document.title = `${topic} · hearhear`;
    this.#parts.kicker.textContent = `${format} · ${day}`;
    this.#parts.notice.textContent = notice;
    this.#parts.topic.textContent = topic;
    this.#parts.topic.classList.toggle("long", topic.length > 120);
    this.#parts.topic.focus({ preventScroll: true });
  }

  #listen() {
    const stream = this.#stream = new EventSource(`${debatePath(this.#debate.id)}/events?after=${this.#position}`);
    const on = (name, show) => stream.addEventListener(name, ({ data, lastEventId }) => {
      show(JSON.parse(data));
      if (name !== "partial") {
        this.#position = Number(lastEventId) || this.#position;
        this.#refresh();
      }
      this.#follow();
    });
    on("partial", (partial) => this.#transcript.partial(partial));
    on("speech", (speech) => {
      this.#transcript.speech(speech);
      if (location.hash === `#speech-${this.#transcript.speeches}`) location.replace(location.href);
    });
    for (const kind of ASIDES) on(kind, (entry) => this.#transcript.aside(entry));
    on("end", () => {
      stream.close();
      this.#stream = null;
      this.#transcript.clearPreview();
    });
    stream.addEventListener("open", () => this.#refresh());
    stream.addEventListener("error", () => {
      const closed = stream.readyState === EventSource.CLOSED;
      this.#parts.state.textContent = closed ? "The connection is lost. Reload the page." : "Reconnecting…";
      this.#parts.progress.hidden = false;
    });
  }

  // However many entries arrive at once, one request runs and at most one waits.
  #refresh() {
    if (this.#refreshQueued) return this.#refreshing;
    this.#refreshQueued = true;
    this.#refreshing = this.#refreshing.then(async () => {
      this.#refreshQueued = false;
      const debate = await call(debatePath(this.#debate.id));
      if (this.#leaving.aborted) return;
      if (debate.status !== this.#debate.status) this.#statusChanged();
      this.#debate = debate;
      if (!this.#stream && (isLive(debate) || debate.last_event_id > this.#position)) this.#listen();
      this.#show();
      await this.#showVerdict();
    }).catch((error) => {
      this.#parts.state.textContent = error.message;
      this.#parts.progress.hidden = false;
    });
    return this.#refreshing;
  }

  #show() {
    const [debate, parts] = [this.#debate, this.#parts];
    const live = isLive(debate);
    parts.speakers.replaceChildren(...debate.seats.map((seat) => speaker(debate, seat)));
    parts.progress.hidden = debate.status === "completed";
    parts.progress.classList.toggle("live", live);
    parts.bar.max = debate.planned_speeches || 1;
    parts.bar.value = debate.speeches.length;
    parts.state.textContent = stateOf(debate);
    parts.stop.hidden = !live || debate.read_only;
    parts.retry.hidden = live || debate.read_only;
    parts.usage.textContent = `${count(debate.usage.calls, "call")} · ` +
      count(debate.usage.input_tokens + debate.usage.output_tokens, "token");
    showChart(parts.chart, debate);
    this.#audience.show(debate);
    const polling = debate.status === "waiting" && !debate.awaiting;
    if (polling && this.#following) parts.vote.scrollIntoView({ block: "nearest" });
  }

  async #showVerdict() {
    const debate = this.#debate;
    const verdict = JSON.stringify(debate.verdict);
    if (!debate.verdict || verdict === this.#verdictShown) return;
    const ballot = await call(`${debatePath(debate.id)}/ballot`);
    this.#verdictShown = verdict;
    showBallot(this.#parts.ballot, debate, ballot);
    if (this.#following && !this.#leaving.aborted) this.#parts.ballot.scrollIntoView();
    this.#following = false;
  }

  // The page keeps the newest words in sight until the reader scrolls away from them.
  #watchScrolling() {
    let last = scrollY;
    addEventListener("scroll", () => {
      const gap = this.#parts.transcript.getBoundingClientRect().bottom - innerHeight;
      if (scrollY < last && gap > 0) this.#following = false;
      else if (scrollY > last && isLive(this.#debate)) this.#following = Math.abs(gap + 100) < 220;
      last = scrollY;
    }, { signal: this.#leaving, passive: true });
  }

  #follow() {
    const hidden = this.#parts.transcript.getBoundingClientRect().bottom + 90 - innerHeight;
    if (this.#following && hidden > 0) scrollBy(0, hidden);
  }
}

function speaker(debate, { id, name, avatar: emoji, side, model }) {
  const spoken = debate.speeches.find(({ seat }) => seat === id)?.speaker;
  const part = labelOf(debate, side) ?? capital(id.replaceAll(/[-_]/g, " "));
  return element("li", { "data-side": colourOf(debate, side), title: model }, avatar(emoji),
    element("span", {}, element("b", { dir: "auto" }, spoken ?? name), part === name ? null : element("small", {}, part)));
}

function stateOf({ status, reason, speeches, planned_speeches: planned, awaiting }) {
  if (status === "waiting") return awaiting ? "The floor is yours." : "The vote is open.";
  if (status !== "running") return reason ?? "";
  return speeches.length < planned ? `Speech ${speeches.length + 1} of ${planned}` : "The result is being written…";
}
