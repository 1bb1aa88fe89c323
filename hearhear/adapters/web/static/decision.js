// What the memo recommends, what the team chose, and the forms that put that on record.

import { debatePath, post } from "./api.js";
import { element, offer } from "./dom.js";
import { Draft } from "./drafts.js";
import { onSubmit } from "./forms.js";
import { me } from "./storage.js";
import { words } from "./words.js";

export function setUpDecision(parts, { id }, changed) {
  const drafts = {};
  for (const action of ["choose", "disagree"]) {
    const form = parts[action];
    drafts[action] = new Draft(form, `${id}:${action}`);
    onSubmit(form, async () => {
      const { option, ...typed } = Object.fromEntries(new FormData(form));
      await post(`${debatePath(id)}/${action}`, { ...me(), option, ...typed });
      drafts[action].clear(typed);
      await changed();
    });
  }
  const menu = parts.choose.elements.option;

  return (debate) => {
    const { memo, decisions, dissents, read_only } = debate;
    const standing = decisions.at(-1);
    parts.decision.hidden = parts.adr.hidden = !debate.decides || !(memo || standing || debate.status === "completed");
    if (parts.decision.hidden) return;
    parts["decision-forms"].hidden = read_only;
    parts["memo-link"].href = `#speech-${debate.speeches.length}`;
    parts["decision-title"].textContent = standing ? words.decided(standing.option)
      : memo?.recommendation ? words.recommended(memo.recommendation) : words.undecided;
    const advice = memo && (memo.recommendation ? words.confidence[memo.confidence] : words.tooClose);
    const lines = [...(standing ? onRecord(standing, memo) : [advice]), ...dissents.map(({ by, reason }) => words.dissent(by, reason))];
    parts.record.replaceChildren(...lines.filter(Boolean).map((line) => element("p", { dir: "auto" }, line)));
    if (menu.length) return;
    offer(menu, debate.sides.map(({ label }) => new Option(label, label, false, label === (standing?.option ?? memo?.recommendation))));
    drafts.choose.restore();
  };
}

function onRecord({ by, at, reason, owner, review }, memo) {
  return [
    words.chosenBy(by, words.date(at)),
    reason,
    owner && words.owner(owner),
    review && words.review(words.calendarDate(review)),
    memo?.recommendation && words.recommended(memo.recommendation),
  ];
}
