// The reader's own speeches.

import { debatePath, post } from "./api.js";
import { isTyping } from "./dom.js";
import { Draft } from "./drafts.js";
import { onSubmit } from "./forms.js";
import { me } from "./storage.js";
import { labelOf } from "./transcript.js";
import { words } from "./words.js";

export const isYourTurn = ({ awaiting, your_seats, read_only }) => !read_only && your_seats.includes(awaiting?.seat);

export function setUpSpeaking(parts, first, changed) {
  const form = parts.speak;
  const box = form.elements.text;
  const draft = new Draft(form, `${first.id}:speech`);
  const given = first.speeches.findLast(({ seat }) => first.your_seats.includes(seat));
  if (given?.text === box.value.trim()) draft.clear({ text: box.value }); // Only its answer was lost.
  let called = null;
  onSubmit(form, async () => {
    const text = box.value;
    await post(`${debatePath(first.id)}/speak`, { ...me(), text }, draft.key);
    draft.clear({ text });
    await changed({ follow: true });
  });

  return (debate) => {
    const turn = isYourTurn(debate) ? debate.awaiting : null;
    form.hidden = !turn && !box.value;
    parts["speak-button"].disabled = !turn;
    const side = turn && labelOf(debate, debate.seats.find(({ id }) => id === turn.seat).side);
    parts["speak-label"].textContent = turn ? words.turn(words.stage(turn.stage), side, turn.words, words.time(turn.deadline)) : words.turnPassed;
    if (turn && turn.number !== called && !isTyping()) box.focus();
    called = turn?.number;
  };
}
