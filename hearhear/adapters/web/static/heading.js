// The top of a debate: its topic, what each side claims, and who speaks.

import { directionOf, element } from "./dom.js";
import { avatar, colourOf, labelOf, nameOf } from "./transcript.js";
import { words } from "./words.js";

export function setUpHeading(parts, { topic, format, style, difficulty, notice, created_at }) {
  document.title = `${topic} · hearhear`;
  parts.kicker.textContent = [words.format(format), words.style(style), words.difficulty(difficulty), words.date(created_at)].filter(Boolean).join(" · ");
  parts.notice.textContent = notice;
  parts.topic.textContent = topic;
  parts.topic.dir = directionOf(topic);
  parts.topic.classList.toggle("long", topic.length > 120);
  parts.topic.focus({ preventScroll: true });

  // The first call to the model may give the sides new names and claims.
  return (debate) => {
    parts.speakers.replaceChildren(...debate.seats.map((seat) => speaker(debate, seat)));
    parts.claims.replaceChildren(...debate.sides.filter(({ claim }) => claim).map(({ id, label }) =>
      element("div", { "data-side": colourOf(debate, id), dir: directionOf(debate.claims[id]) }, element("dt", {}, label), element("dd", {}, debate.claims[id]))));
  };
}

function speaker(debate, seat) {
  const name = nameOf(debate, seat);
  const part = labelOf(debate, seat.side) ?? words.seat(debate.seat_titles[seat.id]);
  return element("li", { "data-side": colourOf(debate, seat.side), title: seat.model }, avatar(seat.avatar),
    element("span", {},
      element("b", { dir: "auto" }, debate.your_seats.includes(seat.id) ? words.you(name) : name),
      part === name ? null : element("small", {}, part)));
}
