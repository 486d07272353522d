// The clean drawing of a game. With `tap`, every card and count is a button that corrects it.

import { SIGNS, UNKNOWN, card, tile } from "./cards.js";
import { h } from "./dom.js";
import { SUITS, book, phrase, t } from "./words.js";

// In card widths
const DOWN_STEP = 0.13;
const UP_STEP = 0.44;
const LONGEST_FAN = 4.3;
const ROW_STEP = 0.62;

export function board(position, { move, doubted = [], tap } = {}) {
  const [moved, target] = move?.split(">") ?? [];
  const marked = moved?.split("+") ?? [];
  const tapping = (place, extra) => tap && { onclick: () => tap(place, extra) };
  const face = (name, place, attributes) => {
    const mark = [marked.includes(name) && "moving", doubted.includes(name) && "doubted", attributes?.mark];
    const tapped = tapping(name === UNKNOWN ? place : name);
    return card(name, { ...tapped, ...attributes, mark: mark.filter(Boolean).join(" ") });
  };
  const tools = { face, tapping, target, moved };
  const piles = position.game === "klondike" ? klondike(position, tools) : pyramid(position, tools);
  return h("div", { class: `board ${position.game}`, role: "group", "aria-label": t("the_game") },
    h("div", { class: "felt" }, talon(position, tools), piles));
}

function talon(position, { face, tapping, moved }) {
  const count = position.stock.length;
  const mark = ["draw", "recycle"].includes(moved) ? "moving" : "";
  const label = t("stock", { count });
  const stock = tile(label, count ? "back" : "empty", { mark, ...tapping("stock", count) }, h("em", {}, count || "↻"));
  const shown = position.waste.slice(position.rules.draw === 3 ? -3 : -1);
  const fan = shown.filter((name, n) => name !== UNKNOWN || n === shown.length - 1);
  const waste = fan.map((name, n) => face(name, "waste", { "--x": 0.36 * n }));
  const { passes } = position.rules;
  const pass = passes ? phrase(book.rules.pass_of, { number: position.pass, count: passes }) : t("pass", { number: position.pass });
  const tapped = tapping("pass", position.pass);
  return [
    h("div", { class: "pile", "--column": 0 }, stock,
      h(tapped ? "button" : "span", { class: "pass", "data-key": "pass", ...tapped }, pass)),
    h("div", { class: "pile", "--column": 1, role: "group", "aria-label": t("waste") },
      waste.length ? waste : tile(t("empty"), "empty")),
  ];
}

function klondike(position, tools) {
  const { face, tapping, target, moved } = tools;
  const foundations = [...SUITS].map((suit, n) => {
    const top = position.foundations.find((name) => name[1] === suit);
    const mark = target === "F" && moved[1] === suit ? "target" : "";
    const label = t("foundation", { suit: book.cards.suits[n] });
    const empty = () => tile(t("empty"), "empty", { mark, ...tapping(`foundation:${suit}`), "data-key": label }, SIGNS[suit]);
    return h("div", { class: "pile", "--column": 3 + n, role: "group", "aria-label": label },
      top ? face(top, null, { mark }) : empty());
  });
  const fans = position.columns.map(({ down, up }) => DOWN_STEP * down.length + UP_STEP * up.length);
  const squeeze = Math.min(1, LONGEST_FAN / Math.max(...fans));
  return [foundations, position.columns.map((pile, n) => column(pile, n + 1, squeeze, tools))];
}

function column({ down, up }, number, squeeze, { face, tapping, target }) {
  const isTarget = target === `${number}`;
  const start = squeeze * DOWN_STEP * down.length;
  const backs = down.map((_, n) => h("span", { class: "card back", "--y": squeeze * DOWN_STEP * n }));
  const faces = up.map((name, n) =>
    face(name, `column:${number}`, {
      "--y": start + squeeze * UP_STEP * n,
      mark: isTarget && n === up.length - 1 && "target",
    }));
  const last = down.length
    ? tile(t("turn_up"), "back", { "--y": start - squeeze * DOWN_STEP, ...tapping(`column:${number}`) }, h("em", {}, "?"))
    : tile(t("empty"), "empty", { mark: isTarget ? "target" : "", ...tapping(`column:${number}`) });
  const tapped = tapping(`down:${number}`, down.length);
  const hidden = t("face_down", { count: down.length, column: number });
  const head = h(tapped ? "button" : "span",
    { class: "head", "aria-label": hidden, title: hidden, role: tapped ? null : "img", "data-key": `down:${number}`, ...tapped },
    number, h("small", {}, down.length));
  return h("div", { class: "pile column", "--column": number - 1, role: "group", "aria-label": t("column", { number }) },
    head, backs, up.length ? faces : last);
}

function pyramid(position, { face, tapping }) {
  const isPlace = (r, n) => [n - 1, n].every((k) => k < 0 || k >= r || position.rows[r - 1][k]);
  return position.rows.map((row, r) =>
    h("div", { class: "pile", "--column": 3 - r / 2, role: "group", "aria-label": t("row", { number: r + 1 }) },
      row.map((name, n) => {
        const at = { "--x": `calc(${n} * var(--pitch))`, "--y": 0.75 + r * ROW_STEP };
        const tapped = tapping(`row:${r + 1}:${n + 1}`);
        const mark = position.rows[r + 1]?.slice(n, n + 2).some(Boolean) && "covered";
        return name ? face(name, null, { ...at, mark }) : tapped && isPlace(r, n) && tile(t("gone"), "gone", { ...at, ...tapped });
      })));
}
