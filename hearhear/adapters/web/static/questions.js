// Questions to the judge, and notes.

import { debatePath, get, post } from "./api.js";
import { element, rendered } from "./dom.js";
import { Draft } from "./drafts.js";
import { onSubmit, resume, waitFor } from "./forms.js";
import { me } from "./storage.js";
import { words } from "./words.js";

export function setUpQuestions(parts, { id }, changed) {
  const [form, path] = [parts.ask, debatePath(id)];
  const draft = new Draft(form, `${id}:question`);
  onSubmit(form, async (button) => {
    const text = form.elements.question.value;
    if (button === "note") await post(`${path}/note`, { ...me(), text });
    else await waitFor(post(`${path}/ask`, { ...me(), question: text }, draft.key), form, words.answering);
    draft.clear({ question: text });
    await changed({ follow: button === "note" });
  }, draft);
  resume(form, draft);

  return async (debate) => {
    const asked = debate.questions.filter(({ to }) => to === "judge").length;
    form.hidden = debate.read_only ? !asked : !debate.speeches.length;
    parts["ask-controls"].hidden = debate.read_only;
    parts["ask-button"].textContent = debate.verdict ? words.askJudge : words.ask;
    if (asked <= parts.answers.children.length / 2) return;
    const { questions } = await get(`${path}/questions`);
    for (const { question, html } of questions.slice(parts.answers.children.length / 2)) {
      parts.answers.append(element("dt", { dir: "auto" }, question), rendered(html, "dd"));
    }
  };
}
