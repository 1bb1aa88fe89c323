// What the reader can do in a debate: vote, ask, add a note, speak, stop and continue.

import { call, debatePath } from "./api.js";
import { count, element, onSubmit, rendered } from "./dom.js";
import { colourOf, labelOf } from "./transcript.js";
import { member, recall, remember } from "./storage.js";

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

export class Audience {
  #parts;
  #debate;

  // `changed` is called after anything that may have set the debate going again.
  constructor(parts, debate, changed) {
    this.#parts = parts;
    const post = (action, body = {}) => call(`${debatePath(debate.id)}/${action}`, body);
    const withText = (form, action) => onSubmit(form, async (choice) => {
      await action(form.elements.text.value, choice);
      form.reset();
      await changed();
    });

    parts.choices.append(...debate.sides.map(({ id, label }) =>
      element("button", { value: id, "data-side": colourOf(debate, id) }, label, element("span"))));
    onSubmit(parts.vote, async (choice) => {
      const [voteKey, phase] = [this.#voteKey, this.#debate.voting];
      const side = recall(voteKey) === choice ? null : choice;
      await post("vote", { side, phase, member: member() });
      remember(voteKey, side);
      await changed();
    });
    withText(parts.ask, async (text, choice) => {
      if (choice === "note") return post("note", { text, member: member() });
      const { html } = await post("ask", { question: text });
      parts.answers.append(element("dt", { dir: "auto" }, text), rendered(html, "dd"));
    });
    withText(parts.speak, (text) => post("speak", { text, member: member() }));
    onSubmit(parts.progress, (action) => post(action).then(changed));
  }

  get #voteKey() {
    return `vote:${this.#debate.id}:${this.#debate.voting}`;
  }

  show(debate) {
    this.#debate = debate;
    const parts = this.#parts;
    parts.ask.hidden = debate.read_only || !debate.speeches.length;
    parts["ask-button"].textContent = debate.verdict ? "Ask the judge" : "Ask a question";
    this.#showVote(debate);
    const turn = !debate.read_only && debate.awaiting;
    const called = turn && parts.speak.hidden;
    parts.speak.hidden = !turn;
    if (!turn) return;
    const { side } = debate.seats.find(({ id }) => id === turn.seat);
    parts["speak-label"].textContent = `Your ${turn.stage} for ${labelOf(debate, side)}: ` +
      `about ${turn.words} words, by ${clock.format(new Date(turn.deadline))}`;
    if (called) parts.speak.elements.text.focus();
  }

  #showVote({ voting, votes, sides, read_only }) {
    const parts = this.#parts;
    parts.vote.hidden = !voting;
    if (!voting) return;
    parts["vote-title"].textContent = voting === "before" ? "Where do you stand?" : "Who convinced you?";
    for (const button of parts.choices.children) {
      button.disabled = read_only;
      button.ariaPressed = String(recall(this.#voteKey) === button.value);
      button.lastChild.textContent = count(votes[voting][button.value] ?? 0, "vote");
    }
    const before = sides.map(({ id, label }) => `${label} ${votes.before[id] ?? 0}`).join(", ");
    const compared = voting === "after" && Object.values(votes.before).some(Boolean);
    parts["vote-note"].textContent = compared ? `Before the debate: ${before}.` : "";
  }
}
