import { banksAt } from "../../../rules/waits/clock.ts";
import type { GameEvent, Seat } from "../../../rules/contract.ts";
import type { Emitted } from "../../../rules/referee.ts";
import type { Replay } from "../../../rules/replay/file.ts";
import { ReplayPlayer, type PlayedMove } from "../../../rules/replay/player.ts";
import type { FinalOutcome, Phase } from "../../../rules/state.ts";
import { waitSeenBy } from "../../../rules/waits/wait.ts";
import type { SeatInfo, ShownMatch } from "../../view/match.ts";
import { ReplayFrames } from "../../frames/replay-frames.ts";
import type { BrowserGame } from "../match/browser-game.ts";
import { cell } from "../data/cell.ts";

/** A seat's, or those of a spectator, who sees all that the game shows of a finished match. */
export type Eyes = Seat | "spectator";

/** The longest that catching up, or seeking, may keep the page from drawing. */
const SLICE_MS = 12;
const SEEK_SLICE_MS = 50;
/** A tab that was hidden goes on from where it was. */
const MAX_FRAME_MS = 250;
const STEPS_PER_LOOK_AT_CLOCK = 8;

/** A finished match with a play head, as a game's view sees it. */
export class ShownReplay implements ShownMatch {
  readonly id: string;
  readonly commitment: string;
  readonly seeded: boolean;
  readonly live = false;
  readonly canMove = false;
  readonly options: ShownMatch["options"];
  readonly length: number;
  readonly played: PlayedMove[];
  readonly undos: ReturnType<ReplayPlayer["undos"]>;
  seats: (SeatInfo & { level?: string })[] = [];
  seat: Seat | undefined;
  view: ShownMatch["view"];
  world: unknown;
  eyes: Eyes = "spectator";
  playing = false;
  speed = 1;
  /** Where the play head is going, while the match is worked through to there. */
  target: number | undefined;
  /** What stopped the replay, if the rules refused its journal. */
  fault: unknown;

  readonly #player: ReplayPlayer;
  readonly #frames: ReplayFrames;
  readonly #changes = cell(undefined);
  readonly #events = cell<GameEvent>({ type: "" });
  #owedMs = 0;
  #frame = 0;
  #lastFrameAt: number | undefined;
  #slice: ReturnType<typeof setTimeout> | undefined;

  constructor({ rules, smooth }: BrowserGame, replay: Replay) {
    this.#frames = new ReplayFrames(smooth);
    this.id = replay.id;
    this.commitment = replay.commitment;
    this.seeded = replay.header.seed !== undefined;
    this.options = replay.header.options as ShownMatch["options"];
    this.#player = new ReplayPlayer(rules, replay);
    this.length = this.#player.length;
    this.played = this.#player.moves();
    this.undos = this.#player.undos();
    this.#show();
  }

  get position(): number {
    return this.#player.position;
  }

  get phase(): Phase {
    return this.#player.state.phase;
  }

  get awaited(): ShownMatch["awaited"] {
    return waitSeenBy(this.#player.state, this.seat ?? "spectator").awaited;
  }

  get secretWait(): boolean {
    return waitSeenBy(this.#player.state, "public").secret;
  }

  get question(): ShownMatch["question"] {
    return this.view?.question;
  }

  get outcome(): FinalOutcome | undefined {
    return this.#player.state.outcome;
  }

  frame(nowMs = performance.now()): ShownMatch["view"] {
    return this.#frames.frame(nowMs) as ShownMatch["view"];
  }

  steer(): void {}

  msLeft(): undefined {
    return undefined;
  }

  banks(): number[] | undefined {
    const { state } = this.#player;
    return banksAt(state, state.at);
  }

  moves(): never[] {
    return [];
  }

  async move(): Promise<string> {
    return "This is a replay.";
  }

  onChange(listener: () => void): () => void {
    return this.#changes.onChange(listener);
  }

  onEvent(listener: (event: GameEvent) => void): () => void {
    return this.#events.onChange(() => listener(this.#events.get()));
  }

  lookThrough(eyes: Eyes): void {
    this.eyes = eyes;
    this.#guarded(() => this.#show());
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    this.#changes.set(undefined);
  }

  /** From the start again, if it is at the end. */
  play(): void {
    if (this.position === this.length) this.seek(0);
    this.playing = this.length > 0;
    this.#lastFrameAt = undefined;
    this.#requestFrame();
    this.#changes.set(undefined);
  }

  pause(): void {
    this.playing = false;
    this.#changes.set(undefined);
  }

  /** A single step forward comes with its events, as in play. */
  step(by: number): void {
    this.playing = false;
    if (by !== 1 || this.target !== undefined) this.seek((this.target ?? this.position) + by);
    else this.#guarded(() => this.#show(this.#player.step()));
  }

  seek(position: number): void {
    this.target = Math.max(0, Math.min(position, this.length));
    this.#owedMs = 0;
    this.#guarded(() => this.#approach());
    if (this.target !== undefined) this.#changes.set(undefined);
  }

  close(): void {
    this.playing = false;
    clearTimeout(this.#slice);
    cancelAnimationFrame(this.#frame);
  }

  #approach(): void {
    const player = this.#player;
    const target = this.target!;
    const until = performance.now() + SEEK_SLICE_MS;
    while (player.prepared < target && performance.now() < until) {
      player.prepare(STEPS_PER_LOOK_AT_CLOCK);
    }
    clearTimeout(this.#slice);
    if (player.prepared < target) {
      this.#slice = setTimeout(() => this.#guarded(() => this.#approach()));
      return;
    }
    player.seek(target);
    this.target = undefined;
    this.#show();
  }

  #requestFrame(): void {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame((now) => {
      if (!this.playing) return;
      const elapsed = Math.min(now - (this.#lastFrameAt ?? now), MAX_FRAME_MS);
      this.#lastFrameAt = now;
      if (this.target === undefined) this.#guarded(() => this.#advance(elapsed * this.speed));
      this.#requestFrame();
    });
  }

  #advance(ms: number): void {
    const player = this.#player;
    const from = player.position;
    const until = performance.now() + SLICE_MS;
    const emitted: Emitted[] = [];
    this.#owedMs += ms;
    while (this.#owedMs >= player.delayMs) {
      this.#owedMs -= player.delayMs;
      emitted.push(...player.step());
      // A device that cannot keep up plays slower, and builds up no debt.
      if (performance.now() > until) this.#owedMs = 0;
    }
    if (player.position === this.length) this.playing = false;
    if (player.position > from || !this.playing) this.#show(emitted);
  }

  /** Only play brings `emitted`. Without it, the replay has jumped. */
  #show(emitted?: Emitted[]): void {
    const { seats } = this.#player.state;
    this.seats = seats.map(({ player, name, bot, out = "" }) => ({
      player,
      name,
      connected: true,
      bot: bot !== undefined,
      level: bot,
      out,
    }));
    const seesAll = this.eyes === "spectator";
    // Before joining, a latecomer saw only what is public.
    this.seat = this.eyes !== "spectator" && this.eyes in seats ? this.eyes : undefined;
    this.view = this.#player.view(
      this.seat ?? (seesAll ? "spectator" : "public"),
    ) as ShownMatch["view"];
    this.world = seesAll ? this.#player.state.world : undefined;
    this.#frames.hear(this.view, this.#player.state.turns, !emitted, performance.now());
    this.#changes.set(undefined);
    for (const { event, to } of emitted ?? []) {
      if (to === undefined || to === this.seat) this.#events.set(event);
    }
  }

  #guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.close();
      this.fault = error;
      this.target = undefined;
      this.#changes.set(undefined);
    }
  }
}
