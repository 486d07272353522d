// Can it be won: from the table as it lies, from a spread deck, or by stacking one.

import { strip } from "./cards.js";
import { question } from "./corrections.js";
import { button, choice, drawing, h, openDialog, row } from "./dom.js";
import { showLine, verdictText } from "./lines.js";
import { ask } from "./server.js";
import { state } from "./store.js";
import { t } from "./words.js";

export async function whileThinking(title, name, data) {
  openDialog(title, h("p", { role: "status" }, t("thinking")), h("progress", { "aria-label": t("thinking") }));
  const answer = await ask(name, data);
  const dialog = document.querySelector("dialog[open]");
  if (!answer) dialog?.querySelectorAll("progress, [role=status]").forEach((one) => one.remove());
  return dialog && answer;
}

async function stepThrough(game) {
  const answer = await whileThinking(t("winning_line"), "line", { game });
  if (answer) showLine(t("winning_line"), answer);
}

async function stack(game) {
  const answer = await whileThinking(t("winnable_deal"), "winnable", { game });
  if (!answer) return;
  openDialog(t("deal_number", { game: t(game), number: answer.number }), h("p", {}, t("stack_text")), strip(answer.order));
}

const lineButton = (verdict, game) =>
  verdict?.verdict === "winnable" && button(t("step_through"), () => stepThrough(game), { "data-key": `line ${game}` });

function spread(seat) {
  if (!seat.spread) return [drawing("spread", t("spread_drawing")), h("p", {}, t("spread_text"))];
  const games = seat.spread.games.map((game) => [
    h("h4", {}, game.title),
    verdictText(game),
    h("p", {}, game.advice, " ", (game.rescued || !game.advice) && game.dealing),
    lineButton(game, game.game),
  ]);
  return [strip(seat.spread.order), h("p", {}, seat.spread.gathering), games.length ? games : h("p", {}, t("thinking"))];
}

export function solvablePanel(seat) {
  const spoilers = [[true, t("perfect_hints")], [false, t("no_spoilers")]];
  const section = (key, ...children) => h("section", { class: "sheet" }, h("h3", {}, t(key)), children);
  const asItLies = section("as_it_lies",
    seat.verdict ? verdictText(seat.verdict) : h("p", {}, t(seat.position ? "thinking" : "no_game")),
    lineButton(seat.verdict));
  return [
    seat.position && asItLies,
    section("before_dealing",
      seat.doubts.slice(0, 1).map((doubt) => question("solo", doubt)),
      spread(seat),
      choice(t("then_play"), spoilers, state.room.spoilers, (chosen) => ask("spoilers", { spoilers: chosen }))),
    section("winnable_deal", h("p", {}, t("winnable_text")),
      row(Object.keys(state.room.rules).map((game) => button(t(game), () => stack(game))))),
  ];
}
