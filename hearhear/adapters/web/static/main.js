// Shows the view that the address names: /, /?chat or /?debate=ID.

import { setUpChat } from "./chat.js";
import { setUpCompose } from "./compose.js";
import { showDebate } from "./debate.js";
import { byId } from "./dom.js";
import { markCurrent, refreshHistory, setUpHistory } from "./history.js";
import { setUpSettings } from "./settings.js";

let shown = null;
let leaving = new AbortController();

function route() {
  if (location.search === shown) return; // Only the #speech changed.
  shown = location.search;
  leaving.abort();
  leaving = new AbortController();
  const query = new URLSearchParams(shown);
  const view = ["debate", "chat"].find((name) => query.has(name)) ?? "compose";
  for (const name of ["compose", "debate", "chat"]) byId(name).hidden = name !== view;
  document.title = "hearhear";
  markCurrent();
  if (view === "debate") return showDebate(query.get("debate"), leaving.signal, refreshHistory);
  byId(view).querySelector("textarea").focus();
}

function go(address) {
  history.pushState(null, "", address);
  byId("history-toggle").ariaExpanded = "false";
  scrollTo(0, 0);
  return route();
}

document.addEventListener("click", (event) => {
  const address = event.target.closest("a")?.getAttribute("href") ?? "";
  if (!/^\/(\?|$)/.test(address) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(address);
});
addEventListener("popstate", route);

setUpHistory();
setUpSettings();
setUpChat();
setUpCompose(async (id) => {
  await go(`/?debate=${encodeURIComponent(id)}`);
  refreshHistory();
});
route();
