// The list of debates, with search and paging.

import { call } from "./api.js";
import { byId, capital, element } from "./dom.js";

const day = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short" });
let nextPage = null;
let latestRequest = 0;

export function setUpHistory() {
  let typing;
  byId("search").addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(refreshHistory, 200);
  });
  byId("history-more").addEventListener("click", () => load(nextPage));
  byId("history-toggle").addEventListener("click", ({ currentTarget: toggle }) => {
    toggle.ariaExpanded = String(toggle.ariaExpanded !== "true");
  });
  refreshHistory();
}

export const refreshHistory = () => load(1);

export function markCurrent() {
  for (const link of document.querySelectorAll(".sidebar nav a, #history-list a")) {
    link.ariaCurrent = link.search === location.search ? "page" : null;
  }
}

async function load(page) {
  const request = ++latestRequest;
  const search = byId("search").value.trim();
  const list = byId("history-list");
  try {
    const found = await call(`/api/v1/debates?${new URLSearchParams({ search, page })}`);
    if (request !== latestRequest) return;
    const rows = found.debates.map(row);
    if (page === 1) list.replaceChildren();
    list.append(...rows);
    if (page > 1) rows[0]?.firstChild.focus();
    nextPage = found.next_page;
    byId("history-more").hidden = !nextPage;
    const empty = search ? "No debate matches." : "Your debates will be listed here.";
    byId("history-note").textContent = list.children.length ? "" : empty;
    markCurrent();
  } catch (error) {
    byId("history-note").textContent = error.message;
  }
}

function row({ id, topic, format, status, winner, winner_label: label, created_at }) {
  const result = label ? `${label} won` : winner ?? status;
  const facts = [day.format(new Date(created_at)), format, capital(result)].join(" · ");
  const link = element("a", { href: `/?debate=${encodeURIComponent(id)}` },
    element("span", { dir: "auto" }, topic), element("small", {}, facts));
  return element("li", {}, link);
}
