// Chat mode. The server remembers the conversation; the browser keeps a copy to show.

import { call } from "./api.js";
import { byId, element, onSubmit, rendered, submitOnEnter } from "./dom.js";
import { bubble } from "./transcript.js";
import { member, randomId, recall, remember } from "./storage.js";

const KEPT = 100;
const form = byId("chat-form");
const fields = form.elements;
const log = byId("chat-log");
const fresh = () => ({ id: randomId(), turns: [] });

export async function setUpChat() {
  let chat = recall("chat", fresh());
  log.append(...chat.turns.flatMap(({ message, reply }) => [yours(message), theirs(reply)]));
  submitOnEnter(fields.message);
  byId("chat-clear").addEventListener("click", () => {
    chat = remember("chat", fresh());
    log.replaceChildren();
    fields.message.focus();
  });
  onSubmit(form, async () => {
    const { id, turns } = chat;
    const message = fields.message.value;
    const asked = log.appendChild(yours(message));
    fields.message.value = "";
    try {
      const persona = fields.persona.value || undefined;
      const reply = await call("/api/v1/chat", { message, persona, conversation: id, member: member() });
      if (id !== chat.id) return;
      chat = remember("chat", { id, turns: [...turns, { message, reply }].slice(-KEPT) });
      log.append(theirs(reply));
      form.scrollIntoView({ block: "nearest" });
    } catch (error) {
      asked.remove();
      fields.message.value ||= message;
      throw error;
    }
  });
  const { personas } = await call("/api/v1/personas").catch(() => ({ personas: [] }));
  fields.persona.append(...personas.map(({ name, avatar }) => new Option(`${avatar} ${name}`, name)));
}

function yours(message) {
  const text = element("div", { class: "prose", dir: "auto" }, message);
  return bubble({ name: "You", avatar: "🙂", colour: 2, place: "opposite" }, text);
}

const theirs = ({ name, avatar, html }) => bubble({ name, avatar, colour: 0 }, rendered(html));
