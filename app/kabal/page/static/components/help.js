// The first screen, and how to lay and play each game.

import { board } from "./board.js";
import { button, drawing, h, openDialog, row } from "./dom.js";
import { openRules } from "./rules.js";
import { cameraButtons } from "./stage.js";
import { state } from "../store.js";
import { book, gettext } from "../words.js";

/** @param {string} name
 * @param {string} title
 * @param {string} text */
const holder = (name, title, text) =>
  h("figure", {}, drawing(name), h("figcaption", {}, h("strong", {}, title), text));

const holders = () =>
  h(
    "div",
    { class: "thirds" },
    holder(
      "lamp",
      gettext("A webcam on a lamp"),
      gettext("Clip or tape it to a desk lamp, about half a metre up, looking down."),
    ),
    holder(
      "glass",
      gettext("A phone on a box"),
      gettext("Lay it on a cereal box with the camera over the edge, and a mug on top."),
    ),
    holder(
      "laptop",
      gettext("A laptop on books"),
      gettext(
        "Tilt the lid towards the cards. You will not see the screen, so I say everything aloud.",
      ),
    ),
  );

/** How each game is laid, and how it is played.
 * @returns {Record<string, string[]>} */
const instructions = () => ({
  klondike: [
    gettext(
      "Deal seven columns of one to seven cards, row by row, with the last of each face up. " +
        "The rest is the stock. Fan the cards so that every corner shows.",
    ),
    gettext(
      "Build the columns downwards in alternating colours. Only a king fills an empty column. " +
        "Turn the stock for more cards. You win when each suit is built from ace to king on its " +
        "foundation.",
    ),
  ],
  pyramid: [
    gettext(
      "Deal 28 cards face up in seven overlapping rows, from the tip. The rest is the stock. " +
        "Put removed cards a little way off.",
    ),
    gettext(
      "Remove two free cards that add up to 13, or a king alone. An ace is 1, a jack 11 and a " +
        "queen 12. The uncovered waste card can pair too. You win when the pyramid is gone.",
    ),
  ],
  freecell: [
    gettext(
      "Deal all 52 cards face up in eight columns, row by row. Leave room above them for four " +
        "free cells and four foundations.",
    ),
    gettext(
      "Build the columns downwards in alternating colours, one card at a time. A free cell " +
        "holds any one card, and any card fills an empty column. You win when each suit is built " +
        "from ace to king.",
    ),
  ],
  spider: [
    gettext(
      "Shuffle two decks together. Deal 54 cards in ten columns, row by row, with the last of " +
        "each face up. The other 50 are the stock.",
    ),
    gettext(
      "Build downwards in any suit, but only a run of one suit moves together. When you are " +
        "stuck, deal a card onto every column. A run of one suit from king to ace leaves the " +
        "table, and eight of them win.",
    ),
  ],
  golf: [
    gettext(
      "Deal seven columns of five cards face up, row by row. The next card starts the waste, " +
        "and the rest is the stock.",
    ),
    gettext(
      "Move a column's last card onto the waste if it is one higher or lower, in any suit. Turn " +
        "the stock when you like, once through. You win when the columns are gone, and otherwise " +
        "the cards left are your score.",
    ),
  ],
  tripeaks: [
    gettext(
      "Deal three peaks in overlapping rows of 3, 6, 9 and 10 cards, with only the last row face " +
        "up. The next card starts the waste, and the rest is the stock.",
    ),
    gettext(
      "Move a free card onto the waste if it is one higher or lower, in any suit. King and ace " +
        "are neighbours. Turn up each card that comes free, and turn the stock when you like, " +
        "once through. You win when the peaks are gone.",
    ),
  ],
  yukon: [
    gettext(
      "Deal as for Klondike, and then deal the rest face up onto columns 2 to 7, row by row. " +
        "There is no stock.",
    ),
    gettext(
      "Any face-up card moves with all that lies on it, onto a card one higher of the other " +
        "colour. Only a king fills an empty column. You win when each suit is built from ace to " +
        "king.",
    ),
  ],
  acesup: [
    gettext("Deal four cards face up, side by side. The rest is the stock."),
    gettext(
      "Remove an uncovered card when a higher one of its suit is uncovered too. Aces are high. " +
        "Any uncovered card may go to an empty column. When nothing can be removed, deal a card " +
        "onto each column. You win when only the aces are left.",
    ),
  ],
});

export function welcome() {
  const list = new Intl.ListFormat(book.code, { type: "disjunction" });
  const games = list.format(book.games.map((game) => game.title));
  return [
    state.cameraTrouble && h("p", { class: "trouble", role: "alert" }, state.cameraTrouble()),
    h("h2", {}, gettext("Play solitaire with your own cards")),
    h(
      "p",
      {},
      gettext(
        "Put a camera above the table, and deal {games}. I follow the game and tell you the best " +
          "move.",
        { games },
      ),
    ),
    holders(),
    row(cameraButtons(), button(gettext("House rules"), openRules)),
    h(
      "p",
      { class: "quiet" },
      gettext(
        "Ordinary light and any table will do. Leave room below the cards for a long column. You " +
          "can also drop or paste a photo or a screenshot here. Pictures never leave your own devices.",
      ),
    ),
  ];
}

/** @param {Game} game */
const howToPlay = ({ name, title, example }) =>
  h(
    "section",
    {},
    h("h3", {}, title),
    h("div", { class: "example", "aria-hidden": true }, board(example, { isAtRest: true })),
    instructions()[name]?.map((text) => h("p", {}, text)),
  );

export const openHelp = () =>
  openDialog(gettext("Help"), () => [
    h("div", { class: "halves" }, book.games.map(howToPlay)),
    h("h3", {}, gettext("Camera")),
    holders(),
    h(
      "p",
      {},
      gettext(
        "During a game the space bar asks for the hint, or repeats it. The arrow keys go from " +
          "card to card in the drawing, and Tab and Enter reach everything else.",
      ),
    ),
  ]);
