// Starting a game with no camera, and choosing a move from a list.

import { pickCards } from "./cards.js";
import { button, choice, closeDialog, fieldOf, form, h, openDialog, row } from "./dom.js";
import { whileThinking } from "./lines.js";
import { ask, post, refresh } from "../transport/server.js";
import { room, state, update } from "../store.js";
import { play } from "./table.js";
import { book, gameNamed, gettext, pgettext } from "../words.js";

/** Starts a game, and turns to it.
 * @param {string} request
 * @param {object} data */
export async function begin(request, data) {
  if (await ask(request, data)) turnToGame();
}

function turnToGame() {
  state.tapping = state.cameraTrouble = null;
  closeDialog();
  location.hash = "play";
}

export function enterByHand() {
  let game = gameNamed(room().solo.spread?.game ?? room().solo.game) ?? book.games[0];
  /** What was typed, and why it was refused. That stays in view while it is mended. */
  let [text, refusal] = [/** @type {string | null} */ (null), ""];
  async function useText() {
    try {
      await post("ask/enter", JSON.stringify({ text: text ?? game.typed }));
      await refresh();
      turnToGame();
    } catch (error) {
      refusal = /** @type {Error} */ (error).message;
      update({});
      document.querySelector("#refusal + button")?.scrollIntoView({ block: "nearest" });
    }
  }
  /** @param {Game} chosen */
  const choose = (chosen) => {
    game = chosen;
    update({});
  };
  const pick = () =>
    pickCards({
      title: game.title,
      text: game.example.piles.some(hidesCards)
        ? gettext("Give the face-up cards of each column, from the left.")
        : gettext("Give the face-up cards as they were dealt: row by row, left to right."),
      count: game.shown,
      decks: game.decks,
      done: (cards) => begin("enter", { game: game.name, cards }),
    });
  async function dealToday() {
    const wish = { game: game.name, today: true };
    const found = await whileThinking(gettext("Deal of the day"), "winnable", wish);
    if (found) await begin("deal", { game: game.name, number: `${found.number}` });
  }
  const number = {
    name: "number",
    inputmode: "numeric",
    placeholder: pgettext("deal number", "any"),
  };
  const typed = { id: "typed", rows: 9, spellcheck: false, autocapitalize: "off" };
  /** @param {Event} event */
  const onInput = (event) => (text = fieldOf(event).value);
  openDialog(gettext("Play without a camera"), () => [
    choice(
      gettext("Game"),
      book.games.map((one) => [one, one.title]),
      game,
      choose,
    ),
    h("h3", {}, gettext("A fresh deal")),
    row(button(gettext("Enter the cards that I dealt"), pick, { class: "main" })),
    form(
      ({ number }) => begin("deal", { game: game.name, number }),
      h(
        "label",
        { class: "field" },
        gettext("Or play on the screen, with deal number"),
        h("input", number),
      ),
      h("button", {}, gettext("Deal")),
      button(gettext("Deal of the day"), dealToday),
    ),
    h("h3", {}, h("label", { for: "typed" }, gettext("Or type any position"))),
    h(
      "p",
      {},
      gettext(
        "Write one pile to a line, as below. A number is that many unknown cards, and the bar " +
          "parts face-down from face-up. The suits are C, D, H and S. Started foundations go on a " +
          "line such as “foundations: 2H AS”.",
      ),
    ),
    form(
      useText,
      h("textarea", { ...typed, value: text ?? game.typed, onInput }),
      h("p", { id: "refusal", class: "trouble", role: "alert" }, refusal),
      h("button", {}, gettext("Use this position")),
    ),
  ]);
}

/** @param {Pile} pile */
const hidesCards = (pile) => pile.kind === "column" && pile.down > 0;

/** @param {Seat} seat */
export function chooseMove(seat) {
  const offers = (seat.moves ?? []).map(({ move, text }) =>
    button(text, () => play(seat, [move]).then((made) => made && closeDialog()), {
      class: "offer",
    }),
  );
  openDialog(gettext("Another move"), () =>
    offers.length ? offers : h("p", {}, gettext("No move is possible.")),
  );
}
