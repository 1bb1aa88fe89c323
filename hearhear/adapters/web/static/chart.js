// Lines from 0 to 100, such as the running score, drawn here so that they follow the page's colours.

import { element, shape } from "./dom.js";
import { number } from "./i18n.js";
import { colourOf, labelOf } from "./transcript.js";
import { words } from "./words.js";

const HEIGHT = 190;
const MARGIN = { left: 34, right: 8, top: 8, bottom: 8 };

export function showChart(figure, debate) {
  const score = debate.running_score;
  // One round's points make no line, and the transcript has them.
  figure.hidden = !score || (!score.leaning && Object.values(score.series).every(({ length }) => length < 2));
  if (figure.hidden) return;
  const lines = Object.entries(score.series).map(([side, values]) => ({
    label: labelOf(debate, side) ?? words.forTheTopic,
    colour: colourOf(debate, side),
    values: score.leaning ? [50, ...values] : values,
  }));
  const [high, low] = debate.sides.map(({ label }) => label);
  plot(figure, words.runningScore, lines, score.leaning ? words.leaningScale(low, high) : words.meritScale);
}

export function plot(figure, title, lines, scale) {
  const width = Math.max(240, figure.clientWidth - 40);
  const steps = Math.max(1, ...lines.map(({ values }) => values.length - 1));
  const x = (step) => MARGIN.left + (step / steps) * (width - MARGIN.left - MARGIN.right);
  const y = (value) => MARGIN.top + (1 - value / 100) * (HEIGHT - MARGIN.top - MARGIN.bottom);

  const grid = [0, 25, 50, 75, 100].flatMap((value) => [
    shape("line", { x1: x(0), x2: x(steps), y1: y(value), y2: y(value), class: value === 50 ? "even" : null }),
    shape("text", { x: x(0) - 8, y: y(value) + 4, "text-anchor": "end" }, String(value)),
  ]);
  const curves = lines.map(({ colour, values }) => shape("g", { "data-side": colour },
    shape("polyline", { points: values.map((value, step) => `${x(step)},${y(value)}`).join(" ") }),
    ...values.map((value, step) => shape("circle", { cx: x(step), cy: y(value), r: 4 })),
  ));
  const spoken = lines.map(({ label, values }) => `${label}: ${values.join(", ")}`).join(". ");
  const legend = lines.map(({ label, colour, values }) =>
    element("b", { "data-side": colour }, `● ${label} ${number(values.at(-1))}`));

  figure.replaceChildren(
    element("h2", {}, title),
    shape("svg", { viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": spoken }, ...grid, ...curves),
    element("figcaption", { class: "row" }, ...legend, element("small", {}, scale)),
  );
}
