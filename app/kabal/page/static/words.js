// The phrases of the language that the server chose for this browser.

/** @type {Book} */
export let book;

/** @param {string} wish */
export async function loadLanguage(wish) {
  const response = await fetch(`/_page/phrases?language=${encodeURIComponent(wish)}`);
  book = await response.json();
  document.documentElement.lang = book.code;
}

/** @param {Phrase} entry
 * @param {Record<string, unknown>} values */
export function phrase(entry, values = {}) {
  const template = Array.isArray(entry) ? entry[Number(values.count !== 1)] : entry;
  return template.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/** @param {string} key
 * @param {Record<string, unknown>} [values] */
export const t = (key, values) => phrase(book.page[key] ?? "", values);

export const RANKS = "A23456789TJQK";
export const SUITS = "CDHS";

/** @param {string} card */
export const cardName = (card) =>
  phrase(book.cards.name, {
    rank: book.cards.ranks[RANKS.indexOf(card[0])],
    suit: book.cards.suits[SUITS.indexOf(card[1])],
  });

/** @param {string} text */
export const capital = (text) => text[0].toUpperCase() + text.slice(1);

/** @param {string | null | undefined} name */
export const gameNamed = (name) => book.games.find((game) => game.name === name);
