// Building elements and handling forms. Strings become text, never markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function shape(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null) node.setAttribute(name, value);
  }
  node.append(...children.filter((child) => child != null));
  return node;
}

// The one way in for markup: the API's `html` fields, which the server renders with HTML off.
export function rendered(html, tag = "div", className = "prose") {
  const node = element(tag, { class: className, dir: "auto" });
  node.innerHTML = html;
  return node;
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

// Runs one submission at a time. On failure the form keeps what was typed and says why.
export function onSubmit(form, action) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    const alert = form.querySelector(".error");
    alert.textContent = "";
    for (const control of form.elements) control.ariaInvalid = null;
    form.ariaBusy = "true";
    try {
      await action(event.submitter?.value);
    } catch (error) {
      alert.textContent = error.message;
      const control = form.elements[error.field];
      if (control instanceof Element) {
        control.ariaInvalid = "true";
        unfold(control).focus();
      }
    } finally {
      form.ariaBusy = "false";
    }
  });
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
