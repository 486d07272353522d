// Sends small peeks all the time, and a whole frame when Kabal wants one. One is under way at most.

import { byId } from "./dom.js";
import { ask, attempt, post } from "./server.js";
import { device, prefer, prefs, state, update } from "./store.js";

const PEEK_WIDTH = 480;
const PEEK_INTERVAL = 55; // milliseconds
const RETRY = 1000;
const TROUBLES = {
  NotAllowedError: "camera_refused",
  SecurityError: "camera_refused",
  NotReadableError: "camera_busy",
  AbortError: "camera_busy",
};

const canvases = { peek: document.createElement("canvas"), frame: document.createElement("canvas") };
let stream = null;
let wakeLock = null;

export const isFilming = () => stream !== null;

/** Which game this device's camera is pointed at. */
export function target() {
  const race = state.room?.race;
  return race ? (race.shared ? "both" : (prefs.side ?? "left")) : "solo";
}

export async function startCamera(id = prefs.camera) {
  stopCamera();
  const which = id && id !== "any" ? { deviceId: { ideal: id } } : { facingMode: "environment" };
  const video = { width: { ideal: 1920 }, height: { ideal: 1080 }, ...which };
  let mine;
  try {
    mine = await navigator.mediaDevices.getUserMedia({ video });
  } catch (error) {
    return update({ cameraTrouble: TROUBLES[error.name] ?? "camera_missing" });
  }
  stopCamera();
  const [track] = mine.getVideoTracks();
  track.onended = () => {
    stopCamera();
    update({ cameraTrouble: "camera_gone" });
  };
  stream = byId("video").srcObject = mine;
  byId("video").play().catch(() => {});
  const devices = await navigator.mediaDevices.enumerateDevices();
  const cameras = devices.filter((one) => one.kind === "videoinput");
  update({ cameraTrouble: null, cameras: cameras.map((one) => [one.deviceId, one.label]) });
  prefer({ camera: track.getSettings().deviceId ?? "any" });
  keepAwake();
  film(mine);
}

export function stopCamera() {
  stream?.getTracks().forEach((track) => track.stop());
  stream = byId("video").srcObject = null;
  wakeLock?.release();
  update({});
}

async function keepAwake() {
  if (stream && !document.hidden) {
    wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
  }
}

document.addEventListener("visibilitychange", keepAwake);

function grabbed(kind) {
  const video = byId("video");
  const canvas = canvases[kind];
  const longest = Math.max(video.videoWidth, video.videoHeight);
  const scale = kind === "peek" ? Math.min(1, PEEK_WIDTH / longest) : 1;
  const [width, height] = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * scale));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d", { alpha: false });
  context.imageSmoothingQuality = "medium";
  context.drawImage(video, 0, 0, width, height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.9));
}

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

async function film(mine) {
  let claimed = null;
  let wanted = false;
  let spare = null;
  while (stream === mine) {
    const start = performance.now();
    try {
      if (!state.connected || !byId("video").videoWidth) throw new Error("not yet");
      if (claimed !== target()) await ask("film", { target: (claimed = target()), device });
      const kind = wanted ? "frame" : "peek";
      const answering = post(`film/${claimed}/${kind}`, await (spare ?? grabbed(kind)));
      // Two frames must agree on a move, so the second is packed while the first is read.
      const next = wanted ? grabbed("frame") : null;
      const answer = await answering;
      wanted = answer.wanted;
      spare = wanted ? next : null;
      const owner = state.room.cameras[claimed];
      if (answer.dropped && owner && owner !== device) {
        stopCamera(); // another device has taken over
        prefer({ camera: null });
      }
      if (!wanted) await pause(start + PEEK_INTERVAL - performance.now());
    } catch {
      [wanted, spare] = [false, null];
      await pause(byId("video").videoWidth ? RETRY : PEEK_INTERVAL);
    }
  }
}

export async function sendPhoto(file) {
  stopCamera();
  prefer({ camera: null });
  update({ reading: true });
  const answer = await attempt("photo/table", file);
  update({ reading: false, photo: answer ? Date.now() : state.photo });
}
