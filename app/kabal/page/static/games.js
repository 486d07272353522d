// Past games, and the review of one that was lost.

import { pickCards } from "./cards.js";
import { button, h, row } from "./dom.js";
import { begin } from "./entry.js";
import { showLine, whileThinking } from "./lines.js";
import { ask, attempt } from "./server.js";
import { photoButton } from "./stage.js";
import { room, update } from "./store.js";
import { book, capital, phrase, t } from "./words.js";

export async function loadGames() {
  update({ games: (await ask("games"))?.games ?? [] });
}

/** @param {string} id */
export async function review(id) {
  const title = t("could_it");
  const answer = await whileThinking(title, "review", { id });
  if (!answer) return;
  if (!answer.needed) return showLine(title, answer);
  /** @param {string[]} hidden */
  const done = async (hidden) => {
    const found = await whileThinking(title, "review", { id, hidden });
    if (found) showLine(title, found);
  };
  /** @param {File} file */
  const fromPhoto = async (file) => {
    const spread = await attempt("photo/spread", file);
    if (spread) done(spread.order);
  };
  const text = `${answer.text} ${t("review_how")}`;
  const extra = photoButton(fromPhoto);
  pickCards({ title, text, count: answer.needed, among: answer.cards, extra, done });
}

/** @param {PastGame} game */
function entry({ id, error, started, title, result, moves }) {
  if (error)
    return h("li", { class: "trouble" }, h("div", {}, t("damaged"), h("small", {}, error)));
  const when = new Date(started).toLocaleString(book.code, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const length = phrase(book.results.moves, { count: moves });
  const canResume = result !== "won" && id !== room().solo.id && !room().race;
  return h(
    "li",
    { key: id },
    h("div", {}, h("strong", {}, title), h("small", {}, `${when}, ${length}`)),
    row(
      h("span", { class: `badge ${result}` }, capital(phrase(book.results[result]))),
      canResume && button(t("resume"), () => begin("resume", { id })),
      result !== "won" && button(t("review"), () => review(id)),
    ),
  );
}

/** @param {PastGame[] | null} games */
export function gamesPanel(games) {
  if (!games) return null;
  const won = games.filter((game) => game.result === "won").length;
  return h(
    "section",
    { class: "sheet" },
    h("h3", {}, t("tab_games")),
    h("p", {}, games.length ? t("games_won", { won, count: games.length }) : t("no_games")),
    h("ul", { class: "past" }, games.map(entry)),
  );
}
