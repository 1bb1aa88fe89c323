// A file that is dropped on the page or chosen: context for a debate, or a transcript to judge.

import { upload } from "./api.js";
import { addContext } from "./compose.js";
import { byId } from "./dom.js";
import { onSubmit, showFault, waitFor } from "./forms.js";
import { debateAddress, go } from "./navigation.js";
import { me, randomId } from "./storage.js";
import { words } from "./words.js";

const MOST_MEGABYTES = 10;
const form = byId("file-form");
const fields = form.elements;
let key;

export function setUpFiles() {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    dropped(event.dataTransfer.files);
  });
  form.addEventListener("input", () => { key = randomId(); });
  onSubmit(form, submit);
}

function dropped(files) {
  if (byId("compose").hidden) go("/");
  form.closest("details").open = true;
  form.querySelector(".error").textContent = byId("file-result").textContent = "";
  form.querySelector("button").focus();
  form.scrollIntoView({ block: "center" });
  if (files.length !== 1) return showFault(form, new Error(words.oneFile));
  fields.file.files = files;
  key = randomId();
}

async function submit(button) {
  const [file] = fields.file.files;
  byId("file-result").textContent = "";
  if (file.size > MOST_MEGABYTES * 1e6) throw new Error(words.fileTooLarge(file.name, MOST_MEGABYTES));
  const send = (action, query) => waitFor(upload(`/api/v1/files/${action}`, { name: file.name, ...query }, file, key), form, words.reading);
  if (button === "context") {
    addContext((await send("read")).text);
    byId("file-result").textContent = words.fileAdded(file.name);
  } else {
    const typed = ["topic", "format", "pro", "con"].map((name) => [name, fields[name].value.trim()]);
    const { debates } = await send("judge", { member: me().member, ...Object.fromEntries(typed) });
    go(debateAddress(debates[0].id));
  }
  form.reset();
}
