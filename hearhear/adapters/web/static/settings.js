// The model's settings. The key goes to the server and nowhere else.

import { call } from "./api.js";
import { byId, onSubmit } from "./dom.js";

const form = byId("model-form");
const fields = form.elements;
let addressInUse;

export async function setUpSettings() {
  fields.provider.addEventListener("change", () => {
    // One provider's key must not be sent to the next.
    fields.model.value = fields.base_url.value = fields.api_key.value = "";
    addressInUse = undefined;
    offerFields();
  });
  onSubmit(form, submit);
  const current = await call("/api/v1/model").catch(() => ({}));
  if (current.model) show(current.model);
  offerFields();
}

async function submit(action) {
  const result = byId("model-result");
  const text = (name) => fields[name].value.trim() || undefined;
  const choice = {
    model: [text("provider"), text("model")].filter(Boolean).join(":"),
    // Sent again without its key, the address in use would be tried with no key at all.
    base_url: text("api_key") || text("base_url") !== addressInUse ? text("base_url") : undefined,
    api_key: text("api_key"),
  };
  result.textContent = "Connecting…";
  try {
    const { model } = await call(action === "use" ? "/set_model" : "/api/v1/model/test", choice);
    result.textContent = action === "use" ? `New debates will use ${model}.` : `${model} answered.`;
    if (action === "use") {
      fields.api_key.value = "";
      addressInUse = text("base_url");
      show(model);
    }
  } catch (error) {
    result.textContent = "";
    throw error;
  }
}

function show(spec) {
  const [provider, ...name] = spec.split(":");
  fields.provider.value = provider;
  fields.model.value = name.join(":");
  byId("current-model").textContent = `on ${spec}`;
}

function offerFields() {
  fields.base_url.disabled = fields.api_key.disabled = fields.provider.value === "local";
}
