// The ballot: the result, the points as bars, and the judge's reasons.

import { capital, directionOf, element, rendered } from "./dom.js";
import { number } from "./i18n.js";
import { colourOf } from "./transcript.js";
import { words } from "./words.js";

// A section for each ruling, in the order in which they were given.
export function ballots(debate, latest) {
  const earlier = latest.earlier.map((each, index) => ballot(debate, each, words.earlierBallot(index + 1)));
  for (const section of earlier) section.classList.add("earlier");
  return [...earlier, ballot(debate, latest, words.ballot)];
}

function ballot(debate, { result, detail, reasons_html, headings, verdict }, title) {
  const dir = directionOf(verdict.ballots.map(({ justification }) => justification).join("") || debate.topic);
  const reasons = rendered(dir === "rtl" ? reasons_html.replaceAll("→", "←") : reasons_html);
  reasons.dir = dir;
  if (!reasons.children.length) reasons.replaceChildren();
  reasons.addEventListener("click", highlightQuotation);
  const header = element("header", { "data-side": colourOf(debate, verdict.winner) },
    element("p", { class: "eyebrow", dir: "auto" }, title),
    element("h2", { dir: "auto" }, result),
    element("p", { class: "quiet", dir: "auto" }, detail));
  return element("section", { class: "ballot", "aria-label": title, tabindex: -1, dir }, header, marks(debate, verdict, headings), reasons);
}

// Two sides face each other across each criterion; more sides get a bar each.
function marks(debate, { ballots, points }, headings) {
  const sides = debate.sides.filter(({ id }) => id in points);
  const criteria = Object.keys(ballots[0]?.criteria[sides[0]?.id] ?? {});
  const total = ({ id }, name) => ballots.reduce((sum, { criteria }) => sum + (criteria[id]?.[name] ?? 0), 0);
  const bar = (side, value, most) => {
    const length = element("i");
    length.style.setProperty("--share", value / (most || 1));
    return element("td", { "data-side": colourOf(debate, side.id) }, element("div", {}, length, number(value)));
  };
  const heading = (text) => element(text ? "th" : "td", { class: "criterion", scope: text ? "row" : null }, text);
  const table = (kind, ...parts) => element("table", { class: `marks ${kind}`, "aria-label": words.points }, ...parts);

  if (sides.length !== 2 || !criteria.length) {
    const most = Math.max(...Object.values(points));
    const rows = sides.map((side) => element("tr", {}, heading(side.label), bar(side, points[side.id], most)));
    return rows.length ? table("", ...rows) : null;
  }
  const most = Math.max(...sides.flatMap((side) => criteria.map((name) => total(side, name))));
  const across = (middle, cell) => element("tr", {}, cell(sides[0]), heading(middle), cell(sides[1]));
  const top = across("", ({ id, label }) =>
    element("th", { scope: "col", "data-side": colourOf(debate, id) }, label));
  const rows = criteria.map((name) =>
    across(headings[name] ?? capital(name), (side) => bar(side, total(side, name), most)));
  return table("facing", element("thead", {}, top), element("tbody", {}, ...rows));
}

// Following a quotation's link also marks its words in the speech.
function highlightQuotation({ target }) {
  const link = target.closest('a[href^="#speech-"]');
  const speech = link && document.querySelector(`${link.hash} .prose`);
  if (!speech || !CSS.highlights) return;
  CSS.highlights.set("quotation", new Highlight(...(link.title ? rangesOf(link.title, speech) : [])));
}

function rangesOf(quoted, within) {
  const walker = document.createTreeWalker(within, NodeFilter.SHOW_TEXT);
  const start = within.textContent.replaceAll("\n", " ").indexOf(quoted);
  const ranges = [];
  for (let offset = 0; start >= 0 && walker.nextNode(); offset += walker.currentNode.length) {
    const node = walker.currentNode;
    const [from, to] = [Math.max(0, start - offset), Math.min(node.length, start + quoted.length - offset)];
    if (from < to) ranges.push(new StaticRange({ startContainer: node, startOffset: from, endContainer: node, endOffset: to }));
  }
  return ranges;
}
