// Says what is new: aloud with the device's own voices, and to a screen reader.

import { byId } from "./dom.js";
import { prefs, showsHint, state } from "./store.js";
import { book, t } from "./words.js";

const PROBLEM_PATIENCE = 1500; // milliseconds, since a passing hand is no problem
const NEWS_OF_A_DEAL = ["new_game", "joined", "resumed"];

let said = {};
let lastNews = null;
let problemTimer;

function voice() {
  const tags = [book.code, ...book.language.also];
  const own = speechSynthesis.getVoices().filter((one) => one.localService);
  // A voice that is not the device's own would send the words to a server.
  return own.find((one) => tags.includes(one.lang.toLowerCase().split(/[-_]/)[0]));
}

export const hasVoice = () => "speechSynthesis" in window && Boolean(voice());

export function say(text, { interrupts = true } = {}) {
  byId("announcer").textContent = text;
  if (!prefs.speech || !text || !hasVoice()) return;
  if (interrupts) speechSynthesis.cancel();
  const utterance = new SpeechSynthesisUtterance(text);
  utterance.voice = voice();
  utterance.lang = voice().lang;
  speechSynthesis.speak(utterance);
}

const hintText = (seat) => seat.hint && `${seat.hint.action}.`;

function isNew(topic, value) {
  const before = said[topic];
  said[topic] = value;
  return Boolean(value) && value !== before;
}

export function repeat(seat) {
  const hint = seat.hint && `${hintText(seat)} ${seat.hint.reason}.`;
  said.hint = seat.hint && `${seat.turn} ${hintText(seat)}`;
  say(seat.problems[0]?.text ?? hint ?? t(seat.position ? "thinking" : "deal_now"));
}

export function speakOf(seat) {
  const news = seat.news.filter((one) => one.number > (lastNews ?? 0));
  lastNews = Math.max(lastNews ?? 0, ...seat.news.map((one) => one.number));
  const parts = news.map((one) => one.text);
  if (news.some((one) => NEWS_OF_A_DEAL.includes(one.kind)) && seat.title) parts.push(`${seat.title}.`);
  if (isNew("spread", seat.spread?.gathering)) parts.push(seat.spread.gathering);
  for (const game of seat.spread?.games ?? []) {
    const text = `${game.title}. ${game.text} ${game.advice || game.dealing}`;
    if (isNew(game.game, seat.spread.gathering + text)) parts.push(text);
  }
  if (isNew("warning", seat.warning && seat.turn) && prefs.hints !== "request") parts.push(seat.warning);
  const isOver = seat.hint?.chance === 0 && !seat.hint.moves.length;
  if (isNew("hint", showsHint(seat) && seat.hint && `${seat.turn} ${hintText(seat)}`) && !isOver) {
    parts.push(hintText(seat));
  }
  if (parts.length) say(parts.join(" "), { interrupts: isNew("turn", `${seat.turn}`) });
  speakOfTrouble(seat);
}

function speakOfTrouble(seat) {
  const trouble = state.cameraTrouble ? t(state.cameraTrouble) : [...seat.problems, ...seat.doubts][0]?.text;
  if (trouble === said.trouble) return;
  said.trouble = trouble;
  clearTimeout(problemTimer);
  if (trouble) problemTimer = setTimeout(() => say(trouble, { interrupts: false }), PROBLEM_PATIENCE);
}

export function speakOfRace(topic, text) {
  if (isNew(topic, text)) say(text, { interrupts: false });
}

export const startOver = () => (said = {});

/** A phone stays silent unless its first words come straight from a tap. */
export function unlockSpeech() {
  if (hasVoice()) speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(""), { voice: voice() }));
}
