// The reader's vote.

import { debatePath, post } from "./api.js";
import { element } from "./dom.js";
import { onSubmit } from "./forms.js";
import { me, recall, remember } from "./storage.js";
import { colourOf } from "./transcript.js";
import { words } from "./words.js";

// Like the other parts of a debate, it returns the function that draws it from the latest state.
export function setUpVote(parts, first, changed) {
  let phase;
  const key = () => `vote:${first.id}:${phase}`;
  parts.choices.append(...first.sides.map(({ id }) =>
    element("button", { value: id, "data-side": colourOf(first, id) }, element("bdi"), " ", element("span"))));
  onSubmit(parts.vote, async (choice) => {
    const [cast, side] = [key(), recall(key()) === choice ? null : choice];
    await post(`${debatePath(first.id)}/vote`, { ...me(), side, phase });
    remember(cast, side);
    await changed();
  });

  return ({ voting, votes, sides, read_only }) => {
    phase = voting;
    parts.vote.hidden = !voting;
    if (!voting) return;
    parts["vote-title"].textContent = voting === "before" ? words.voteBefore : words.voteAfter;
    sides.forEach(({ id, label }, index) => {
      const button = parts.choices.children[index];
      button.value = id;
      button.disabled = read_only;
      button.ariaPressed = String(recall(key()) === id);
      button.firstChild.textContent = label;
      button.lastChild.textContent = words.votes(votes[voting][id] ?? 0);
    });
    const before = sides.map(({ id, label }) => `${label} ${votes.before[id] ?? 0}`).join(", ");
    const compared = voting === "after" && Object.values(votes.before).some(Boolean);
    parts["vote-note"].textContent = compared ? words.votesBefore(before) : "";
  };
}
