// Past games, and the review of one that was lost.

import { pickCards } from "./cards.js";
import { button, h } from "./dom.js";
import { showLine } from "./lines.js";
import { ask, attempt } from "./server.js";
import { whileThinking } from "./solvable.js";
import { photoButton } from "./stage.js";
import { update } from "./store.js";
import { book, capital, phrase, t } from "./words.js";

export async function loadGames() {
  const answer = await ask("games");
  update({ games: answer?.games ?? [] });
  return answer?.games;
}

export async function reviewLast() {
  const [last] = (await loadGames()) ?? [];
  if (last) review(last.number);
}

async function review(number, hidden = []) {
  const answer = await whileThinking(t("could_it"), "review", { number, hidden });
  if (!answer) return;
  if (!answer.needed) return showLine(t("could_it"), answer);
  const fromPhoto = async (file) => {
    const spread = await attempt("photo/spread", file);
    if (spread) review(number, spread.order);
  };
  pickCards({
    title: t("could_it"),
    text: `${answer.text} ${t("review_how")}`,
    count: answer.needed,
    among: answer.cards,
    extra: photoButton(fromPhoto),
    done: (cards) => review(number, cards),
  });
}

function entry(game) {
  if (game.error) return h("li", { class: "trouble" }, h("div", {}, t("damaged"), h("small", {}, game.error)));
  const when = new Date(game.started).toLocaleString(book.code, { dateStyle: "medium", timeStyle: "short" });
  return h("li", {},
    h("div", {}, h("strong", {}, game.title), h("small", {}, `${when}, ${phrase(book.results.moves, { count: game.moves })}`)),
    h("span", { class: `badge ${game.result}` }, capital(book.results[game.result])),
    game.result !== "won" && button(t("review"), () => review(game.number), { "data-key": `review ${game.number}` }));
}

export function gamesPanel(games) {
  if (!games) return null;
  const won = games.filter((game) => game.result === "won").length;
  return h("section", { class: "sheet" },
    h("h3", {}, t("tab_games")),
    h("p", {}, games.length ? t("games_won", { won, count: games.length }) : t("no_games")),
    h("ul", { class: "past" }, games.map(entry)));
}
