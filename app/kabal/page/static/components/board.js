// The clean drawing of any game, from piles with places.

import { onArrow } from "./arrows.js";
import { UNKNOWN, card, tile } from "./cards.js";
import { h } from "./dom.js";
import { gettext, ngettext } from "../words.js";

// In card widths
const PITCH = 1.1; // from one pile to the next
const CARD_HEIGHT = 1.4;
const LINE_HEIGHT = 2.3; // from the side piles to the columns, with their numbers between
const ROW_HEIGHT = 1.3; // for piles that have no number, and may overlap
const FAN_STEP = 0.36; // of the waste
const OPEN_STEP = 1.9;
const DOWN_STEP = 0.13;
const UP_STEP = 0.48; // which shows a whole index, however long the column
const USUAL_FAN = 3.2; // is given room from the start, so that the cards keep their size

const BY_ARROWS = /** @type {const} */ ({ type: "button", tabIndex: -1 });

/**
 * @typedef {object} Options
 * @property {string[]} [moving] keys of the cards and piles to mark as moving
 * @property {string[]} [targets] keys of those to mark as where it goes
 * @property {string} [picked]
 * @property {boolean} [isAtRest] its columns will not grow
 * @property {string[]} [doubted] names of cards
 * @property {string[]} [faulty] names of cards that break a rule
 * @property {(spot: Spot & { name?: string }, pile: Pile) => (() => unknown) | undefined} [tap]
 * @property {(place: string) => unknown} [count] corrects a number
 */

/** @param {Pile} pile */
const topOf = ({ kind, y }) => y * (kind === "column" ? LINE_HEIGHT : ROW_HEIGHT);

/** @param {Pile} pile
 * @param {Options} options */
function heightOf({ kind, down, cards }, { isAtRest }) {
  const fan = DOWN_STEP * down + UP_STEP * (cards.length - 1);
  return CARD_HEIGHT + (kind === "column" ? Math.max(fan, isAtRest ? 0 : USUAL_FAN) : 0);
}

/** @param {Board} drawn
 * @param {Options} options */
export function board(drawn, options = {}) {
  const { piles } = drawn;
  const style = {
    "--across": Math.max(...piles.map((pile) => pile.x * PITCH + 1)),
    "--deep": Math.max(...piles.map((pile) => topOf(pile) + heightOf(pile, options))),
  };
  const marking = { ...options, targeted: targeted(piles, options), piles };
  const hides = piles.some((pile) => pile.kind === "column" && pile.down);
  const elements = piles.map((pile) =>
    h(
      "div",
      {
        key: `${pile.kind} ${pile.x} ${pile.y}`,
        class: `pile ${pile.kind}-pile`,
        style: { "--x": pile.x * PITCH, "--y": topOf(pile) },
        "data-line": pile.y,
        role: "group",
        "aria-label": pileName(pile),
      },
      pile.kind === "column" && head(pile, hides, options),
      pile.kind === "stock" ? stock(pile, drawn, marking) : cards(pile, marking),
    ),
  );
  const felt = h("div", { class: "felt" }, elements);
  const keys = options.tap && { tabIndex: 0, onKeyDown: onArrow };
  const label = gettext("The game as I understand it");
  return h("div", { class: "board", style, role: "group", "aria-label": label, ...keys }, felt);
}

/** @typedef {Options & { piles: Pile[], targeted: (Pile | undefined)[] }} Marking */

/** The piles to mark. A move names neither which cell nor which foundation, so one is chosen.
 * @param {Pile[]} piles
 * @param {Options} options */
function targeted(piles, { moving = [], targets = [], picked = moving[0] }) {
  return targets.map((key) => {
    const named = piles.filter((pile) => pile.key === key);
    const own = named.find(
      (pile) => pile.kind === "foundation" && pile.cards[0]?.name[1] === picked[1],
    );
    return own ?? named.find((pile) => !pile.cards.length) ?? named[0];
  });
}

/** The marks and the tap of a card, or of a pile that shows none.
 * @param {Spot & { name?: string }} spot
 * @param {Pile} pile
 * @param {Marking} marking */
function handling(spot, pile, marking) {
  const { moving = [], targets = [], picked, doubted = [], faulty = [] } = marking;
  const { tap, targeted, piles } = marking;
  const isLast = spot === pile || spot === pile.cards.at(-1);
  /** @param {Pile} other */
  const overlaps = ({ x, y, cards }) =>
    cards.length && Math.abs(x - pile.x) < 1 && y > pile.y && y < pile.y + 1;
  const isTarget = spot !== pile && targets.some((key) => key === spot.key);
  const marks = [
    moving.some((key) => key === spot.key) && "moving",
    (isTarget || (isLast && targeted.includes(pile))) && "target",
    picked === spot.key && "picked",
    doubted.some((name) => name === spot.name) && "doubted",
    faulty.some((name) => name === spot.name) && "faulty",
    (!isLast || piles.some(overlaps)) && "covered",
  ];
  const onClick = tap?.(spot, pile);
  return {
    marks,
    onClick,
    tabIndex: onClick && -1,
    "aria-pressed": picked === spot.key || undefined,
  };
}

/** @param {Pile} pile
 * @param {Marking} options */
function cards(pile, options) {
  const { kind, down } = pile;
  /** @param {number} n */
  const at = (n) =>
    kind === "waste" ? { "--x": FAN_STEP * n } : { "--y": DOWN_STEP * down + UP_STEP * n };
  const backs = Array.from({ length: down }, (_, n) =>
    h("span", { class: "card back", style: { "--y": DOWN_STEP * n } }),
  );
  const faces = pile.cards.map((one, n) =>
    card(one.name, { ...handling(one, pile, options), style: at(n) }),
  );
  if (faces.length || (down && kind === "row")) return [backs, faces];
  if (down) {
    const own = handling({ ...pile, name: UNKNOWN }, pile, options);
    const style = { "--y": DOWN_STEP * (down - 1) };
    return [
      backs,
      [tile(gettext("A card to turn up"), "unknown", { ...own, style }, h("b", {}, "?"))],
    ];
  }
  const own = handling(pile, pile, options);
  if (kind === "row") return own.onClick && tile(gettext("Removed"), "gone", own);
  const sign = kind === "foundation" && h("em", {}, "★\ufe0e");
  return [backs, [tile(gettext("Empty"), "empty", own, sign)]];
}

/** @param {Pile} pile
 * @param {Board} drawn
 * @param {Marking} options */
function stock(pile, { pass, can_recycle: canRecycle }, options) {
  const { count } = options;
  const label = ngettext("Stock, {count} card", "Stock, {count} cards", { count: pile.down });
  const sign = h("em", {}, pile.down || (canRecycle && "↻"));
  return [
    tile(label, pile.down ? "back" : "empty", handling(pile, pile, options), sign),
    // An open card lies below the stock, so that each can be tapped.
    pile.cards.map((one) =>
      card(one.name, { ...handling(one, pile, options), style: { "--y": OPEN_STEP } }),
    ),
    pass &&
      (count
        ? h("button", { ...BY_ARROWS, class: "pass", onClick: () => count("pass") }, pass)
        : h("span", { class: "pass" }, pass)),
  ];
}

/** A column's number, and how many of its cards lie face down.
 * @param {Pile} pile
 * @param {boolean} hides
 * @param {Options} options */
function head({ number, down }, hides, { count }) {
  const label = gettext("Column {column}, {count} face down", { count: down, column: number });
  const own = { class: "head", "aria-label": label, title: label };
  const shown = [number, hides && h("small", {}, down)];
  return count
    ? h("button", { ...BY_ARROWS, ...own, onClick: () => count(`down:${number}`) }, shown)
    : h("span", { role: "img", ...own }, shown);
}

/** @param {Pile} pile */
function pileName({ kind, number, down: count }) {
  const names = {
    stock: ngettext("Stock, {count} card", "Stock, {count} cards", { count }),
    waste: gettext("Waste"),
    cell: gettext("Free cell {number}", { number }),
    foundation: gettext("Foundation {number}", { number }),
    column: gettext("Column {number}", { number }),
    row: gettext("Row {number}", { number }),
  };
  return names[kind];
}
