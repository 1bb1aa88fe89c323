// The list of debates, with search and paging.

import { get } from "./api.js";
import { byId, element, setText } from "./dom.js";
import { debateAddress } from "./navigation.js";
import { words } from "./words.js";

const PAGE = 20;
const LIVE_MS = 3000;
const list = byId("history-list");
let wanted = PAGE;
let latestRequest = 0;
let timer;

export function setUpHistory() {
  byId("search").addEventListener("input", () => {
    wanted = PAGE;
    refreshIn(200);
  });
  byId("history-more").addEventListener("click", async () => {
    const last = list.lastChild;
    wanted = list.children.length + PAGE;
    await refreshHistory();
    last.nextSibling?.firstChild.focus();
  });
  byId("history-toggle").addEventListener("click", ({ currentTarget: toggle }) => {
    toggle.ariaExpanded = String(toggle.ariaExpanded !== "true");
  });
  document.addEventListener("visibilitychange", refreshHistory);
}

export function markCurrent(view) {
  for (const link of document.querySelectorAll(".sidebar nav a")) link.ariaCurrent = link.id === `to-${view}` ? "page" : null;
  markOpenDebate();
}

function markOpenDebate() {
  for (const link of list.querySelectorAll("a")) link.ariaCurrent = link.search === location.search ? "page" : null;
}

// All that is shown is read again, so a row that has changed, come or gone is never left behind.
export async function refreshHistory() {
  clearTimeout(timer);
  const request = ++latestRequest;
  const search = byId("search").value.trim();
  try {
    const debates = [];
    let before = null;
    do {
      const found = await get("/api/v1/debates", { search, before, limit: Math.min(100, wanted - debates.length) });
      if (request !== latestRequest) return;
      debates.push(...found.debates);
      before = found.next_before;
    } while (before && debates.length < wanted);
    show(debates);
    byId("history-more").hidden = !before;
    setText(byId("history-note"), debates.length ? "" : search ? words.noMatch : words.noDebates);
    if (debates.some(({ status }) => status === "running" || status === "waiting")) refreshIn(LIVE_MS);
  } catch (error) {
    setText(byId("history-note"), error.message);
    refreshIn(LIVE_MS);
  }
}

function refreshIn(milliseconds) {
  clearTimeout(timer);
  if (!document.hidden) timer = setTimeout(refreshHistory, milliseconds);
}

// A row that stays is left in place, so that it keeps the focus.
function show(debates) {
  const rows = debates.map((debate) => byId(`listed-${debate.id}`) ?? row(debate));
  for (const old of [...list.children]) if (!rows.includes(old)) old.remove();
  rows.forEach((each, index) => {
    const { created_at, format } = debates[index];
    setText(each.querySelector("small"), [words.day(created_at), words.format(format), outcome(debates[index])].join(" · "));
    if (list.children[index] !== each) list.insertBefore(each, list.children[index] ?? null);
  });
  markOpenDebate();
}

function row({ id, topic }) {
  const link = element("a", { href: debateAddress(id) }, element("span", { dir: "auto" }, topic), element("small"));
  return element("li", { id: `listed-${id}` }, link);
}

function outcome({ status, winner, winner_label: label, strength, decided }) {
  if (decided) return words.decided(decided);
  if (status !== "completed" || !winner) return words.status[status];
  return label ? (words.wonBy[strength] ?? words.won)(label) : words.tie;
}
