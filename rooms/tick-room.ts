import type { InputAPI } from "@colyseus/core";
import { z } from "zod";
import { botTask, think } from "../rules/bots/bot.ts";
import { TICKS_PER_SECOND } from "../rules/contract.ts";
import type { Inputs, Lagged, Seat, TickRules } from "../rules/contract.ts";
import { InputBudget } from "./match/input-budget.ts";
import { MatchRoom } from "./match-room.ts";
import type { Socket } from "./colyseus/socket.ts";

const TICK_MS = 1000 / TICKS_PER_SECOND;
const DEFAULT_PATCHES_PER_SECOND = 15;
const COUNTDOWN_MS = 3000;
const TICKS_PER_COMMIT = TICKS_PER_SECOND / 2;
/** Ticking stops at this many uncommitted steps, so that a crash costs at most a second. */
const MAX_UNCOMMITTED = TICKS_PER_SECOND;
/** 400 ms. */
const MAX_LAG_TICKS = 12;

type Clamp = (input: object) => void;

const clamps = new WeakMap<TickRules, Clamp>();

/** A room whose match advances in fixed steps, which do not wait for their commit. */
export class TickRoom extends MatchRoom {
  #inputs!: InputAPI<object>;
  #ticking = false;
  #ticksPerPatch = 1;
  #ticksSincePatch = 0;
  #ticksSinceCommit = 0;
  #resumesAt = 0;
  /** The room's clock when the ticking began, and the steps since. */
  #startedAt = 0;
  #steps = 0;
  readonly #budgets: InputBudget[] = [];
  readonly #botMemories: object[] = [];

  protected override opened(recovered: boolean): void {
    const { rules, schema, patchesPerSecond = DEFAULT_PATCHES_PER_SECOND } = this.game;
    this.#ticksPerPatch = Math.max(1, Math.round(TICKS_PER_SECOND / patchesPerSecond));
    // Clients read the rate from here. The timer that it starts does nothing.
    this.patchRate = this.#ticksPerPatch * TICK_MS;
    const sanitize = clampFor(rules as TickRules);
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
    if (!playing) return this.setTimestep(undefined);
    this.clock.tick();
    this.#startedAt = this.clock.elapsedTime;
    this.setFixedTimestep(() => this.#step(), TICKS_PER_SECOND);
  }

  protected override show(): void {
    // A patch carries the time at which its step was due, not that at which a timer got round to
    // it. So the time that a client stamps on an input names one step exactly.
    if (this.#ticking) this.clock.elapsedTime = Math.round(this.#startedAt + this.#steps * TICK_MS);
    super.show();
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
    this.#steps++;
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
    const { take, lapse } = (this.#budgets[seat] ??= new InputBudget()).spend(stream.size);
    for (let count = 0; count < take; count++) {
      const parsed = shape.safeParse((stream.next() as { toJSON(): unknown }).toJSON());
      if (parsed.success) taken.push({ ...parsed.data, lag: this.#lagOf(stream.renderTime) });
    }
    stream.take(lapse);
    this.host.meter?.moves(this.game.name, taken.length);
    return taken;
  }

  /** 0 for a picture of the latest step. */
  #lagOf(renderTime: number): number {
    if (!(renderTime > 0)) return 0;
    const ticks = this.#steps - Math.round((renderTime - this.#startedAt) / TICK_MS);
    return Math.max(0, Math.min(MAX_LAG_TICKS, ticks));
  }
}

/** Brings an input's numbers into the ranges that the rules give them. NaN counts as 0. */
function clampFor(rules: TickRules): Clamp {
  if (clamps.has(rules)) return clamps.get(rules)!;
  const { properties = {} } = z.toJSONSchema(rules.input, { unrepresentable: "any" });
  const ranges = Object.entries(properties).flatMap(([name, field]) => {
    if (typeof field !== "object" || (field.type !== "number" && field.type !== "integer"))
      return [];
    return {
      name,
      min: field.minimum ?? -Number.MAX_VALUE,
      max: field.maximum ?? Number.MAX_VALUE,
    };
  });
  const clamp: Clamp = (input) => {
    const values = input as Record<string, number>;
    // This also turns −0, which the journal could not keep, into 0.
    for (const { name, min, max } of ranges) {
      values[name] = Math.max(min, Math.min(max, values[name] || 0));
    }
  };
  clamps.set(rules, clamp);
  return clamp;
}
