// A race for two.

import { isFilming, startCamera } from "./camera.js";
import { button, byId, choice, h, row, tick } from "./dom.js";
import { table, undoButton } from "./play.js";
import { rulesButton } from "./rules.js";
import { ask } from "./server.js";
import { speakOfRace } from "./speech.js";
import { prefer, prefs } from "./store.js";
import { t } from "./words.js";

const SIDES = ["left", "right"];
const MINUTES = [null, 5, 10, 15];
const LONGEST_NAME = 30;

const wishes = { names: ["", ""], shared: true, minutes: null };
let clock = null; // when the race starts by this device's time, and how long it lasts

export function raceForm() {
  const names = SIDES.map((side, n) =>
    h("label", { class: "field" }, t(`player_${side}`),
      h("input", {
        required: true,
        maxlength: LONGEST_NAME,
        value: wishes.names[n],
        oninput: (event) => (wishes.names[n] = event.target.value),
      })));
  const minutes = MINUTES.map((count) => [count, count ? t("minutes", { count }) : t("no_clock")]);
  const onsubmit = async (event) => {
    event.preventDefault();
    if ((await ask("race", wishes)) && !isFilming()) startCamera();
  };
  return h("form", { class: "sheet", onsubmit },
    h("h3", {}, t("race_title")),
    h("p", {}, t("race_text")),
    h("div", { class: "halves" }, names),
    choice(t("cameras"), [[true, t("one_camera")], [false, t("two_cameras")]], wishes.shared, (shared) => (wishes.shared = shared)),
    choice(t("clock"), minutes, wishes.minutes, (count) => (wishes.minutes = count)),
    row(h("button", { class: "main" }, t("set_up_race")), rulesButton(t("rules"))));
}

function standing(race) {
  const names = race.winners.map((side) => race.players[side].name);
  if (names.length) return names.length > 1 ? t("tie") : t("winner", { name: names[0] });
  if (race.elapsed !== null) return t(race.elapsed < 0 ? "get_ready" : "go");
  return t(race.dealt ? "both_dealt" : race.shared ? "deal_both_shared" : "deal_both");
}

export function raceBanner(race) {
  const isWaiting = race.elapsed === null && !race.winners.length;
  return h("div", { class: `headline ${race.winners.length ? "won" : "hint"}` },
    h("div", {}, h("h2", { id: "hint" }, standing(race)), h("p", {}, `${t("klondike")}: ${race.rules}`)),
    h("strong", { id: "clock", role: "timer" }),
    row(
      isWaiting && button(t("start_race"), () => ask("start_race"), { class: "main", disabled: !race.dealt }),
      button(t("end_race"), () => ask("end_race"))));
}

function player(race, side) {
  const { name, count, seat, wants_hints: wantsHints, stuck } = race.players[side];
  const said = seat.problems[0]?.text ?? seat.hint?.action;
  const tell = (word) => (value) => ask("racer", { side, [word]: value });
  return h("section", { class: `racer ${race.winners.includes(side) ? "winner" : ""}`, "aria-label": name },
    h("h3", {}, h("span", {}, name), h("span", { class: "count" }, count, h("small", {}, " / 52"))),
    h("progress", { max: 52, value: count, "aria-label": t("on_foundations") }),
    h("p", { class: seat.problems.length ? "trouble" : null }, said),
    table(side, seat, { showsMove: true }),
    row(tick(t("wants_hints", { name }), wantsHints, tell("hints")), tick(t("is_stuck", { name }), stuck, tell("stuck")),
      seat.can_undo && undoButton(side, seat)));
}

export function racePanel(race) {
  const sides = SIDES.map((side) => [side, race.players[side].name]);
  return [
    !race.shared && choice(t("this_camera"), sides, prefs.side ?? "left", (side) => prefer({ side })),
    h("div", { class: "racers" }, SIDES.map((side) => player(race, side))),
  ];
}

let timed = null;

export function followRace(race) {
  if (race !== timed) {
    timed = race;
    clock = race?.elapsed == null ? null : { start: performance.now() - 1000 * race.elapsed, minutes: race.minutes };
  }
  speakOfRace("standing", race && standing(race));
  for (const [side, { name, seat }] of Object.entries(race?.players ?? {})) {
    speakOfRace(side, seat.hint && `${name}: ${seat.hint.action}.`);
  }
  showClock();
}

function showClock() {
  if (!clock || !byId("clock")) return;
  const elapsed = (performance.now() - clock.start) / 1000;
  const seconds = Math.max(0, Math.floor(clock.minutes ? 60 * clock.minutes - elapsed : elapsed));
  const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  byId("clock").textContent = elapsed < 0 ? Math.ceil(-elapsed) : time;
}

setInterval(showClock, 200);
