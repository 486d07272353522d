// Talks to Kabal: requests go by POST, and its view of the table comes back as a stream of events.

import { toast } from "./dom.js";
import { device, update } from "./store.js";
import { book, t } from "./words.js";

const SILENCE = 7000; // milliseconds, of which the server lets 2000 pass at most
const RETRY = 1500;

export async function post(path, body) {
  const response = await fetch(`/_page/${path}?language=${book.code}`, {
    method: "POST",
    headers: { "x-kabal": device },
    body,
  }).catch(() => {
    throw new Error(t("lost"));
  });
  const answer = await response.json().catch(() => ({ error: t("refused") }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** Gives null, after saying why, if the request fails. */
export const attempt = (path, body) =>
  post(path, body).catch((error) => {
    toast(error.message);
    return null;
  });

export const ask = (name, data = {}) => attempt(`ask/${name}`, JSON.stringify(data));

let events;
let timer;

export function listen() {
  events?.close();
  events = new EventSource(`/_page/events?language=${book.code}`);
  const retryIn = (milliseconds) => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      update({ connected: false });
      listen();
    }, milliseconds);
  };
  retryIn(SILENCE);
  events.addEventListener("beat", () => retryIn(SILENCE));
  events.onmessage = (event) => {
    retryIn(SILENCE);
    update({ room: JSON.parse(event.data), connected: true });
  };
  events.onerror = () => {
    events.close();
    update({ connected: false });
    retryIn(RETRY);
  };
}
