// Sending a form: one request at a time, a sign that it is waiting, and a refusal in plain words.

import { element } from "./dom.js";
import { words } from "./words.js";

const PATIENT_SECONDS = 5;
const FIELDS = { max_argument_words: "words" }; // Where the API's name is not the form's.

// `action` is given the pressed button's value. On failure the form keeps what was typed.
export function onSubmit(form, action, draft = null) {
  let busy = false;
  const setBusy = (now) => {
    busy = now;
    // Unlike `disabled`, this leaves the focus on the button.
    for (const button of form.querySelectorAll("button")) button.ariaDisabled = busy ? "true" : null;
  };
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (busy) return;
    const button = event.submitter?.value ?? "";
    form.querySelector(".error").textContent = "";
    for (const control of form.elements) control.ariaInvalid = null;
    setBusy(true);
    if (draft) draft.unanswered = button;
    try {
      await action(button);
      if (draft) draft.unanswered = null;
    } catch (error) {
      if (draft && error.status) draft.unanswered = null;
      showFault(form, error);
    } finally {
      setBusy(false);
    }
  });
}

// After a reload, this picks up the answer that was on its way. The draft's key keeps it one request.
export function resume(form, draft) {
  const pressed = draft.unanswered;
  if (pressed === null) return;
  form.requestSubmit([...form.elements].find(({ type, value }) => type === "submit" && value === pressed));
}

// Says `text` in the form until the request is over, and after a while how long it has been.
export async function waitFor(request, form, text) {
  const [status, clock, began] = [form.querySelector(".waiting"), element("span", { "aria-hidden": true }), Date.now()];
  status.replaceChildren(text, clock);
  const ticking = setInterval(() => {
    const seconds = Math.floor((Date.now() - began) / 1000);
    clock.textContent = seconds < PATIENT_SECONDS ? "" : words.seconds(seconds);
  }, 1000);
  try {
    return await request;
  } finally {
    clearInterval(ticking);
    status.replaceChildren();
  }
}

export function showFault(form, error) {
  const found = form.elements[FIELDS[error.field] ?? error.field];
  const control = found instanceof Element ? found : null;
  const label = control?.labels[0]?.firstChild.textContent.trim();
  form.querySelector(".error").textContent = sentence(error, label);
  if (!control) return;
  control.ariaInvalid = "true";
  unfold(control).focus();
}

// The server words a `value_error` itself. The other types come in its validator's words.
function sentence({ type = "value_error", limit, message }, label) {
  if (type === "value_error" && !message.startsWith("Value error")) return message;
  if (!label) return words.badField;
  if (type === "missing" || type === "string_too_short") return words.empty(label);
  const crossed = { string_too_long: words.tooLong, less_than_equal: words.tooHigh, greater_than_equal: words.tooLow };
  return (crossed[type] ?? words.unreadable)(label, limit);
}

export function unfold(control) {
  control.closest("details")?.setAttribute("open", "");
  return control;
}

export function submitOnEnter(textarea) {
  textarea.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    textarea.form.requestSubmit();
  });
}
