// Cards as elements, and ways to choose one.

import { button, h, openDialog } from "./dom.js";
import { RANKS, SUITS, book, capital, cardName, t } from "./words.js";

// Each sign asks for its plain form, which a phone would otherwise draw as an emoji.
export const SIGNS = { C: "♣\ufe0e", D: "♦\ufe0e", H: "♥\ufe0e", S: "♠\ufe0e" };
export const UNKNOWN = "??";

/** A button if it has `onclick`, and otherwise a picture. */
export function tile(label, classes, attributes = {}, ...children) {
  const own = attributes.onclick ? { type: "button", "data-key": label } : { role: "img" };
  const all = { class: `card ${classes} ${attributes.mark ?? ""}`, "aria-label": label, ...own };
  return h(attributes.onclick ? "button" : "span", { ...all, ...attributes, mark: null }, children);
}

export function card(name, attributes) {
  if (name === UNKNOWN) return tile(t("unknown_card"), "unknown", attributes, "?");
  const index = h("b", {}, book.cards.indices[RANKS.indexOf(name[0])], SIGNS[name[1]]);
  const classes = "DH".includes(name[1]) ? "red" : "black";
  const pip = h("i", {}, SIGNS[name[1]]);
  return tile(capital(cardName(name)), classes, { "data-card": name, ...attributes }, index, pip);
}

export const strip = (cards) => h("div", { class: "strip" }, cards.map((name) => card(name)));

export function deckGrid(choose, isOffered = () => true) {
  const cards = [...SUITS].flatMap((suit) => [...RANKS].map((rank) => rank + suit));
  const buttons = cards.map((name) => card(name, { onclick: () => choose(name), disabled: !isOffered(name) }));
  return h("div", { class: "strip deck" }, buttons);
}

/** Asks for `count` different cards, in order. */
export function pickCards({ title, text, count, among, extra, done }, picked = []) {
  const again = (cards) => pickCards({ title, text, count, among, extra, done }, cards);
  const add = (name) => (picked.length + 1 < count ? again([...picked, name]) : done([...picked, name]));
  const back = button(t("take_last"), () => again(picked.slice(0, -1)), { disabled: !picked.length });
  openDialog(
    title,
    h("p", {}, text),
    h("p", { role: "status" }, h("strong", {}, t("card_of", { number: picked.length + 1, count }))),
    deckGrid(add, (name) => !picked.includes(name) && (!among || among.includes(name))),
    strip(picked),
    h("div", { class: "row" }, back, extra),
  );
}
