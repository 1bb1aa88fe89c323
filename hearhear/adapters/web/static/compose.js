// The form that starts a debate.

import { get, post } from "./api.js";
import { byId, capital, element, offer } from "./dom.js";
import { Draft } from "./drafts.js";
import { onSubmit, resume, showFault, submitOnEnter, unfold, waitFor } from "./forms.js";
import { refreshHistory } from "./history.js";
import { debateAddress, go } from "./navigation.js";
import { showModel } from "./settings.js";
import { me, recall, remember } from "./storage.js";
import { words } from "./words.js";

const form = byId("compose-form");
const fields = form.elements;
const draft = new Draft(form, "compose");
const watching = fields.play.options[0];
let formats = null;

export function setUpCompose() {
  document.addEventListener("invalid", (event) => unfold(event.target), true);
  byId("preferences").addEventListener("input", () => draft.keep({}));
  fields.seats.addEventListener("input", offerSides);
  fields.play.addEventListener("change", offerDifficulty);
  fields.format.addEventListener("change", () => {
    offerFormat();
    draft.keep(fields.rounds);
  });
  submitOnEnter(fields.topic);
  onSubmit(form, async () => {
    const sent = { topic: fields.topic.value, context: fields.context.value };
    const debate = await waitFor(post("/api/v1/debates?wait=false", request(), draft.key), form, words.starting);
    draft.clear(sent);
    byId("file-result").textContent = "";
    if (byId("compose").hidden) refreshHistory();
    else go(debateAddress(debate.id));
  }, draft);
}

export async function showCompose() {
  fields.topic.focus();
  showModel();
  if (formats) return;
  try {
    const offered = await get("/api/v1/formats");
    if (formats) return;
    formats = offered.formats;
    const option = ({ name }) => new Option(capital(words.format(name)), name, name === "standard", name === "standard");
    fields.format.append(...formats.map(option));
    byId("transcript-format").append(...formats.filter((each) => each.judges_transcripts).map(option));
    fields.style.append(...offered.styles.map((name) => new Option(capital(words.style(name)), name)));
    draft.restore(); // The format, which decides what the other fields offer.
    offerFormat();
    draft.restore();
    offerDifficulty();
    resume(form, draft);
  } catch (error) {
    showFault(form, error);
  }
}

export function addContext(text) {
  fields.context.value = [fields.context.value.trim(), text].filter(Boolean).join("\n\n");
  draft.keep(unfold(fields.context));
}

const chosenFormat = () => formats.find(({ name }) => name === fields.format.value);

function offerFormat() {
  const format = chosenFormat();
  byId("format-summary").textContent = format.summary;
  fields.rounds.value = format.rounds ?? "";
  fields.rounds.disabled = format.rounds === null;
  byId("seats-field").hidden = fields.seats.disabled = !format.needs_seats;
  fields.seats.required = format.needs_seats && !format.decides;
  offerSides();
  byId("names").replaceChildren(...format.seats.map(nameField));
}

function offerSides() {
  const format = chosenFormat();
  const sides = format.needs_seats ? typedSides() : format.sides;
  offer(fields.play, [watching, ...sides.map(({ id, label }) => new Option(words.speakFor(words.side(label)), id))]);
  offerDifficulty();
}

function offerDifficulty() {
  fields.difficulty.parentElement.hidden = fields.difficulty.disabled = !fields.play.value;
}

// As in chat, semicolons part the names where a name holds a comma.
function typedSides() {
  const typed = fields.seats.value;
  const names = typed.split(typed.includes(";") ? ";" : /[,，、]/).map((name) => name.trim());
  return names.filter(Boolean).map((name) => ({ id: name, label: name }));
}

function nameField({ id, title, name }) {
  const input = element("input", { "data-seat": id, placeholder: name, maxlength: 80, dir: "auto" });
  input.value = recall("names", {})[id] ?? "";
  input.addEventListener("input", () => remember("names", { ...recall("names", {}), [id]: input.value }));
  return element("label", {}, words.seat(title), input);
}

function request() {
  const text = (name) => (!fields[name].disabled && fields[name].value.trim()) || undefined;
  const number = (name) => text(name) && Number(text(name));
  const named = [...byId("names").querySelectorAll("input")].filter((input) => input.value.trim());
  return {
    ...me(),
    topic: fields.topic.value,
    context: text("context"),
    format: text("format") ?? "standard",
    rounds: number("rounds"),
    style: text("style"),
    difficulty: text("difficulty"),
    temperature: number("temperature"),
    seats: text("seats") && typedSides().map(({ label }) => label),
    play: text("play"),
    names: Object.fromEntries(named.map((input) => [input.dataset.seat, input.value])),
    config: {
      language: text("language"),
      max_argument_words: number("words"),
      judge_enabled: fields.judge.checked,
      include_fact_checks: fields.fact_check.checked,
    },
  };
}
