// Building elements. Strings become text, never markup.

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
  const node = element(tag, { class: className });
  node.innerHTML = html;
  node.dir = directionOf(node.textContent);
  for (const wide of node.querySelectorAll("pre, table")) wide.tabIndex = 0; // It may scroll sideways.
  return node;
}

// By most of its letters. `dir="auto"` goes by the first, which is often in a Latin name.
export function directionOf(text) {
  const letters = (pattern) => text.match(pattern)?.length ?? 0;
  return 2 * letters(/[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/gu) > letters(/\p{L}/gu) ? "rtl" : "ltr";
}

// Fills a section from its template. Returns the elements that have a `data-part`, by that name.
export function fromTemplate(section) {
  section.replaceChildren(byId(`${section.id}-template`).content.cloneNode(true));
  return Object.fromEntries([...section.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]));
}

// Gives a menu new options, and keeps its choice if that is still among them.
export function offer(select, options) {
  const chosen = select.value;
  select.replaceChildren(...options);
  if (options.some(({ value }) => value === chosen)) select.value = chosen;
}

// A status is read aloud each time that it is set.
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const isTyping = () => document.activeElement.matches("textarea, input") && document.activeElement.value !== "";
