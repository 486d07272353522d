// Playing with no camera: entering a position, and telling each move.

import { pickCards } from "./cards.js";
import { button, closeDialog, h, openDialog, row } from "./dom.js";
import { ask } from "./server.js";
import { t } from "./words.js";

const FACE_UP = { klondike: 7, pyramid: 28 };
const EXAMPLE = "stock: 23\nwaste: 4D\n1: KH\n2: 1 | 9D\n3: 2 | JC\n4: 3 | 7H\n5: 4 | 4S\n6: 5 | 6C\n7: 6 | QC";

async function send(name, data) {
  if (await ask(name, data)) closeDialog();
}

export function enterByHand() {
  const deal = (game) => () =>
    pickCards({
      title: t(game),
      text: t(`enter_${game}`),
      count: FACE_UP[game],
      done: (cards) => send("enter", { game, cards }),
    });
  const field = h("textarea", { id: "typed", rows: 10, spellcheck: "false", autocapitalize: "off" }, EXAMPLE);
  openDialog(
    t("by_hand"),
    h("h3", {}, t("fresh_deal")),
    row(Object.keys(FACE_UP).map((game) => button(t(game), deal(game), { class: "main" }))),
    h("h3", {}, h("label", { for: "typed" }, t("typed"))),
    h("p", {}, t("typed_text")),
    field,
    button(t("use_typed"), () => send("enter", { text: field.value })),
  );
}

export function chooseMove(seat) {
  const offers = seat.moves.map(({ move, text }) => button(text, () => send("play", { moves: [move] }), { class: "offer" }));
  openDialog(t("other_move"), offers.length ? offers : h("p", {}, t("no_moves")));
}
