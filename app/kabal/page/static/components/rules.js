// The house rules, and how hints are given.

import { button, choice, closeDialog, fieldOf, h, openDialog, row, tick } from "./dom.js";
import { ask } from "../transport/server.js";
import { say } from "./speech.js";
import { voice, voices } from "./voices.js";
import { prefer, prefs, room, update } from "../store.js";
import { book, gettext } from "../words.js";

/** @param {Game} game
 * @param {HouseRules} changes */
async function change(game, changes) {
  // The form shows the choice at once, and the server's next view has the last word.
  const { rules, solo } = room();
  const before = rules[game.name];
  rules[game.name] = { ...before, ...changes };
  const answer = await ask("rules", { game: game.name, rules: changes, at: solo.at });
  if (!answer) rules[game.name] = before;
  update({});
  return answer;
}

/** @param {Game} game
 * @param {HouseRules} rules
 * @param {(changes: HouseRules) => unknown} change */
export function rulesForm(game, rules, change) {
  const preset = game.presets.find((one) =>
    Object.entries(one.rules).every(([name, value]) => rules[name] === value),
  );
  /** @type {[Game["presets"][0] | undefined, string][]} */
  const presets = game.presets.map((one) => [one, one.label]);
  const fields = game.rules.map(({ name, label, choices }) => {
    const value = rules[name];
    /** @param {RuleValue} chosen */
    const set = (chosen) => change({ [name]: chosen });
    if (!choices) return tick(label, Boolean(value), set);
    const offered = choices.includes(value) ? choices : [value, ...choices];
    return choice(
      label,
      offered.map((one) => [one, `${one ?? gettext("Unlimited")}`]),
      value,
      set,
    );
  });
  return h(
    "section",
    { "aria-label": game.title, key: game.name },
    h("h3", {}, game.title),
    presets.length > 0 &&
      choice(gettext("Known as"), presets, preset, (one) => one && change(one.rules)),
    fields,
  );
}

export function openRules() {
  /** @param {Game} game */
  const rank = (game) => Number(game.name !== room().solo.game);
  const games = book.games.filter((game) => game.rules.length);
  games.sort((one, other) => rank(one) - rank(other));
  /** @param {Game} game */
  const form = (game) => rulesForm(game, room().rules[game.name], (some) => change(game, some));
  openDialog(gettext("House rules"), () => [
    h(
      "p",
      {},
      room().race
        ? gettext("The race keeps the rules that it was set up with.")
        : gettext(
            "A change is remembered for the next deal, and holds at once in a game under way. A " +
              "finished game keeps its rules.",
          ),
    ),
    h("div", { class: "halves" }, games.map(form)),
  ]);
}

/** For each game that seldom comes out: a warning, and the odds of its presets.
 * @returns {Record<string, { warning: string, presets: Record<string, string> }>} */
const odds = () => ({
  pyramid: {
    warning: gettext(
      "By the traditional rules it very seldom comes out. You can change your mind at any time.",
    ),
    presets: {
      danish: gettext("About 0.9% of deals can be won by someone who knows every card."),
      relaxed: gettext("At least 64% of deals can be won by someone who knows every card."),
      microsoft: gettext("About 68% of deals can be won by someone who knows every card."),
    },
  },
});

/** @param {Game} game */
export const hasOdds = (game) => game.name in odds();

/** @param {Game} game */
export function offerPresets(game) {
  const { warning, presets } = odds()[game.name];
  const offers = game.presets.map(({ name, label, text, rules }) =>
    button(
      [h("strong", {}, label), h("span", {}, text), h("span", {}, presets[name])],
      () => change(game, rules).then((done) => done && closeDialog()),
      { class: "offer" },
    ),
  );
  openDialog(gettext("{game}: which rules do you play by?", { game: game.title }), () => [
    h("p", {}, warning),
    offers,
    row(button(gettext("Choose each rule"), openRules)),
  ]);
}

/** @param {string} style */
function chooseStyle(style) {
  room().style = style; // shown at once, and the server's next view has the last word
  return ask("style", { style });
}

export function hintControls() {
  const modes = Object.entries({
    always: gettext("Always"),
    request: gettext("When I ask"),
    warn: gettext("Only warnings"),
  });
  const styles = Object.entries({
    natural: gettext("Like a person"),
    strongest: gettext("Strongest"),
  });
  return row(
    choice(gettext("Hints"), modes, prefs.hints, (hints) => prefer({ hints })),
    choice(gettext("Style"), styles, room().style, chooseStyle),
    speechControls(),
  );
}

export function speechControls() {
  /** @param {boolean} speech */
  const speak = (speech) => {
    prefer({ speech });
    say(speech ? gettext("I will say the hints aloud.") : "");
  };
  /** @param {Event} event */
  const onChange = (event) => {
    prefer({ voices: { ...prefs.voices, [book.code]: fieldOf(event).value } });
    speak(true);
  };
  const options = voices().map(({ voiceURI, name }) => h("option", { value: voiceURI }, name));
  const menu = { "aria-label": gettext("Voice"), value: voice()?.voiceURI, onChange };
  return [
    tick(gettext("Speak"), prefs.speech, speak),
    prefs.speech && options.length > 1 && h("select", menu, options),
    prefs.speech &&
      !options.length &&
      h("small", {}, gettext("This device has no English voice of its own.")),
  ];
}

/** @param {string} title */
export const rulesButton = (title) =>
  button(title, openRules, { class: "rules", title: gettext("House rules") });
