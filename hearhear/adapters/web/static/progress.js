// How far a debate has come and what it waits for, with Stop and Continue.

import { debatePath, plain, post } from "./api.js";
import { setText } from "./dom.js";
import { onSubmit } from "./forms.js";
import { isYourTurn } from "./speaking.js";
import { nameOf } from "./transcript.js";
import { words } from "./words.js";

export const isLive = ({ status }) => status === "running" || status === "waiting";

export function setUpProgress(parts, { id }, changed) {
  onSubmit(parts.progress, async (action) => {
    await post(`${debatePath(id)}/${action}`);
    await changed({ follow: action === "retry" });
    parts[action === "stop" ? "retry" : "stop"].focus({ preventScroll: true });
  });

  return (debate) => {
    const live = isLive(debate);
    parts.progress.hidden = debate.status === "completed";
    parts.progress.classList.toggle("live", live && !isYourTurn(debate)); // It would cover the speech's button.
    parts.bar.max = debate.planned_speeches || 1;
    parts.bar.value = debate.speeches.length;
    setText(parts.state, stateOf(debate));
    parts.stop.hidden = !live || debate.read_only;
    parts.retry.hidden = live || debate.read_only;
    parts.usage.textContent = words.usage(debate.usage.calls, debate.usage.input_tokens + debate.usage.output_tokens);
  };
}

function stateOf(debate) {
  const { status, reason, speeches, planned_speeches: planned, awaiting, seats, read_only } = debate;
  if (status === "running") return speeches.length < planned ? words.speechOf(speeches.length + 1, planned) : words.concluding;
  if (status === "waiting" && !awaiting) return words.voteOpen;
  if (isYourTurn(debate)) return words.yourTurn;
  if (status === "waiting") return words.theirTurn(nameOf(debate, seats.find(({ id }) => id === awaiting.seat)));
  if (read_only || status === "completed") return words.status[status];
  return status === "failed" ? words.failed(plain(reason)) : words.stopped;
}
