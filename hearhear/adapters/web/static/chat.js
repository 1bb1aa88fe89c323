// Chat mode. The server keeps each conversation, and the address names it.

import { debatePath, get, post } from "./api.js";
import { byId, element, fromTemplate, offer, rendered } from "./dom.js";
import { Draft } from "./drafts.js";
import { onSubmit, resume, showFault, submitOnEnter, waitFor } from "./forms.js";
import { bubble, nameOf } from "./transcript.js";
import { me, member, randomId, recall, remember } from "./storage.js";
import { words } from "./words.js";

const NO_DEBATE = "none";
const address = (id) => `/?chat=${encodeURIComponent(id)}`;

export async function showChat(query, leaving) {
  const { id } = remember("chat", { id: query.get("chat") || recall("chat", {}).id || randomId() });
  const parts = fromTemplate(byId("chat"));
  const { form } = parts;
  const fields = form.elements;
  const draft = new Draft(form, `chat:${id}`);
  parts.fresh.href = address(randomId());
  fields.message.focus();
  submitOnEnter(fields.message);
  fields.debate.addEventListener("change", () => offerPersonas(fields).catch((error) => showFault(form, error)));
  onSubmit(form, () => send(id, parts, draft), draft);
  try {
    await Promise.all([showTurns(id, parts), showConversations(id, parts), offerDebates(fields, query.get("about"))]);
    draft.restore("debate"); // It decides who can be talked with.
    await offerPersonas(fields);
    draft.restore("persona");
    if (!leaving.aborted) resume(form, draft);
  } catch (error) {
    showFault(form, error);
  }
}

async function send(conversation, parts, draft) {
  const { message: box, persona, debate } = parts.form.elements;
  const message = box.value;
  const asked = parts.log.appendChild(yours(message));
  const body = { ...me(), message, conversation, persona: persona.value, debate: debate.value };
  box.value = ""; // The draft keeps it until the reply is in.
  try {
    await waitFor(post("/api/v1/chat", body, draft.key), parts.form, words.replying);
  } catch (error) {
    asked.remove();
    const typedSince = box.value;
    box.value = [message, typedSince].filter(Boolean).join("\n");
    if (typedSince) draft.keep(box);
    throw error;
  }
  for (const control of [box, debate]) draft.keep(control); // A link may have chosen the debate.
  await showTurns(conversation, parts).finally(() => asked.remove());
  parts.form.scrollIntoView({ block: "nearest" });
}

// Only new turns are added, since a screen reader reads out all that is.
async function showTurns(conversation, { log }) {
  const { turns } = await get("/api/v1/chat", { conversation });
  for (const { message, name, avatar, html } of turns.slice(log.querySelectorAll(".speech:not(.opposite)").length)) {
    log.append(yours(message), bubble({ name, avatar, colour: 0 }, rendered(html)));
  }
}

async function showConversations(current, parts) {
  const { conversations } = await get("/api/v1/chat/conversations", { member: member() });
  const others = conversations.filter(({ id }) => id !== current);
  parts.earlier.hidden = !others.length;
  parts.conversations.append(...others.map(({ id, first_message }) =>
    element("li", {}, element("a", { href: address(id), dir: "auto" }, first_message))));
}

// The latest debates, and the one that the address names, however old it is.
async function offerDebates(fields, about) {
  const { debates } = await get("/api/v1/debates", { limit: 50 });
  if (about && !debates.some(({ id }) => id === about)) debates.unshift(await get(debatePath(about)));
  fields.debate.append(...debates.map(({ id, topic, created_at }) =>
    new Option(`${topic.slice(0, 80)} · ${words.day(created_at)}`, id, false, id === about)));
}

async function offerPersonas(fields) {
  const chosen = fields.debate.value;
  const option = (avatar, name, value) => new Option(`${avatar} ${name}`, value);
  const options = chosen === NO_DEBATE
    ? (await get("/api/v1/personas")).personas.map(({ avatar, name }) => option(avatar, name, name))
    : await get(debatePath(chosen)).then((debate) =>
      debate.seats.filter(({ model }) => model).map((seat) => option(seat.avatar, nameOf(debate, seat), seat.id)));
  if (chosen === fields.debate.value) offer(fields.persona, [new Option(words.assistant, ""), ...options]);
}

function yours(message) {
  const text = element("div", { class: "prose typed", dir: "auto" }, message);
  return bubble({ name: words.me, avatar: "🙂", colour: 2, place: "opposite" }, text);
}
