// Coaching for a reader who spoke in the debate.

import { debatePath, get, post } from "./api.js";
import { rendered } from "./dom.js";
import { Draft } from "./drafts.js";
import { onSubmit, resume, waitFor } from "./forms.js";
import { me, member } from "./storage.js";
import { words } from "./words.js";

export function setUpCoaching(parts, { id }) {
  const [form, path] = [parts.coach, `${debatePath(id)}/coach`];
  const draft = new Draft(form, `${id}:coach`);
  let looked = false;
  const show = ({ html }) => {
    parts.coaching.replaceChildren(rendered(html));
    parts["coach-offer"].hidden = true;
  };
  onSubmit(form, async () => {
    show(await waitFor(post(path, me(), draft.key), form, words.coaching));
    parts.coaching.focus({ preventScroll: true });
  }, draft);

  return async ({ status, speeches, your_seats, read_only }) => {
    if (looked || read_only || status !== "completed" || !speeches.some(({ seat }) => your_seats.includes(seat))) return;
    const stored = await get(path, { member: member() });
    looked = true;
    form.hidden = false;
    if (stored.coaching) show(stored);
    else resume(form, draft);
  };
}
