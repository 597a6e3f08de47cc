import type { EventOf, FixedOf, MoveOf, OptionsOf, OwnOf, Rules } from "../../rules/contract.ts";
import type { InputOf, Seat, SharedOf, View } from "../../rules/contract.ts";
import type { Action, Question } from "../../rules/flow/question.ts";
import type { FinalOutcome, Phase } from "../../rules/state.ts";
import type { Takeback } from "../../rules/undo/undo.ts";
import type { StepListener } from "./steps.ts";

export interface SeatInfo {
  player: string;
  name: string;
  connected: boolean;
  bot: boolean;
  /** Why the seat is out, or empty. */
  out: string;
}

export type ShownView<R extends Rules> = View<SharedOf<R>, OwnOf<R> | undefined, FixedOf<R>>;

/** A match as a game's view sees it, live or replayed. It is all that a view needs to know. */
export interface ShownMatch<R extends Rules = Rules> {
  readonly id: string;
  /** False in a replay, which takes no moves and may jump to any moment, backwards too. */
  readonly live: boolean;
  readonly phase: Phase;
  /** The SHA-256 of the server's secret, in hex, known from before the start. */
  readonly commitment: string;
  /** The creator chose the seed, and may know every draw whatever the commitment. */
  readonly seeded: boolean;
  /** The game's public options. */
  readonly options: Partial<OptionsOf<R>>;
  readonly seats: readonly SeatInfo[];
  /** The seat through whose eyes the match is seen; undefined for a spectator. */
  readonly seat: Seat | undefined;
  /** Plain data, new after each change. Undefined until the match has started. */
  readonly view: ShownView<R> | undefined;
  /** The whole world, in a replay that is not seen through one seat's eyes. Do not change it. */
  readonly world?: ReturnType<R["setup"]>;
  /**
   * The view to draw now: the seat's own inputs or moves applied at once by the rules' `predict`,
   * corrections eased out, and the game's other `smooth` numbers between their patches. `nowMs` is
   * the time that `requestAnimationFrame` gives. Undefined until the match has started.
   */
  frame(nowMs?: number): ShownView<R> | undefined;
  /**
   * Says what the player of a real-time game wants from now on. One input a tick is then sent
   * whenever the seat can move, until this is called with undefined. `amend` has the last word on
   * each input as it leaves, for what adds up, such as the movement of a mouse.
   */
  steer(
    input: Partial<InputOf<R>> | undefined,
    amend?: (input: InputOf<R>, sending: Sending<ShownView<R>>) => InputOf<R>,
  ): void;
  /** In a secret wait: this seat alone, or nobody. */
  readonly awaited: readonly Seat[] | "anyone";
  readonly secretWait?: boolean;
  /** In a live match: the number of the wait. It tells a question from the same one asked again. */
  readonly wait?: number;
  /** Whether this client is awaited and has something to do, or may send inputs. */
  readonly canMove: boolean;
  readonly outcome: FinalOutcome | undefined;
  /** What is left of the wait or of the countdown; undefined if neither has an end. */
  msLeft(): number | undefined;
  /** The milliseconds in each seat's time bank; undefined if the match has no clock. */
  banks?(): number[] | undefined;
  /** The legal moves: out of turn, only `anytime` ones and actions. */
  moves(): MoveOf<R>[];
  /** Resolves to undefined once the move counts and shows in `view`, or to its refusal. */
  move(move: MoveOf<R>): Promise<string | undefined>;
  /** In a flow: what this client is being asked. Answer it with `move({ answer })`. */
  readonly question?: Question;
  /** In a flow's turn: the actions that are open to this client. Take one with `move({ action, answer })`. */
  readonly actions: readonly Action[];
  /** In a live match: whether this seat can undo, and who is asking to. The page has buttons for both. */
  readonly takeback?: Takeback;
  /** Takes back this seat's last move, or asks to. With `agree`, it answers another seat's asking. */
  undo?(agree?: boolean): Promise<string | undefined>;
  /** False while `onStep` has steps to play. */
  readonly caughtUp: boolean;
  /** Each returns the function that stops listening. */
  onChange(listener: () => void): () => void;
  onEvent(listener: (event: EventOf<R>) => void): () => void;
  /**
   * Hears each view that the rules noted with `match.show`, and then the last, in order. If it
   * returns a promise, the next step, a new question and the result wait for it. `view` does not.
   */
  onStep(listener: StepListener<ShownView<R>>): () => void;
  /** @internal Plays the steps that came just before anyone listened. */
  playMissedSteps?(): void;
  /** For a live real-time match, while it is connected. A new connection has a new stream. */
  readonly inputs?: InputStream;
  /** For a live match whose host this client is. */
  readonly hosting?: Hosting;
}

export interface InputStream {
  /** The number of the last input that `view` includes. */
  readonly confirmed: number;
  readonly roundTripMs: number;
}

/** An input that is about to leave. */
export interface Sending<Shown> {
  /** Its number, which `inputs.confirmed` reaches once `view` includes it. */
  serial: number;
  /** How much older than `view` the picture was. The server is told this, rounded. */
  ticksBehind: number;
  /** The view with all earlier inputs predicted, and nothing smoothed. Do not change it. */
  view: Shown;
}

/** Each resolves to undefined, or to a refusal. */
export interface Hosting {
  start(): Promise<string | undefined>;
  addBot(level?: "easy" | "medium" | "hard"): Promise<string | undefined>;
  /** In the lobby or, for a host without a seat, at any time. The player cannot come back. */
  removeSeat(seat: Seat): Promise<string | undefined>;
  /** From a host without a seat, this ends the match and takes everyone to a new lobby. */
  rematch(): Promise<string | undefined>;
}

/** What the page around a view offers it. */
export interface Page {
  /** The link that invites others, and whether another device could follow it. */
  invitation: { url: string; reachable: boolean };
  /** Says something to a screen reader. */
  announce(text: string): void;
  /** Shows a short message to everyone who uses the page, such as a refusal. */
  toast(text: string): void;
  /** Asks before a step that cannot be undone. Resolves to whether the player pressed `action`. */
  confirm(question: string, action: string): Promise<boolean>;
}

export interface Mounted {
  destroy(): void;
}

/** The default export of a game's browser module. */
export interface GameView<R extends Rules = Rules> {
  /**
   * Draws the match inside `element`, whose size the page decides. The page mounts the view anew
   * after a lost WebGL context, and when a replay changes eyes.
   */
  mount(element: HTMLElement, match: ShownMatch<R>, page: Page): Mounted | Promise<Mounted>;
  /**
   * Fetches what `mount` would otherwise wait for, such as a renderer. The page calls it in the
   * lobby, and a match with a short clock waits for it.
   */
  preload?(): Promise<unknown> | undefined;
  /** Whether to mount it before the start too, in place of the stock lobby. */
  drawsLobby?(match: ShownMatch<R>): boolean;
  /** Whether it takes the whole window, with seats and chat in a drawer. */
  fillsWindow?(match: ShownMatch<R>): boolean;
  /**
   * Shows options that the host is editing, such as a pasted map. Throws what is wrong with them,
   * and may return warnings.
   */
  preview?(element: HTMLElement, options: Partial<OptionsOf<R>>): string[] | void;
  /** A CSS colour for the page's list of seats, where the game has colours of its own. */
  seatColor?(match: ShownMatch<R>, seat: Seat): string | undefined;
  /** Words for players, by the `reason` of an outcome. Any other reason shows as it is stored. */
  reasons?: Record<string, string>;
  /** It draws the secrets in `match.world`, so the page calls such a replay everyone's view. */
  showsWorld?: boolean;
  /** A move in a few characters. With this, a replay lists its moves. */
  notation?(move: MoveOf<R>): string;
  /** Draws what the page's check of a finished match dealt again, given each world in turn. */
  evidence?(element: HTMLElement, worlds: Iterable<ReturnType<R["setup"]>>): void;
}
