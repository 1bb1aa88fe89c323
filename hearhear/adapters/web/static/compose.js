// The form that starts a debate.

import { call } from "./api.js";
import { byId, capital, element, onSubmit, submitOnEnter, unfold } from "./dom.js";
import { member, randomId, recall, remember } from "./storage.js";

const form = byId("compose-form");
const fields = form.elements;

export async function setUpCompose(opened) {
  let key = randomId(); // Sending the same form again after a lost answer starts no second debate.
  document.addEventListener("input", () => { key = randomId(); });
  form.addEventListener("invalid", (event) => unfold(event.target), true);
  fields.temperature.addEventListener("invalid", (event) => unfold(event.target));
  fields.temperature.value = recall("temperature", "");
  fields.temperature.addEventListener("input", () => remember("temperature", fields.temperature.value));
  fields.seats.addEventListener("input", () => offerSides(typedSides()));
  submitOnEnter(fields.topic);
  onSubmit(form, async () => {
    const debate = await call("/api/v1/debates?wait=false", request(), { "Idempotency-Key": key });
    key = randomId();
    fields.topic.value = fields.context.value = "";
    opened(debate.id);
  });
  try {
    const { formats } = await call("/api/v1/formats");
    fields.format.append(...formats.map(({ name }) => new Option(capital(name), name)));
    fields.format.value = "standard";
    const chosen = () => offer(formats.find(({ name }) => name === fields.format.value));
    fields.format.addEventListener("change", chosen);
    chosen();
  } catch (error) {
    form.querySelector(".error").textContent = error.message;
  }
}

function offer(format) {
  byId("format-summary").textContent = format.summary;
  fields.rounds.value = format.rounds ?? "";
  fields.rounds.disabled = format.rounds === null;
  byId("seats-field").hidden = fields.seats.disabled = !format.needs_seats;
  fields.seats.required = format.needs_seats && !format.decides;
  offerSides(format.needs_seats ? typedSides() : format.sides);
  byId("names").replaceChildren(...format.seats.map(nameField));
}

function offerSides(sides) {
  const parts = sides.map(({ id, label }) => new Option(`Speak for ${label}`, id));
  fields.play.replaceChildren(new Option("Watch", ""), ...parts);
}

// As in chat, semicolons part the names where a name holds a comma.
function typedSides() {
  const typed = fields.seats.value;
  const names = typed.split(typed.includes(";") ? ";" : /[,，、]/).map((name) => name.trim());
  return names.filter(Boolean).map((name) => ({ id: name, label: name }));
}

function nameField({ id, name }) {
  const input = element("input", { "data-seat": id, placeholder: name, maxlength: 80, dir: "auto" });
  input.value = recall("names", {})[id] ?? "";
  input.addEventListener("input", () => remember("names", { ...recall("names", {}), [id]: input.value }));
  return element("label", {}, capital(id.replaceAll(/[-_]/g, " ")), input);
}

function request() {
  const text = (name) => (!fields[name].disabled && fields[name].value.trim()) || undefined;
  const number = (name) => text(name) && Number(text(name));
  const named = [...byId("names").querySelectorAll("input")].filter((input) => input.value.trim());
  return {
    topic: fields.topic.value,
    context: text("context"),
    format: text("format") ?? "standard",
    rounds: number("rounds"),
    temperature: number("temperature"),
    seats: text("seats") && typedSides().map(({ label }) => label),
    play: text("play"),
    member: member(),
    names: Object.fromEntries(named.map((input) => [input.dataset.seat, input.value])),
    config: {
      language: text("language"),
      max_argument_words: number("words"),
      judge_enabled: fields.judge.checked,
      include_fact_checks: fields.fact_check.checked,
    },
  };
}
