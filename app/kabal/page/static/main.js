// Puts the page together, and draws it again whenever anything changes.

import { isFilming, startCamera } from "./camera.js";
import { button, byId, closeDialog, h, paint } from "./dom.js";
import { gamesPanel, loadGames } from "./games.js";
import { openHelp, welcome } from "./help.js";
import { askForHint, banner, chance, isWatched, playPanel } from "./play.js";
import { followRace, raceBanner, raceForm, racePanel } from "./race.js";
import { hintControls, offerGentlerPyramid } from "./rules.js";
import { listen } from "./server.js";
import { solvablePanel } from "./solvable.js";
import { hasVoice, say, speakOf, startOver, unlockSpeech } from "./speech.js";
import { drawStage, filmedElsewhere, setUpStage } from "./stage.js";
import { prefer, prefs, showsHint, state, tab, whenChanged } from "./store.js";
import { book, loadLanguage, t } from "./words.js";

const TABS = ["play", "solvable", "games", "race"];

let hasOfferedRules = false;
let hadSpread = null;
let wasFilming = false;

async function changeLanguage(event) {
  await loadLanguage(event.target.value);
  prefer({ language: book.code });
  startOver();
  listen();
  if (tab() === "games") loadGames();
}

function top() {
  const links = TABS.map((name) =>
    h("a", { href: `#${name}`, "aria-current": name === tab() && "page", "data-key": name }, t(`tab_${name}`)));
  const languages = Object.entries(book.languages).map(([code, name]) =>
    h("option", { value: code, lang: code, selected: code === book.code }, name));
  return [
    h("h1", {}, h("img", { src: "/_page/static/drawings/icon.svg", alt: "" }), "Kabal"),
    h("nav", {}, links),
    button(t("help"), openHelp),
    h("select", { "aria-label": t("language"), "data-key": "language", onchange: changeLanguage }, languages),
  ];
}

function drawStatus() {
  const { room, connected } = state;
  const isPreparing = connected && room && room.ready < 1 && room.compiling;
  const status = byId("connection");
  status.hidden = connected && !isPreparing;
  status.className = connected ? "preparing" : "lost";
  paint(status, [connected, isPreparing, room?.ready], () =>
    isPreparing ? [t("compiling"), h("progress", { value: room.ready, "aria-label": t("compiling") })] : !connected && t("lost"));
}

function drawPanel({ solo, race, spoilers }) {
  const untimed = race && { ...race, elapsed: race.elapsed === null ? null : race.elapsed < 0 };
  const panels = {
    play: [[solo, showsHint(solo)], () => playPanel(solo)],
    solvable: [[solo.verdict, solo.spread, solo.doubts, Boolean(solo.position), spoilers], () => solvablePanel(solo)],
    games: [state.games, () => gamesPanel(state.games)],
    race: [[untimed, prefs.side], () => (race ? racePanel(race) : raceForm())],
  };
  const [about, build] = panels[tab()] ?? panels.play;
  paint(byId("panel"), [tab(), about], build);
  const moods = [prefs.hints, state.askedAt, state.cameraTrouble, state.reading, isWatched()];
  paint(byId("banner"), [untimed ?? solo, moods], () => (race ? raceBanner(race) : banner(solo)));
}

function render() {
  paint(byId("top"), tab(), top);
  drawStatus();
  const { room } = state;
  if (!room) return;
  const { solo, race } = room;
  const isIdle = !(isWatched() || solo.position || solo.has_picture || state.reading || race);
  const isWelcome = isIdle && tab() === "play";
  document.body.className = `${tab()} ${isWelcome ? "welcoming" : ""} ${race ? "racing" : ""} ${isIdle ? "idle" : ""}`;
  byId("welcome").hidden = !isWelcome;
  paint(byId("welcome"), [isWelcome, state.cameraTrouble], () => isWelcome && [
    state.cameraTrouble && h("p", { class: "trouble", role: "alert" }, t(state.cameraTrouble)),
    welcome(),
  ]);
  drawStage();
  drawPanel(room);
  const outlook = [solo.hint, solo.course, prefs.hints, prefs.speech, hasVoice(), Boolean(race), Boolean(solo.position)];
  paint(byId("outlook"), outlook, () => !race && [chance(solo), hintControls()]);
  react(room);
}

function react({ solo, race, chosen }) {
  if (isFilming() && !wasFilming && !solo.position && !race) say(t("aim"));
  wasFilming = isFilming();
  if (filmedElsewhere() && document.querySelector("dialog[open] .code")) closeDialog();
  followRace(race);
  if (race) return;
  speakOf(solo);
  const hasSpread = Boolean(solo.spread);
  if (hasSpread !== (hadSpread ?? hasSpread)) location.hash = hasSpread ? "solvable" : "play";
  hadSpread = hasSpread;
  if (solo.position?.game === "pyramid" && !chosen.includes("pyramid") && !hasOfferedRules) {
    hasOfferedRules = true;
    if (!byId("dialog").open) offerGentlerPyramid();
  }
}

function onKey(event) {
  // A control that was reached by keyboard keeps its own space bar. One that was clicked does not.
  const isOwnKey = event.target.closest("dialog, textarea, select, input:not([type=radio], [type=checkbox])");
  if (event.code !== "Space" || isOwnKey || (state.isTabbing && event.target !== document.body)) return;
  event.preventDefault();
  if (event.type === "keydown" && state.room && !state.room.race) askForHint();
}

function onTab() {
  if (tab() === "games") loadGames();
  render();
}

history.replaceState(null, "", location.pathname + location.hash); // the key is in a cookie now
await loadLanguage(prefs.language);
whenChanged(render);
setUpStage(render);
document.onkeydown = (event) => {
  state.isTabbing ||= event.key === "Tab";
  onKey(event);
};
document.onkeyup = onKey;
document.onpointerdown = () => (state.isTabbing = false);
document.addEventListener("click", unlockSpeech, { once: true, capture: true });
window.speechSynthesis?.addEventListener("voiceschanged", render);
window.onhashchange = onTab;
onTab();
listen();
if (prefs.camera) startCamera();
