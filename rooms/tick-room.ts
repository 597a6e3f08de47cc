import type { InputAPI } from "@colyseus/core";
import { z } from "zod";
import { botTask, think } from "../rules/bot.ts";
import { TICKS_PER_SECOND } from "../rules/contract.ts";
import type { Inputs, Lagged, Seat, TickRules } from "../rules/contract.ts";
import { MatchRoom } from "./match-room.ts";
import type { Socket } from "./socket.ts";

const TICK_MS = 1000 / TICKS_PER_SECOND;
const DEFAULT_PATCHES_PER_SECOND = 15;
const COUNTDOWN_MS = 3000;
const TICKS_PER_COMMIT = TICKS_PER_SECOND / 2;
/** Ticking stops at this many uncommitted steps, so that a crash costs at most a second. */
const MAX_UNCOMMITTED = TICKS_PER_SECOND;
/** A seat earns one input a tick. It may save this many, so that a late burst can catch up. */
const BANKED_INPUTS = 6;
/** Inputs left waiting beyond these lapse, or their delay would stay for good. */
const WAITING_INPUTS = 1;
/** 400 ms. */
const MAX_LAG_TICKS = 12;

type Ranges = Record<string, [min: number, max: number]>;

const knownRanges = new WeakMap<TickRules, Ranges>();

/** A room whose match advances in fixed steps, which do not wait for their commit. */
export class TickRoom extends MatchRoom {
  #inputs!: InputAPI<object>;
  #ticking = false;
  #ticksPerPatch = 1;
  #ticksSincePatch = 0;
  #ticksSinceCommit = 0;
  #resumesAt = 0;
  readonly #credits: number[] = [];
  readonly #botMemories: object[] = [];

  protected override opened(recovered: boolean): void {
    const { rules, schema, patchesPerSecond = DEFAULT_PATCHES_PER_SECOND } = this.game;
    this.#ticksPerPatch = Math.max(1, Math.round(TICKS_PER_SECOND / patchesPerSecond));
    // Clients read the rate from here. The timer that it starts does nothing.
    this.patchRate = this.#ticksPerPatch * TICK_MS;
    const sanitize = rangesOf(rules as TickRules);
    this.#inputs = this.defineInput(schema.input!, { tickRate: TICKS_PER_SECOND, sanitize });
    // Clients stamp their inputs only for a room that rewinds something. The world keeps the history.
    this.allowRewindState().attach({}, { fields: [] });
    if (recovered) this.resumed();
  }

  protected override resumed(): void {
    if (this.machine.state.phase === "playing") this.#resumesAt = Date.now() + COUNTDOWN_MS;
  }

  protected override schedule(): void {
    const playing = this.machine.state.phase === "playing";
    const counting = playing && this.#resumesAt > 0;
    this.state.awaited = playing && !counting ? "anyone" : "";
    this.state.deadline = counting ? this.#resumesAt - this.state.openedAt : 0;
    if (playing === this.#ticking) return;
    this.#ticking = playing;
    if (playing) this.setFixedTimestep(() => this.#step(), TICKS_PER_SECOND);
    else this.setTimestep(undefined);
  }

  protected override afterCommit(): boolean {
    const { phase } = this.machine.state;
    // An outcome that came while this commit was under way waits for its own.
    if (phase === "over" && !this.writer.ended) return false;
    // Ticks are shown by the regular patches, and seats at once.
    if (this.#ticking && !this.rosterChanged) return false;
    return super.afterCommit();
  }

  #step(): void {
    if (this.machine.state.phase !== "playing" || this.closing) return;
    if (this.#resumesAt > 0 && Date.now() >= this.#resumesAt) this.#resumesAt = 0;
    const behind = this.writer.uncommitted >= MAX_UNCOMMITTED;
    if (this.#resumesAt > 0 || behind || !this.host.holdsLease()) {
      for (const { client } of this.sockets) this.#inputs.get(client.sessionId).clear();
    } else {
      this.#tick();
    }
    if (this.machine.state.phase !== "playing" || ++this.#ticksSincePatch < this.#ticksPerPatch) {
      return;
    }
    this.#ticksSincePatch = 0;
    this.show();
  }

  #tick(): void {
    const began = performance.now();
    try {
      this.take({ type: "tick", inputs: this.#gatherInputs() });
    } catch (error) {
      this.abort(error);
    }
    this.host.meter?.tick(this.game.name, performance.now() - began);
    if (++this.#ticksSinceCommit < TICKS_PER_COMMIT && !this.machine.state.outcome) return;
    this.#ticksSinceCommit = 0;
    void this.enqueue(() => {});
  }

  #gatherInputs(): Inputs {
    const { game, machine } = this;
    const { seats } = machine.state;
    const inputs: Inputs = {};
    for (const socket of this.sockets) {
      const { seat } = socket;
      const taken = seat === undefined ? [] : this.#takeInputs(socket, seat);
      if (taken.length > 0 && seats[seat!].out === undefined) inputs[seat!] = taken;
    }
    seats.forEach(({ bot, out }, seat) => {
      if (!bot || out) return;
      const memory = (this.#botMemories[seat] ??= {});
      const input = think(game, botTask(game, machine, seat, bot), memory);
      inputs[seat] = [{ ...(game.rules as TickRules).input.parse(input), lag: 0 }];
    });
    return inputs;
  }

  #takeInputs({ client }: Socket, seat: Seat): Lagged<object>[] {
    const stream = this.#inputs.get(client.sessionId);
    const shape = (this.game.rules as TickRules).input;
    const taken: Lagged<object>[] = [];
    let credit = Math.min(this.#credits[seat] ?? 0, BANKED_INPUTS) + 1;
    for (; credit > 0 && stream.size > 0; credit--) {
      const parsed = shape.safeParse((stream.next() as { toJSON(): unknown }).toJSON());
      if (parsed.success) taken.push({ ...parsed.data, lag: this.#lagOf(stream.renderTime) });
    }
    this.#credits[seat] = credit;
    if (stream.size > WAITING_INPUTS) stream.take(stream.size - WAITING_INPUTS);
    this.host.meter?.moves(this.game.name, taken.length);
    return taken;
  }

  #lagOf(renderTime: number): number {
    if (!(renderTime > 0)) return 0;
    const ticks = Math.round((this.clock.elapsedTime - renderTime) / TICK_MS);
    return Math.max(0, Math.min(MAX_LAG_TICKS, ticks));
  }
}

function rangesOf(rules: TickRules): Ranges {
  let ranges = knownRanges.get(rules);
  if (ranges) return ranges;
  knownRanges.set(rules, (ranges = {}));
  const { properties = {} } = z.toJSONSchema(rules.input, { unrepresentable: "any" });
  for (const [name, field] of Object.entries(properties)) {
    if (typeof field !== "object" || (field.type !== "number" && field.type !== "integer"))
      continue;
    ranges[name] = [field.minimum ?? -Number.MAX_VALUE, field.maximum ?? Number.MAX_VALUE];
  }
  return ranges;
}
