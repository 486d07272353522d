// What the server sends, as `views.py` and `boards.py` make it.

type Content = import("preact").ComponentChildren;
type RuleValue = number | boolean | null;
type HouseRules = Record<string, RuleValue>;

interface Book {
  code: string;
  languages: Record<string, string>;
  /** Other codes that a voice may give for the language. */
  aliases: string[];
  cards: { ranks: string[]; suits: string[]; indices: string[] };
  results: Record<string, string>;
  /** Each translation's forms, by its English text. A context goes before that, with U+0004. */
  translations: Record<string, string[] | undefined>;
  /** Which form goes with each count below 200. */
  plural_forms: number[];
  games: Game[];
}

interface Game {
  name: string;
  title: string;
  decks: number;
  can_race: boolean;
  /** How many cards lie face up in a fresh deal. */
  shown: number;
  /** A rule with no choices is a switch. */
  rules: { name: string; label: string; choices: RuleValue[] | null }[];
  presets: { name: string; label: string; text: string; rules: HouseRules }[];
  example: Board;
  typed: string;
}

interface Board {
  piles: Pile[];
  pass: string | null;
  can_recycle: boolean;
}

/** `key` is what a move calls it, and `place` what a correction calls it. */
interface Spot {
  key: string | null;
  place: string | null;
}

interface Pile extends Spot {
  kind: "stock" | "waste" | "cell" | "foundation" | "column" | "row";
  number: number;
  x: number;
  y: number;
  down: number;
  cards: (Spot & { name: string })[];
}

interface Move {
  move: string;
  text: string;
  /** The keys of the card and of where it goes, or of the cards that are removed. */
  taps: string[];
}

interface Note {
  kind: string;
  text: string;
  cards: string[];
}

interface Verdict {
  verdict: string;
  text: string;
  proved: boolean;
}

interface Line extends Verdict {
  steps: { text: string; taps: string[]; board: Board }[];
}

/** In shares of the picture. */
interface Pointing {
  rings: number[][];
  arrow: number[][] | null;
  card: number;
}

interface Hint {
  /** Empty where the one move is its own point. */
  aim: string;
  /** The next step, and why. */
  action: string;
  reason: string;
  notes: string;
  /** Every step to the aim, and how many are done. */
  steps: string[];
  step: number;
  /** The player is in the middle of the step, such as a run of turns. */
  is_half_made: boolean;
  can_play_on: boolean;
  runners_up: { text: string; chance_text: string | null }[];
  /** What is left of the next step. */
  moves: string[];
  taps: string[];
  chance: number | null;
  chance_text: string;
  proved: boolean;
  pointing: Pointing | null;
}

/** To a tap that asks about a card. */
interface Answers {
  is_stale?: boolean;
  answers: { move: string | null; text: string; is_good: boolean }[];
  refusals: string[];
}

interface Spread {
  order: string[];
  gathering: string;
  number: number | null;
  game: string | null;
  /** A numbered deal's game, with the rules by which it comes out. */
  title: string | null;
  /** How hard a numbered deal is. */
  rating: string | null;
  games: (Verdict & { game: string; title: string; advice: string; dealing: string })[];
}

interface Seat {
  /** The game and its step. Whatever is done to this view names them. */
  at: string;
  id: string;
  problems: Note[];
  doubts: Note[];
  news: (Note & { key: string })[];
  spread: Spread | null;
  /** Tells one photo from the next, and is null if the last picture was no photo. */
  photo: string | null;
  /** The one game that pictures are taken as, if the player has named one. */
  only_game: string | null;
  has_lost_sight: boolean;
  board?: Board;
  /** The rules that the drawn table breaks, if it is a draft and not the game. */
  faults?: Note[];
  number?: number | null;
  game?: string;
  title?: string;
  result?: string;
  can_undo?: boolean;
  assumed?: string[];
  moves?: Move[];
  awaits_name?: boolean;
  hint?: Hint;
  verdict?: Verdict;
  warning?: string;
  take_back?: string;
  failure?: string;
  is_thinking?: boolean;
  course?: number[];
}

interface Racer {
  name: string;
  count: number;
  wants_hints: boolean;
  /** The tab that last filmed this player, where they have a device each. */
  device: string | null;
  gave_up: boolean;
  has_dealt_again: boolean;
  stuck: boolean;
  is_half_played: boolean;
  /** That lies where the race's own should. */
  other_game: string | null;
  seat: Seat;
}

interface Race {
  players: Record<string, Racer>;
  game: string;
  title: string;
  cards: number;
  shared: boolean;
  minutes: number | null;
  is_ready: boolean;
  /** In seconds by the server's clock. */
  start: number | null;
  is_counting_down: boolean;
  /** How many seconds it lasted, once it is over. */
  time: number | null;
  winners: string[];
}

interface Room {
  ready: number;
  compiling: boolean;
  /** The tab that films each target, or null if its camera has dropped out. */
  cameras: Record<string, string | null>;
  awaits_phone: boolean;
  has_lessons: boolean;
  rules: Record<string, HouseRules>;
  chosen: string[];
  spoilers: boolean;
  style: string;
  solo: Seat;
  race: Race | null;
}

interface PastGame {
  id: string;
  error?: string;
  started: string;
  title: string;
  result: string;
  moves: number;
  /** Of its deal. */
  number: number | null;
  time: string | null;
}

interface Total {
  title: string;
  /** Each figure by its label. */
  rows: Record<string, string>;
}

interface PastGames {
  games: PastGame[];
  totals: Total[];
  counting: string;
}

interface Finding {
  kind: "mistake" | "bad_luck" | "good_luck" | "fall" | "losing_move";
  number: number;
  before: number;
  after: number;
  title: string;
  change: string;
  text: string;
  better_text: string;
  board: Board;
  /** The taps of a mistake, and of the better move. */
  move: string[];
  better: string[];
  /** The cards that a stroke of luck showed. */
  cards: string[];
}

interface Review {
  summary: string;
  cause: string;
  move_count: number;
  /** The chance after so many moves. */
  chances: [number, number][];
  findings: Finding[];
}
