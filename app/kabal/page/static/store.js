// What this page knows: the server's last view, and this device's own choices.

const KEY = "kabal";
const FORMAT = 1;

function stored() {
  try {
    const found = JSON.parse(localStorage.getItem(KEY));
    return found?.format === FORMAT ? found : {};
  } catch {
    return {};
  }
}

export const device = Math.random().toString(36).slice(2);
export const prefs = { format: FORMAT, hints: "always", speech: true, camera: null, ...stored() };
export const state = { room: null, connected: true, askedAt: null, cameraTrouble: null };

let render = () => {};

export const whenChanged = (redraw) => (render = redraw);

export function update(changes) {
  Object.assign(state, changes);
  render();
}

export function prefer(changes) {
  Object.assign(prefs, changes);
  try {
    localStorage.setItem(KEY, JSON.stringify(prefs));
  } catch {
    // With storage turned off, choices last until the page is closed.
  }
  render();
}

export const tab = () => location.hash.slice(1) || (state.room?.race ? "race" : "play");

export const showsHint = (seat) => prefs.hints === "always" || state.askedAt === seat.turn;
