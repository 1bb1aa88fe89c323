// The reader's own results, and their marks over time.

import { get } from "./api.js";
import { plot } from "./chart.js";
import { byId, element, fromTemplate } from "./dom.js";
import { debateAddress } from "./navigation.js";
import { member } from "./storage.js";
import { words } from "./words.js";

const CHARTED = 40;

export async function showRecord(_, leaving) {
  const parts = fromTemplate(byId("record"));
  parts.title.focus();
  try {
    const { won, lost, tied, results } = await get("/api/v1/record", { member: member() });
    parts.totals.textContent = results.length ? words.totals(won, lost, tied) : words.noResults;
    parts.results.append(...results.toReversed().map(row));
    parts.csv.href = `/api/v1/record.csv?${new URLSearchParams({ member: member() })}`;
    parts.csv.hidden = !results.length;
    const marks = results.filter(({ mark }) => mark).map(({ mark }) => mark.percent).slice(-CHARTED);
    parts.chart.hidden = marks.length < 2;
    const draw = () => plot(parts.chart, words.yourMarks, [{ label: words.latestMark, values: marks }], words.marksScale);
    addEventListener("resize", draw, { signal: leaving });
    draw();
  } catch (error) {
    parts.totals.textContent = error.message;
  }
}

function row({ debate_id, at, topic, format, difficulty, side, outcome, rank, sides, mark }) {
  const facts = [words.day(at), words.format(format), words.difficulty(difficulty), side, mark && words.mark(mark.value, mark.highest)];
  return element("li", {},
    element("span", {},
      element("a", { href: debateAddress(debate_id), dir: "auto" }, topic),
      element("small", {}, facts.filter(Boolean).join(" · "))),
    element("b", {}, sides > 2 ? words.placed(rank, sides) : words.outcome[outcome]));
}
