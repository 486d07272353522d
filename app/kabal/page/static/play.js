// The game under way: the hint in large words, the chance of winning, and the drawing.

import { board } from "./board.js";
import { isFilming } from "./camera.js";
import { corrector, question } from "./corrections.js";
import { button, h, row, svg } from "./dom.js";
import { chooseMove, enterByHand } from "./entry.js";
import { reviewLast } from "./games.js";
import { rulesButton } from "./rules.js";
import { ask } from "./server.js";
import { repeat } from "./speech.js";
import { filmedElsewhere } from "./stage.js";
import { prefs, showsHint, state, update } from "./store.js";
import { capital, t } from "./words.js";

const MISPLAYS = ["illegal_in_column", "illegal_on_foundation", "not_a_king", "not_a_pair", "other_rule"];
const ENDINGS = ["won", "stopped"];

export const isWatched = () => isFilming() || Boolean(filmedElsewhere());

export function askForHint() {
  const seat = state.room.solo;
  if (seat.hint) repeat(seat);
  update({ askedAt: seat.turn });
  if (!seat.hint && (!seat.position || seat.problems.length)) repeat(seat);
}

/** The one thing that the player should read first: its mood, its words and a smaller line. */
function headline(seat) {
  const [problem] = seat.problems;
  if (state.cameraTrouble) return ["trouble", t(state.cameraTrouble)];
  if (state.reading) return ["waiting", t("reading")];
  if (seat.result === "won") return ["won", t("won"), t("deal_again")];
  if (problem && (!seat.position || MISPLAYS.includes(problem.kind))) return ["trouble", problem.text];
  if (!seat.position) return ["waiting", t(seat.spread ? "deal_spread" : "deal_now")];
  if (seat.result === "stopped") return ["stopped", t("stopped"), seat.hint && `${seat.hint.reason}.`];
  if (seat.warning && prefs.hints === "warn" && !showsHint(seat)) return ["trouble", seat.warning];
  if (!showsHint(seat)) return ["waiting", t("your_move"), t("space_bar")];
  if (!seat.hint) return ["waiting", t("thinking")];
  return ["hint", seat.hint.action, `${seat.hint.reason}.`];
}

export function banner(seat) {
  const [mood, large, small] = headline(seat);
  const news = seat.news.filter((one) => !ENDINGS.includes(one.kind)).map((one) => one.text);
  const warning = prefs.hints === "always" && seat.warning;
  const troubles = [...seat.problems.map((one) => one.text), warning].filter((text) => text && text !== large);
  const isPlaying = seat.position && !ENDINGS.includes(seat.result);
  const made = () => ask("play", { moves: seat.hint.moves });
  const canMake = mood === "hint" && seat.hint.moves.length > 0;
  return h("div", { class: `headline ${mood}` },
    h("div", {},
      h("h2", { id: "hint" }, large),
      small && h("p", {}, small),
      h("ul", {}, news.map((text) => h("li", {}, text)), troubles.map((text) => h("li", { class: "trouble" }, text)))),
    row(
      isPlaying && !isWatched() && canMake && button(t("made_it"), made, { class: "main" }),
      isPlaying && !isWatched() && button(t("other_move"), () => chooseMove(seat)),
      isPlaying && button(t(showsHint(seat) ? "say_again" : "hint_please"), askForHint, { "data-key": "ask" }),
      seat.result === "stopped" && button(t("could_it"), reviewLast, { class: "main" })));
}

export function chance(seat) {
  const { hint, course = [] } = seat;
  if (!seat.position || !course.length) return null;
  const now = course.at(-1);
  const isProof = hint?.proved;
  const text = isProof ? t(now ? "certain_win" : "certain_loss") : hint?.chance != null && capital(hint.chance_text);
  const points = course.map((value, n) => `${(100 * n) / Math.max(course.length - 1, 1)},${30 - 28 * value - 1}`);
  const line = course.length > 1 ? points.join(" ") : `${points[0]} 100,${29 - 28 * now}`;
  return h("div", { class: `chance ${isProof ? "proof" : "estimate"}` },
    h("div", {},
      h("small", {}, t("chance")),
      h("strong", {}, text || "…"),
      h("span", { class: "badge" }, t(isProof ? "proved" : "estimated"))),
    svg("svg", { viewBox: "0 0 100 30", preserveAspectRatio: "none", role: "img", "aria-label": t("course") },
      svg("polygon", { points: `0,30 ${line} 100,30` }), svg("polyline", { points: line })));
}

export function table(name, seat, { showsMove }) {
  const doubted = seat.doubts.map((doubt) => doubt.cards[0]);
  const move = showsMove ? seat.hint?.moves[0] : null;
  return [
    seat.doubts.slice(0, 1).map((doubt) => question(name, doubt)),
    seat.position && board(seat.position, { move, doubted, tap: corrector(name, seat.position) }),
  ];
}

export const undoButton = (name, seat) => button(t("undo"), () => ask("undo", { seat: name }), { disabled: !seat.can_undo });

export function playPanel(seat) {
  return [
    row(
      rulesButton(seat.title ?? t("rules")),
      seat.position && undoButton("solo", seat),
      seat.position ? button(t("new_game"), () => ask("new_game")) : button(t("by_hand"), enterByHand)),
    table("solo", seat, { showsMove: showsHint(seat) }),
    seat.position && h("p", { class: "quiet" }, t("tap_to_correct"),
      seat.assumed.map((text) => ` ${t("assumed", { text })}`)),
  ];
}
