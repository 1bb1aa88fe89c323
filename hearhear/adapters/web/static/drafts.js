// What has been typed or chosen in a form, kept in this browser until the server has it.

import { forget, randomId, recall, remember } from "./storage.js";

const RESEND_MS = 15 * 60_000;

export class Draft {
  #form;
  #name;
  #kept;

  constructor(form, name) {
    this.#form = form;
    this.#name = `draft:${name}`;
    this.#kept = recall(this.#name, { values: {}, key: randomId() });
    form.addEventListener("input", ({ target }) => this.keep(target));
    this.restore();
  }

  // It stays the same until something is changed, so that sending the form twice acts once.
  get key() {
    return this.#kept.key;
  }

  // The button that was pressed a moment ago, if no answer came before the page was left.
  get unanswered() {
    const { sent } = this.#kept;
    return sent && Date.now() - sent.at < RESEND_MS ? sent.button : null;
  }

  set unanswered(button) {
    this.#save({ sent: button === null ? null : { button, at: Date.now() } });
  }

  // A menu takes its choice only once it has that option.
  restore(only = null) {
    for (const [name, value] of Object.entries(this.#kept.values)) {
      if (only && name !== only) continue;
      const control = this.#form.elements[name];
      if (!control || (control.options && ![...control.options].some((option) => option.value === value))) continue;
      control[control.type === "checkbox" ? "checked" : "value"] = value;
    }
  }

  keep({ name, type, checked, value }) {
    const changed = name && type !== "file" ? { [name]: type === "checkbox" ? checked : value } : {};
    this.#save({ values: { ...this.#kept.values, ...changed }, key: randomId(), sent: null });
  }

  // Empties the fields that were sent, by name, but not one that has been typed in since.
  clear(sent) {
    for (const [name, value] of Object.entries(sent)) {
      const control = this.#form.elements[name];
      if (control.value === value) control.value = "";
      this.keep(control);
    }
  }

  #save(changes) {
    this.#kept = { ...this.#kept, ...changes };
    if (Object.values(this.#kept.values).some((value) => value !== "") || this.#kept.sent) remember(this.#name, this.#kept);
    else forget(this.#name);
  }
}
