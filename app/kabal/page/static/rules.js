// The house rules, and how hints are given.

import { button, choice, closeDialog, h, openDialog, row, tick } from "./dom.js";
import { ask } from "./server.js";
import { hasVoice, say } from "./speech.js";
import { prefer, prefs, state } from "./store.js";
import { book, capital, phrase, t } from "./words.js";

// With the share of deals that can be won, from docs/figures.md.
const PYRAMID_RULES = [
  ["pyramid_strict", { passes: 1, table_first: true, must_match: true }, 0.9],
  ["pyramid_free", { passes: 1, table_first: false, must_match: false }, 4],
  ["pyramid_gentle", { passes: 3, table_first: false, must_match: false }, 66],
];

function rulesForm(game) {
  const rules = { ...state.room.rules[game] };
  const set = (name) => (value) => ask("rules", { game, rules: Object.assign(rules, { [name]: value }) });
  const passes = [...new Set([1, 2, 3, rules.passes, null])].map((count) => [count, count ?? t("unlimited")]);
  const fields = Object.entries(rules).map(([name, value]) => {
    if (name === "draw") return choice(t("rule_draw"), [[1, 1], [3, 3]], value, set(name));
    if (name === "passes") return choice(t("rule_passes"), passes, value, set(name));
    return tick(t(`rule_${name}`), value, set(name));
  });
  return h("section", { "aria-label": t(game) }, h("h3", {}, t(game)), fields);
}

export function openRules() {
  const games = Object.keys(state.room.rules);
  openDialog(t("rules"), h("p", {}, t("rules_apply")), h("div", { class: "halves" }, games.map(rulesForm)));
}

export function offerGentlerPyramid() {
  const offers = PYRAMID_RULES.map(([key, rules, share]) => {
    const odds = t("odds", { share: (share / 100).toLocaleString(book.code, { style: "percent", maximumFractionDigits: 1 }) });
    const choose = () => ask("rules", { game: "pyramid", rules }).then(closeDialog);
    const passes = capital(phrase(book.rules.passes, { count: rules.passes }));
    return h("button", { type: "button", class: "offer", onclick: choose },
      h("strong", {}, t(key)), h("span", {}, `${passes}. ${t(`${key}_text`)}`), h("span", {}, odds));
  });
  openDialog(t("pyramid_rules"), h("p", {}, t("pyramid_rules_text")), offers);
}

export function hintControls() {
  const modes = ["always", "request", "warn"].map((mode) => [mode, t(`hints_${mode}`)]);
  const speak = (speech) => {
    prefer({ speech });
    say(speech ? t("speaking") : "");
  };
  return row(
    choice(t("hints"), modes, prefs.hints, (hints) => prefer({ hints })),
    tick(t("speak"), prefs.speech, speak),
    prefs.speech && !hasVoice() && h("small", {}, t("no_voice")),
  );
}

export const rulesButton = (title) => button(title, openRules, { class: "rules", title: t("rules"), "data-key": "rules" });
