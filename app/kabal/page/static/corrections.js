// Putting a card or a count right: one tap on it, and one on the truth.

import { card, deckGrid } from "./cards.js";
import { button, closeDialog, h, openDialog, row } from "./dom.js";
import { ask } from "./server.js";
import { cardName, t } from "./words.js";

const MOST = { down: 6, stock: 24 };
const PASSES_OFFERED = 9;

async function send(seat, place, value) {
  if (await ask("correct", { seat, place, value })) closeDialog();
}

export const corrector = (seat, position) => (place, now) => {
  const [kind, column] = place.split(":");
  if (now === undefined) {
    const title = place.length === 2 ? t("what_is", { card: cardName(place) }) : t("which_card");
    return openDialog(title, deckGrid((name) => send(seat, place, name)));
  }
  const first = Number(kind === "pass");
  const last = MOST[kind] ?? Math.min(position.rules.passes ?? Infinity, now + PASSES_OFFERED);
  const start = kind === "pass" ? Math.max(first, now - PASSES_OFFERED) : first;
  const numbers = Array.from({ length: last - start + 1 }, (_, n) => start + n);
  const buttons = numbers.map((n) =>
    button(`${n}`, () => send(seat, place, n), { class: n === now ? "main" : null, autofocus: n === now }));
  openDialog(t(`ask_${kind}`, { column }), h("div", { class: "row numbers" }, buttons));
};

/** A doubtful card with its crop and the likely answers, or any other question as it is. */
export function question(seat, doubt) {
  const [read] = doubt.cards;
  if (doubt.kind !== "which_card") return h("div", { class: "question" }, h("p", {}, doubt.text));
  const crop = h("img", {
    src: `/_page/picture/${seat}?card=${read}`,
    alt: t("crop"),
    onerror: (event) => event.target.remove(),
  });
  const answers = doubt.cards.map((name) => card(name, { onclick: () => send(seat, read, name) }));
  const other = button(t("another_card"), () => corrector(seat)(read));
  return h("div", { class: "question" }, crop, h("div", {}, h("p", {}, doubt.text), row(answers, other)));
}
