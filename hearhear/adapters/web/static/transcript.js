// The transcript, as a chat.

import { directionOf, element, rendered, setText } from "./dom.js";
import { words } from "./words.js";

const COLOURS = 6;

export function colourOf(debate, side) {
  const index = debate.sides.findIndex(({ id }) => id === side);
  return index < 0 ? null : index % COLOURS;
}

export const labelOf = (debate, side) => debate.sides.find(({ id }) => id === side)?.label;

export const nameOf = (debate, { id, name }) => words.speaker(debate.speeches.findLast(({ seat }) => seat === id)?.speaker ?? name);

export const avatar = (emoji) => element("span", { class: "avatar", "aria-hidden": true }, emoji);

export function bubble({ name, avatar: emoji, colour, place = "", captions = [] }, ...content) {
  const header = element("header", {}, element("b", { dir: "auto" }, name), ...captions);
  return element("li", { class: `speech ${place}`, "data-side": colour },
    avatar(emoji), element("article", { class: "bubble" }, header, ...content));
}

export class Transcript {
  speeches = 0;
  #list;
  #debate;
  #stage = null;
  #writing = null;
  #claimsChecked = new Map(); // By seat, in its latest draft.

  constructor(list, debate) {
    this.#list = list;
    this.#debate = debate;
  }

  // A speech can arrive before the page has learned what its side is now called.
  update(debate) {
    this.#debate = debate;
    for (const caption of this.#list.querySelectorAll("[data-names]")) this.#nameSide(caption);
  }

  // The text so far of the speech that is being written. True if it is a new one.
  partial(partial) {
    const isNew = this.#writing?.dataset.step !== partial.step;
    if (isNew) {
      this.clearPreview();
      this.#writing = this.#speaker(partial, element("div", { class: "prose typed" }));
      this.#writing.classList.add("writing");
      this.#writing.dataset.step = partial.step;
      this.#list.append(this.#writing);
    }
    Object.assign(this.#writing.querySelector(".prose"), { textContent: partial.text, dir: directionOf(partial.text) });
    return isNew;
  }

  speech(speech) {
    this.clearPreview();
    const item = this.#speaker(speech, rendered(speech.html), sources(speech), attachment(speech));
    item.id = `speech-${++this.speeches}`;
    item.tabIndex = -1;
    const link = element("a", { href: `#${item.id}`, tabindex: -1 }, words.speechNumber(this.speeches));
    item.querySelector("header").append(link);
    this.#list.append(item);
  }

  aside({ html, step, seat, check, findings }) {
    if (step === "announcement") return; // The topic and the speakers, which the heading shows.
    if (check === "facts") this.#claimsChecked.set(seat, findings.length);
    const item = rendered(html, "li", "aside");
    if (findings?.length) item.append(claims(findings));
    if (item.children.length) this.#list.insertBefore(item, this.#writing);
  }

  clearPreview() {
    this.#writing?.remove();
    this.#writing = null;
  }

  #speaker({ seat, speaker, stage, validated }, ...content) {
    if (stage !== this.#stage) {
      this.#stage = stage;
      this.#list.append(element("li", { class: "stage eyebrow" }, words.stage(stage).replaceAll("_", " ")));
    }
    const { side, avatar } = this.#debate.seats.find(({ id }) => id === seat);
    const colour = colourOf(this.#debate, side);
    const place = colour === null ? "neutral" : colour % 2 ? "opposite" : "";
    const captions = side ? [this.#nameSide(element("small", { "data-names": side, "data-speaker": speaker }))] : [];
    if (validated && this.#claimsChecked.get(seat)) captions.push(element("small", {}, words.factsChecked));
    return bubble({ name: words.speaker(speaker), avatar, colour, place, captions }, ...content);
  }

  #nameSide(caption) {
    const label = labelOf(this.#debate, caption.dataset.names);
    setText(caption, label === caption.dataset.speaker ? "" : label);
    return caption;
  }
}

function sources(speech) {
  if (!speech.sources.length) return null;
  const items = speech.sources.map(({ title, url }) => {
    const href = /^https?:\/\//i.test(url) ? url : null;
    return element("li", {}, element("a", { href, target: "_blank", rel: "noopener noreferrer" }, title || url));
  });
  return element("ol", { class: "sources", "aria-label": words.sources }, ...items);
}

function claims(findings) {
  const items = findings.map(({ claim, result, reason }) =>
    element("li", {}, element("b", {}, `${words.finding[result]}: `), `${words.quoted(claim)} ${reason}`));
  return element("details", {}, element("summary", {}, words.claimsChecked(items.length)), element("ul", {}, ...items));
}

function attachment({ attachment: file }) {
  if (!file) return null;
  const href = `data:application/octet-stream,${encodeURIComponent(file.text)}`;
  return element("a", { class: "attachment", href, download: file.name }, words.download(file.name));
}
