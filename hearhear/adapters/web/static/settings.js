// The model's settings. The key goes to the server and nowhere else.

import { get, post } from "./api.js";
import { byId, setText } from "./dom.js";
import { onSubmit, showFault, waitFor } from "./forms.js";
import { recall, remember } from "./storage.js";
import { words } from "./words.js";

const form = byId("model-form");
const fields = form.elements;
let addresses = {};
let edited = false;

export function setUpSettings() {
  for (const input of document.querySelectorAll("[data-remembered]")) {
    input.value = recall(input.dataset.remembered, "");
    input.addEventListener("input", () => remember(input.dataset.remembered, input.value));
  }
  form.addEventListener("input", ({ target }) => {
    edited = true;
    byId("model-result").textContent = "";
    if (target === fields.provider) fill(target.value);
    showDestination();
  });
  onSubmit(form, submit);
}

// Another browser or a restart may have changed it, so it is read each time that the form is shown.
export async function showModel() {
  try {
    const current = await get("/api/v1/model");
    const [provider, ...name] = current.model.split(":");
    addresses = current.addresses;
    const address = addresses[provider]?.switched || addresses[provider]?.configured;
    byId("current-model").textContent = words.onModel(current.model);
    byId("model-in-use").textContent = address ? words.inUseAt(current.model, address) : words.inUse(current.model);
    if (!edited) fill(provider, name.join(":"));
    showDestination();
  } catch (error) {
    showFault(form, error);
  }
}

function fill(provider, name = "") {
  fields.provider.value = provider;
  fields.model.value = name;
  fields.base_url.value = addresses[provider]?.switched ?? "";
  fields.api_key.value = ""; // One provider's key must not be sent to the next.
}

function showDestination() {
  const known = addresses[fields.provider.value];
  const address = fields.base_url.value.trim() || known?.configured;
  fields.base_url.disabled = fields.api_key.disabled = fields.provider.value === "local";
  fields.base_url.placeholder = known?.configured ?? "";
  setText(byId("key-destination"), !known ? "" : address ? words.keyGoesTo(address) : words.keyNeedsAddress);
}

async function submit(button) {
  const [provider, name, typed, key] = ["provider", "model", "base_url", "api_key"].map((field) => fields[field].value.trim());
  const moved = typed !== (addresses[provider]?.switched ?? "");
  const choice = {
    model: name ? `${provider}:${name}` : provider,
    api_key: key,
    // Sent again without its key, the address in use would be tried with no key at all.
    base_url: key || moved ? typed : "",
    reset: moved && !typed,
  };
  byId("model-result").textContent = "";
  const { model } = await waitFor(post(button === "use" ? "/set_model" : "/api/v1/model/test", choice), form, words.testing);
  if (button === "use") {
    edited = false;
    await showModel();
  }
  byId("model-result").textContent = button === "use" ? words.switched(model) : words.answered(model);
}
