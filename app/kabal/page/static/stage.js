// The live picture with its arrow, and the buttons that choose where it comes from.

import { isFilming, sendPhoto, startCamera, stopCamera, target } from "./camera.js";
import { button, byId, h, paint, row, svg } from "./dom.js";
import { offerPhone } from "./phone.js";
import { device, prefer, prefs, showsHint, state } from "./store.js";
import { t } from "./words.js";

const PREVIEW_INTERVAL = 200; // milliseconds
const isPhone = matchMedia("(pointer: coarse)").matches;

/** What another device is filming, if any. */
export function filmedElsewhere() {
  const others = Object.entries(state.room.cameras).filter(([, owner]) => owner !== device);
  return (others.find(([name]) => name === target()) ?? others[0])?.[0];
}

export function photoButton(use = sendPhoto) {
  const input = h("input", {
    type: "file",
    accept: "image/*,.heic",
    class: "unseen",
    "data-key": "photo",
    onchange: ({ target: field }) => {
      if (field.files[0]) use(field.files[0]);
      field.value = "";
    },
  });
  return h("label", { class: "button" }, t(isPhone ? "take_photo" : "choose_photo"), input);
}

export function cameraButtons() {
  const cameras = state.cameras ?? [];
  const options = cameras.map(([id, label], n) =>
    h("option", { value: id, selected: id === prefs.camera }, label || `${t("camera")} ${n + 1}`));
  const onchange = (event) => startCamera(event.target.value);
  const stop = () => {
    stopCamera();
    prefer({ camera: null });
  };
  return [
    isFilming()
      ? button(t("stop_camera"), stop)
      : button(t("start_camera"), () => startCamera(), { class: filmedElsewhere() ? null : "main" }),
    isFilming() && cameras.length > 1 && h("select", { "aria-label": t("camera"), onchange }, options),
    !state.room.race && photoButton(),
    location.protocol === "http:" && button(t("use_phone"), offerPhone),
  ];
}

export function drawStage() {
  const { room } = state;
  const [video, still] = [byId("video"), byId("still")];
  const hasStill = !isFilming() && Boolean(filmedElsewhere() || (room.solo.has_picture && !room.race));
  video.hidden = !isFilming();
  still.hidden = !hasStill;
  still.alt = video.ariaLabel = t("picture");
  byId("picture").hidden = video.hidden && still.hidden;
  const photo = `/_page/picture/solo?photo=${state.photo}`;
  if (hasStill && !filmedElsewhere() && !still.src.endsWith(photo)) still.src = photo;
  const about = [isFilming(), state.cameras, prefs.camera, filmedElsewhere(), Boolean(room.race)];
  paint(byId("camera-bar"), about, () => row(cameraButtons()));
  drawOverlay(video.hidden ? still.naturalWidth / still.naturalHeight : video.videoWidth / video.videoHeight);
}

function drawOverlay(ratio) {
  if (!ratio) return;
  const { solo, race } = state.room;
  const filmed = isFilming() ? target() : filmedElsewhere();
  const racers = Object.entries(race?.players ?? {}).filter(([side]) => [side, "both"].includes(filmed));
  const seats = race ? racers.map(([, player]) => player.seat) : [solo].filter(showsHint);
  const pointings = seats.map((seat) => seat.hint?.pointing).filter(Boolean);
  const height = 100 / ratio;
  byId("picture").style.setProperty("--ratio", ratio);
  byId("overlay").setAttribute("viewBox", `0 0 100 ${height}`);
  paint(byId("overlay"), [pointings, height, race?.shared], () => [
    race?.shared && svg("path", { class: "divider", d: `M50 0V${height}` }),
    pointings.map((pointing) => pointer(pointing, height)),
  ]);
}

function pointer({ rings, arrow, card }, height) {
  const place = ([x, y]) => [100 * x, height * y];
  const size = 100 * card;
  const shapes = () => [
    rings.map(place).map(([cx, cy]) => svg("circle", { cx, cy, r: 0.6 * size })),
    arrow && svg("path", { class: "arrow", d: bowed(...arrow.map(place), size) }),
  ];
  return [
    svg("g", { class: "edge", "stroke-width": 0.2 * size }, shapes()),
    svg("g", { class: "ink", "stroke-width": 0.12 * size }, shapes()),
  ];
}

/** It passes beside the cards of a row, and not along them. */
function bowed([x, y], [endX, endY], size) {
  const side = endX >= x ? 0.25 : -0.25;
  const [bowX, bowY] = [(x + endX) / 2 - side * (endY - y), (y + endY) / 2 + side * (endX - x)];
  const angle = Math.atan2(endY - bowY, endX - bowX);
  const barb = (turn) => `${endX - 0.45 * size * Math.cos(angle + turn)} ${endY - 0.45 * size * Math.sin(angle + turn)}`;
  return `M${x} ${y}Q${bowX} ${bowY} ${endX} ${endY}M${barb(0.5)}L${endX} ${endY}L${barb(-0.5)}`;
}

export function setUpStage(redraw) {
  const still = byId("still");
  byId("video").onresize = still.onload = redraw;
  setInterval(() => {
    const filmed = state.room && state.connected && !isFilming() && filmedElsewhere();
    if (filmed && still.complete && !document.hidden) still.src = `/_page/picture/${filmed}?at=${Date.now()}`;
  }, PREVIEW_INTERVAL);
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    event.preventDefault();
    if (event.dataTransfer.files[0] && !state.room.race) sendPhoto(event.dataTransfer.files[0]);
  };
}
