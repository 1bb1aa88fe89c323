// Shows the view that the address names: /, /?chat, /?record or /?debate=ID.

import { showChat } from "./chat.js";
import { setUpCompose, showCompose } from "./compose.js";
import { showDebate } from "./debate.js";
import { byId } from "./dom.js";
import { setUpFiles } from "./files.js";
import { markCurrent, refreshHistory, setUpHistory } from "./history.js";
import { showRecord } from "./record.js";
import { setUpSettings } from "./settings.js";
import { forget } from "./storage.js";

const VIEWS = { compose: showCompose, debate: showDebate, chat: showChat, record: showRecord };
let shown = null;
let leaving = new AbortController();

function route() {
  byId("history-toggle").ariaExpanded = "false";
  if (location.search === shown) return; // Only the #speech changed.
  shown = location.search;
  leaving.abort();
  leaving = new AbortController();
  const query = new URLSearchParams(shown);
  const view = query.get("debate")?.trim() ? "debate" : ["chat", "record"].find((name) => query.has(name)) ?? "compose";
  for (const name in VIEWS) byId(name).hidden = name !== view;
  document.title = "hearhear";
  markCurrent(view);
  refreshHistory();
  VIEWS[view](query, leaving.signal);
}

addEventListener("popstate", route);
byId("sign-out").addEventListener("submit", () => forget("draft"));

setUpHistory();
setUpSettings();
setUpFiles();
setUpCompose();
route();
