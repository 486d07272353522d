// A game's drawing, on which a tap makes a move or puts a card right.

import { board } from "./board.js";
import { isWatched } from "../transport/camera.js";
import { UNKNOWN } from "./cards.js";
import { askAbout } from "./coach.js";
import { correctCard, correctCount, liftedCard, putDown, question } from "./corrections.js";
import { button, toast } from "./dom.js";
import { ask } from "../transport/server.js";
import { state, update } from "../store.js";
import { capital, cardName, gettext } from "../words.js";

/** A table that was read from a picture is more often corrected than played on.
 * @param {Seat} seat */
export function tapping(seat) {
  if (seat.faults) return "correct";
  const chosen = state.tapping ?? (seat.photo ? "correct" : "move");
  return chosen === "move" && isWatched() ? "correct" : chosen;
}

/** @param {Seat} seat
 * @param {string[]} moves */
export function play(seat, moves) {
  state.picked = null;
  return ask("play", { at: seat.at, moves });
}

/** @param {Seat} seat */
const pickedKey = (seat) => (state.picked?.at === seat.at ? state.picked.key : undefined);

/** The moves that start with a tap on `key`, each with the keys that are left to tap.
 * @param {Seat} seat
 * @param {string | null | undefined} key */
function movesFrom(seat, key) {
  // Of a pair either card may come first. No card's key is a pile's, so a transfer cannot reverse.
  const own = (seat.moves ?? []).filter(({ taps }) => key && taps.includes(key));
  return own.map(({ move, taps }) => ({ move, rest: taps.filter((one) => one !== key) }));
}

/** @param {Seat} seat
 * @param {Spot & { name?: string }} spot
 * @param {Pile} pile */
function tapToMove(seat, spot, pile) {
  const picked = pickedKey(seat);
  const ended = movesFrom(seat, picked).find(
    ({ rest }) => rest[0] === spot.key || rest[0] === pile.key,
  );
  if (ended) return play(seat, [ended.move]);
  if (picked && picked === spot.key) return update({ picked: null });
  const started = spot.name || pile.kind === "stock" ? movesFrom(seat, spot.key) : [];
  // A card that can only go onto the waste needs no second tap.
  const whole = started.find(({ rest }) => !rest.length || rest[0] === "W");
  if (whole) return play(seat, [whole.move]);
  if (spot.key && started.length) {
    return update({ picked: { at: seat.at, key: spot.key }, toast: null });
  }
  if (seat.awaits_name) return toast(gettext("Tap the “?” and choose the card that shows."));
  if (spot.key === "stock" && !pile.down && !seat.board?.can_recycle)
    return toast(gettext("The stock is used up. Make a move on the table."));
  if (spot.key === "stock")
    return toast(
      gettext("The rules do not let you take from the stock now. Make a move on the table."),
    );
  if (picked) return toast(gettext("It cannot go there. Tap one of the marked places."));
  toast(
    spot.name
      ? capital(
          gettext("{card} cannot be played now. Tap another card.", { card: cardName(spot.name) }),
        )
      : gettext("Tap a card, and then where it goes."),
  );
}

/** @param {string} name of the seat
 * @param {Seat} seat
 * @param {{ showsMove: boolean, isOwn?: boolean }} options another's table takes no tap */
export function table(name, seat, { showsMove, isOwn = true }) {
  const lifted = liftedCard(name, seat);
  const isMoving = name === "solo" && seat.result !== "won" && tapping(seat) === "move";
  const isAsking = name === "solo" && tapping(seat) === "ask";
  const picked = isMoving ? pickedKey(seat) : undefined;
  const hinted = (showsMove && !picked && !lifted && seat.hint?.taps) || [];
  /** @param {string} place */
  const count = (place) => correctCount(name, seat, place);
  /** @type {import("./board.js").Options["tap"]} */
  const tap = (spot, pile) => {
    const { place } = spot;
    if (lifted)
      return pile.place && place !== "stock" ? () => putDown(name, seat, pile) : undefined;
    if (isMoving && spot.name !== UNKNOWN) {
      return spot.key ? () => tapToMove(seat, spot, pile) : undefined;
    }
    if (isAsking && spot.name !== UNKNOWN) {
      const { key, name } = spot;
      return key && (name || key === "stock") ? () => askAbout(seat, key, name) : undefined;
    }
    if (!place) return undefined;
    return () => (place === "stock" ? count(place) : correctCard(name, seat, spot, pile));
  };
  const options = {
    moving: hinted.slice(0, 1),
    targets: picked ? movesFrom(seat, picked).flatMap(({ rest }) => rest) : hinted.slice(1),
    doubted: seat.doubts.map((doubt) => doubt.cards[0]),
    faulty: seat.faults?.flatMap((fault) => fault.cards),
    picked: lifted?.key ?? picked,
    ...(isOwn && { tap, count }),
  };
  return [isOwn && question(name, seat), seat.board && board(seat.board, options)];
}

/** @param {string} name of the seat
 * @param {Seat} seat */
export const undoButton = (name, seat) =>
  button(gettext("Undo"), () => ask("undo", { seat: name, at: seat.at }), { off: !seat.can_undo });

/** Goes back to the game, from a draft or from a photo of something else.
 * @param {string} name of the seat
 * @param {Seat} seat */
export function putAwayButton(name, seat) {
  const putAway = () => ask("put_away", { seat: name });
  if (seat.photo && seat.has_lost_sight) return button(gettext("Put the photo away"), putAway);
  return seat.faults && seat.can_undo && button(gettext("Drop my corrections"), putAway);
}
