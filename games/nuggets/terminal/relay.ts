import type { Seat } from "roomwright";
import type { LiveMatch } from "roomwright/client";
import { Chart } from "../rules/chart.ts";
import { NOWHERE } from "../rules/grid.ts";
import type { Own, Pickup, rules } from "../rules/rules.ts";
import { letterOf } from "../rules/world.ts";
import { Pace } from "./pace.ts";
import { displayOf, QUIT, scoreboardOf, type Key } from "./protocol.ts";
import { WINDOW_MS } from "./send-budget.ts";

type Match = LiveMatch<typeof rules>;

/** The way to one classic client. */
interface Line {
  /** False if the message did not fit the budget. */
  send(message: string | Buffer, deferrable?: boolean): boolean;
  /** The client has been told to quit. */
  ended(): void;
}

// Below the room's own limits, so that a key held down never gets its player disconnected.
const KEYS_PER_SECOND = 100;
const KEY_BURST = 200;
/** As many as a `LiveMatch` takes. */
const MAX_UNANSWERED_KEYS = 64;
const MAX_QUEUED_KEYS = 512;

/** One classic client's ordinary connection to the room. It can tell no more than any client knows. */
export class Relay {
  readonly spectating: boolean;
  readonly #line: Line;
  readonly #pace = new Pace(KEYS_PER_SECOND, KEY_BURST);
  readonly #keys: Key[] = [];
  #match: Match | undefined;
  #chart: Chart | undefined;
  #seat: Seat | undefined;
  #unanswered = 0;
  #ended = false;
  #keyTimer: NodeJS.Timeout | undefined;
  #displayTimer: NodeJS.Timeout | undefined;
  // What the client has been told.
  #purse = 0;
  #unclaimed = 0;
  #shown = "";
  /** Whether a `DISPLAY` has gone out that the next answered key can count as its own. */
  #displayed = false;

  constructor(spectating: boolean, line: Line) {
    this.spectating = spectating;
    this.#line = line;
  }

  get ended(): boolean {
    return this.#ended;
  }

  /** Greets the client as soon as the state is there, and then passes on the keys that waited. */
  attach(match: Match): void {
    if (this.#ended) return match.leave();
    this.#match = match;
    this.#seat = match.seat;
    match.onChange(() => this.#update());
    match.onEvent((pickup) => this.#hear(pickup));
    this.#update();
  }

  /** All that a client is told on joining. One that asks again has lost some of it. */
  greet(): void {
    if (!this.#chart) return;
    if (this.#seat !== undefined) this.#line.send(`OK ${letterOf(this.#seat)}`);
    this.#line.send(`GRID ${this.#chart.rows} ${this.#chart.cols}`);
    this.#line.send(`GOLD 0 ${this.#purse} ${this.#unclaimed}`);
    this.#display();
  }

  press(key: Key): void {
    if (this.spectating) {
      if (key.toUpperCase() === "Q") this.end(QUIT.watched);
      else this.#line.send("ERROR a spectator can only quit", true);
    } else if (this.#keys.length >= MAX_QUEUED_KEYS) {
      this.#line.send("ERROR too many keys", true);
    } else {
      this.#keys.push(key);
      this.#passKeys();
    }
  }

  /** Without a farewell the client is told nothing, and may carry on with a restarted server. */
  end(farewell?: string): void {
    if (this.#ended) return;
    this.#ended = true;
    clearTimeout(this.#keyTimer);
    clearTimeout(this.#displayTimer);
    this.#match?.leave();
    if (farewell === undefined) return;
    this.#line.send(farewell);
    this.#line.ended();
  }

  get #own(): Own | undefined {
    return this.#match?.view?.own;
  }

  #update(): void {
    const { link, view, seats, phase } = this.#match!;
    if (link === "replaced" && this.spectating) this.end(QUIT.replaced);
    if (link !== "online" && link !== "reconnecting") this.end(QUIT.failed);
    if (this.#ended || !(this.#chart ?? this.#begin())) return;
    const { shared } = view!;
    // The events of a patch follow it, and each `GOLD` must go before the `DISPLAY`.
    if (shared.unclaimed !== this.#unclaimed) return;
    if (this.#seat !== undefined && seats[this.#seat].out) return this.end(QUIT.played);
    if (this.#sight() !== this.#shown) this.#display();
    if (phase === "over")
      this.end(
        `QUIT ${scoreboardOf(
          shared.purses,
          seats.map(({ name }) => name),
        )}`,
      );
  }

  /** False until the first state has arrived. */
  #begin(): boolean {
    if (!this.#own) return false;
    const { shared } = this.#match!.view!;
    this.#chart = new Chart(shared);
    this.#purse = this.#seat === undefined ? 0 : shared.purses[this.#seat];
    this.#unclaimed = shared.unclaimed;
    this.greet();
    this.#passKeys();
    return true;
  }

  #hear({ seat, nuggets, unclaimed }: Pickup): void {
    // The first state may already include it.
    if (this.#ended || unclaimed >= this.#unclaimed) return;
    const collected = seat === this.#seat ? nuggets : 0;
    this.#purse += collected;
    this.#unclaimed = unclaimed;
    this.#line.send(`GOLD ${collected} ${this.#purse} ${unclaimed}`);
    // Some clients redraw their status line only with a `DISPLAY`.
    this.#shown = "";
    this.#update();
  }

  /** Equal for equal displays, and far cheaper to make than one. */
  #sight(): string {
    const { seen, gold, places } = this.#own!;
    const players = [...places].map((cell, seat) => (cell === NOWHERE ? "" : `${seat}@${cell} `));
    return `${seen.length} ${gold.join()} ${players.join("")}`;
  }

  #display(): void {
    this.#shown = this.#sight();
    this.#displayed = this.#unanswered > 0;
    if (this.#displayTimer || this.#ended) return;
    const { seen, gold, places } = this.#own!;
    this.#chart!.update(seen);
    if (this.#line.send(displayOf(this.#chart!, gold, places, this.#seat), true)) return;
    // Over the budget, the newest picture goes in the next window and those between are skipped.
    this.#displayTimer = setTimeout(() => {
      this.#displayTimer = undefined;
      this.#display();
    }, WINDOW_MS);
  }

  #passKeys(): void {
    if (!this.#chart || this.#ended) return;
    while (this.#keys.length > 0 && this.#unanswered < MAX_UNANSWERED_KEYS) {
      if (!this.#pace.take()) {
        clearTimeout(this.#keyTimer);
        this.#keyTimer = setTimeout(() => this.#passKeys(), 1000 / KEYS_PER_SECOND);
        return;
      }
      void this.#pass(this.#keys.shift()!);
    }
  }

  async #pass(key: Key): Promise<void> {
    this.#unanswered++;
    const refusal = await this.#match!.move({ key });
    if (this.#ended) return;
    if (refusal !== undefined) this.#line.send("ERROR that key did not count", true);
    // Every key gets a `DISPLAY`, even one that leads into a wall.
    else if (!this.#displayed) this.#display();
    this.#displayed = false;
    this.#unanswered--;
    this.#passKeys();
  }
}
