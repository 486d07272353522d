// The live picture with its arrow, and the buttons that choose where it comes from.

import {
  filmedElsewhere,
  isFilming,
  isTaken,
  ownTarget,
  seatsOf,
  sendPhoto,
  startCamera,
  stopCamera,
  video,
} from "../transport/camera.js";
import { ask } from "../transport/server.js";
import { button, byId, closeDialog, fieldOf, h, isTouched, paint, row } from "./dom.js";
import { enterByHand } from "./entry.js";
import { openLessons } from "./lessons.js";
import { offerPhone } from "./phone.js";
import { isPhone, prefs, room, showsHint, state } from "../store.js";
import { book, gettext } from "../words.js";

const PREVIEW_INTERVAL = 200; // milliseconds

const still = /** @type {HTMLImageElement} */ (byId("still"));

/** @param {(file: File) => unknown} use */
export function photoButton(use = sendPhoto) {
  /** @param {Event} event */
  const onChange = (event) => {
    const field = fieldOf(event);
    if (field.files?.[0]) use(field.files[0]);
    field.value = "";
  };
  const input = h("input", { type: "file", accept: "image/*,.heic", class: "unseen", onChange });
  return h(
    "label",
    { class: "button" },
    isTouched ? gettext("Take a photo") : gettext("Choose a photo"),
    input,
  );
}

/** A camera that would not start is not shown as chosen, so that any can be. */
function cameraMenu() {
  const cameras = state.cameras.filter((one) => one.deviceId);
  if (cameras.length < 2) return null;
  const options = cameras.map(({ deviceId, label }, n) =>
    h("option", { value: deviceId }, label || `${gettext("Camera")} ${n + 1}`),
  );
  const none = h("option", { value: "", disabled: true }, gettext("Choose a camera"));
  /** @param {Event} event */
  const onChange = (event) => startCamera({ id: fieldOf(event).value });
  const value = isFilming() ? (prefs.camera ?? "") : "";
  return h("select", { "aria-label": gettext("Camera"), value, onChange }, none, options);
}

export function startButtons() {
  const { race } = room();
  if (!isTaken())
    return button(gettext("Start the camera"), () => startCamera(), { class: "main" });
  if (!race || race.shared)
    return button(gettext("Film from here instead"), () => startCamera({ takesOver: true }));
  return Object.entries(race.players).map(([side, { name }]) =>
    button(gettext("Film {name} from here", { name }), () =>
      startCamera({ takesOver: true, side }),
    ),
  );
}

/** For a table that could be one game or another. */
function gameMenu() {
  /** @param {Event} event */
  const onChange = (event) => ask("name_game", { game: fieldOf(event).value || null });
  const options = [{ name: "", title: gettext("Any game") }, ...book.games];
  return h(
    "select",
    {
      "aria-label": gettext("The game on the table"),
      value: room().solo.only_game ?? "",
      onChange,
    },
    options.map(({ name, title }) => h("option", { value: name }, title)),
  );
}

export function cameraButtons({ canStart = true } = {}) {
  return [
    isFilming() ? button(gettext("Stop the camera"), stopCamera) : canStart && startButtons(),
    (isFilming() || state.cameraTrouble) && cameraMenu(),
    !room().race && (isFilming() || room().solo.photo) && gameMenu(),
    !room().race && [photoButton(), button(gettext("Play without a camera"), enterByHand)],
    room().has_lessons && button(gettext("What I have learned"), () => openLessons()),
    !isPhone && button(gettext("Use my phone"), offerPhone),
  ];
}

export function drawStage() {
  const { solo, race } = room();
  const filmed = isFilming() ? ownTarget() : filmedElsewhere();
  const photo = !isFilming() && !filmed && !race && solo.photo;
  video.hidden = !isFilming();
  const hasStill = !isFilming() && (filmed || photo);
  still.hidden = !hasStill || !state.hasSecret;
  still.alt = video.ariaLabel = gettext("The table as the camera sees it");
  byId("picture").hidden = video.hidden && still.hidden;
  const address = `/_page/picture/solo?photo=${photo}`;
  if (photo && state.hasSecret && !still.src.endsWith(address)) still.src = address;
  const isWithheld = hasStill && !state.hasSecret;
  paint("camera-bar", [
    isWithheld &&
      h(
        "p",
        {},
        gettext("To see the picture here, open the whole link that Kabal printed when it started."),
      ),
    row(cameraButtons({ canStart: !isPhone })), // a phone has that button among its prompts
  ]);

  // An arrow belongs on the picture that it was found in, and on no other.
  const isLoaded = photo && still.complete;
  const seats = filmed ? seatsOf(filmed).filter((seat) => !seat.photo) : isLoaded ? [solo] : [];
  const shown = seats.filter((seat) => !state.offline && (race || showsHint(seat)));
  const ratio = video.hidden
    ? still.naturalWidth / still.naturalHeight
    : video.videoWidth / video.videoHeight;
  const height = 100 / ratio;
  if (ratio) {
    byId("picture").style.setProperty("--ratio", `${ratio}`);
    byId("overlay").setAttribute("viewBox", `0 0 100 ${height}`);
  }
  const shapes = () => [
    race?.shared && h("path", { class: "divider", d: `M50 0V${height}` }),
    shown.map(({ hint }) => hint?.pointing && pointer(hint.pointing, height)),
  ];
  paint("overlay", ratio ? shapes() : null);
}

/** @param {Pointing} pointing
 * @param {number} height */
function pointer({ rings, arrow, card }, height) {
  /** @param {number[]} shares */
  const place = ([x, y]) => [100 * x, height * y];
  const size = 100 * card;
  const shapes = () => [
    rings.map(place).map(([cx, cy]) => h("circle", { cx, cy, r: 0.6 * size })),
    arrow && h("path", { class: "arrow", d: bowed(place(arrow[0]), place(arrow[1]), size) }),
  ];
  return [
    h("g", { class: "edge", "stroke-width": 0.2 * size }, shapes()),
    h("g", { class: "ink", "stroke-width": 0.12 * size }, shapes()),
  ];
}

/** It passes beside the cards of a row, and not along them.
 * @param {number[]} start
 * @param {number[]} end
 * @param {number} size */
function bowed([x, y], [endX, endY], size) {
  const side = endX >= x ? 0.25 : -0.25;
  const [bowX, bowY] = [(x + endX) / 2 - side * (endY - y), (y + endY) / 2 + side * (endX - x)];
  const angle = Math.atan2(endY - bowY, endX - bowX);
  /** @param {number} turn */
  const barb = (turn) =>
    `${endX - 0.45 * size * Math.cos(angle + turn)} ${endY - 0.45 * size * Math.sin(angle + turn)}`;
  return `M${x} ${y}Q${bowX} ${bowY} ${endX} ${endY}M${barb(0.5)}L${endX} ${endY}L${barb(-0.5)}`;
}

export function setUpStage() {
  video.onresize = still.onload = () => state.room && drawStage();
  setInterval(() => {
    const filmed = state.room && !state.offline && !isFilming() && filmedElsewhere();
    if (filmed && state.hasSecret && still.complete && !document.hidden) {
      still.src = `/_page/picture/${filmed}?live=${Date.now()}`;
    }
  }, PREVIEW_INTERVAL);
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    event.preventDefault();
    const file = event.dataTransfer?.files[0];
    if (file && !state.room?.race) sendPhoto(file);
  };
  document.onpaste = ({ clipboardData, target }) => {
    const file = [...(clipboardData?.files ?? [])].find((one) => one.type.startsWith("image/"));
    // A spreadsheet copies its cells as text and as a picture too.
    const isTyping = /** @type {Element} */ (target).matches?.("input, textarea");
    if (!file || state.room?.race || (isTyping && clipboardData?.getData("text"))) return;
    closeDialog();
    location.hash = "play";
    sendPhoto(file);
  };
}
