// Decides what is new enough to be said.

import { nextMove, playOn } from "./coach.js";
import { cameraNews, headline } from "./play.js";
import { standing, troubleOf, whoGaveUp } from "./race.js";
import { say } from "./speech.js";
import { prefs, remember, room, showsHint, spokenKeys, state, update } from "../store.js";
import { book, gettext } from "../words.js";

const TROUBLE_DELAY = 1500; // milliseconds, since a passing hand is no problem
const NEWS_OF_A_DEAL = ["new_game", "joined", "resumed"];
const KEYS_KEPT = 60;

/** The last thing said on each topic.
 * @type {Record<string, unknown>} */
const said = {};
let troubleTimer = 0;

/** Whether it differs from the last on its topic. So a hint is said again after a reload.
 * @param {string} topic
 * @param {unknown} value */
function isChanged(topic, value) {
  const before = said[topic];
  said[topic] = value;
  return Boolean(value) && value !== before;
}

/** True once for each key, whatever the tab, and across reloads.
 * @param {string} key */
function isNews(key) {
  const keys = spokenKeys();
  if (keys.includes(key)) return false;
  remember({ spoken: [...keys, key].slice(-KEYS_KEPT) });
  return true;
}

/** The hint that the headline shows, if it shows one.
 * @param {Seat} seat */
const headlined = (seat) => (headline(seat)[1] === seat.hint?.action ? seat.hint : undefined);

/** @param {Seat} seat */
function shownHint(seat) {
  const [mood, text] = headline(seat);
  const hint = headlined(seat);
  if (mood === "hint" && hint) return nextMove(hint);
  if (mood === "hint") return text.endsWith(".") ? text : `${text}.`;
  return seat.failure && showsHint(seat) && headline(seat)[2] === seat.failure
    ? seat.failure
    : null;
}

/** @param {Seat} seat */
const aimOf = (seat) => (headlined(seat)?.aim ? `${seat.hint?.aim}.` : "");

/** The aim is said at the start of a plan. After that each move is, once, with its place.
 * @param {Seat} seat */
function newHint(seat) {
  const [text, hint, aim] = [shownHint(seat), headlined(seat), aimOf(seat)];
  const key = text === seat.failure ? seat.id : seat.at; // a failure is said once
  const isUnderWay = hint?.is_half_made && `${said.hint}`.endsWith(` ${text}`);
  if (!text || !isChanged("hint", `${key} ${text}`) || isUnderWay) return [];
  return isChanged("aim", aim) || (aim && !hint?.step) ? [aim, text] : [text];
}

/** @param {Race} race */
const racersHints = (race) =>
  Object.values(race.players).map(({ name, seat }) => seat.hint && `${name}: ${seat.hint.action}.`);

/** Shows the hint if it is hidden, and says it, or else what stands in its way. */
export function askForHint() {
  const { solo, race } = room();
  if (race) return say(racersHints(race).join(" ").trim() || standing(race));
  if (headlined(solo)?.can_play_on) return playOn(solo);
  state.askedAt = solo.at;
  const [mood, large, small] = headline(solo);
  const text = shownHint(solo);
  said.hint = text && `${solo.at} ${text}`;
  const hint = mood === "trouble" && !solo.has_lost_sight && solo.hint;
  const aim = (said.aim = aimOf(solo));
  const parts = hint ? [large, nextMove(hint)] : [aim, mood === "hint" ? text : large, small];
  say(parts.filter(Boolean).join(" "));
  update({});
}

/** @param {Seat} seat */
function announceGame(seat) {
  const { spread, at } = seat;
  const news = seat.news.filter((one) => isNews(one.key));
  const parts = news.map((one) => one.text);
  if (news.some((one) => NEWS_OF_A_DEAL.includes(one.kind))) parts.push(`${seat.title}.`);
  if (spread && spread.number === null) {
    const order = `${seat.id} ${spread.order.join("")}`;
    if (isNews(order)) parts.push(spread.gathering);
    for (const { title, text, advice, dealing } of spread.games) {
      if (isNews(order + title)) parts.push(`${title}. ${text} ${advice || dealing}`);
    }
  }
  const advice = [seat.warning, seat.take_back].filter(Boolean).join(" ");
  if (advice && prefs.hints !== "request" && isNews(`${at} advice`)) parts.push(advice);
  const ending = headline(seat)[0] === "stopped" ? seat.hint : undefined;
  if (ending?.notes && isNews(`${seat.id} ended ${ending.can_play_on}`)) {
    parts.push(
      ending.notes,
      ...(ending.can_play_on ? [gettext("Press the space bar to do so.")] : []),
    );
  }
  parts.push(...newHint(seat));
  if (parts.length) say(parts.join(" "), { interrupts: isChanged("step", at + book.code) });
  announceTrouble(cameraNews() ?? [...seat.problems, ...seat.doubts][0]?.text);
}

/** @param {string | null | undefined} trouble */
function announceTrouble(trouble) {
  if (trouble === said.trouble) return;
  said.trouble = trouble;
  clearTimeout(troubleTimer);
  if (trouble) troubleTimer = setTimeout(() => say(trouble, { interrupts: false }), TROUBLE_DELAY);
}

/** @param {Race} race */
function announceRace(race) {
  const text = standing(race);
  const isFirst = race.start === null ? isChanged("race", text) : isNews(`${race.start} ${text}`);
  const hints = racersHints(race).filter((hint, n) => isChanged(`racer ${n}`, hint));
  const news = whoGaveUp(race).filter((one) => isNews(`${race.start} ${one}`));
  const parts = [...news, isFirst && text, ...hints].filter(Boolean);
  if (parts.length) say(parts.join(" "), { interrupts: false });
  announceTrouble(
    Object.keys(race.players)
      .map((side) => troubleOf(race, side))
      .find(Boolean),
  );
}

export function announce() {
  const { solo, race } = room();
  if (!state.leads) announceTrouble(null);
  else if (state.offline) announceTrouble(headline(solo)[1]);
  else if (race) announceRace(race);
  else announceGame(solo);
}
