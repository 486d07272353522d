// Stepping through a winning line.

import { board } from "./board.js";
import { button, h, openDialog, row } from "./dom.js";
import { say } from "./speech.js";
import { t } from "./words.js";

export const verdictText = ({ text, proved }) =>
  h("p", { class: `verdict ${proved ? "proof" : "estimate"}` },
    h("span", { class: "badge" }, t(proved ? "proved" : "not_proved")), " ", text);

export function showLine(title, answer, at = 0, direction = 1) {
  const { steps } = answer;
  const step = steps[at];
  const go = (by) => () => {
    showLine(title, answer, at + by, by);
    say(steps[at + by].text);
  };
  const stepper = (key, by) =>
    button(t(key), go(by), { disabled: !steps[at + by], autofocus: by === direction && Boolean(steps[at + by]), class: by > 0 ? "main" : null });
  openDialog(
    title,
    verdictText(answer),
    step && [
      h("p", { class: "step" }, h("small", {}, t("step_of", { number: at + 1, count: steps.length })), step.text),
      row(stepper("previous", -1), stepper("next", 1)),
      board(step.position, { move: step.move }),
    ],
  );
}
