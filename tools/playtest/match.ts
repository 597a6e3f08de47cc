import { botTask, DEFAULT_PACE_MS, think } from "../../bots/bot.ts";
import {
  isRealTime,
  type Inputs,
  type Seat,
  type TickRules,
  type TurnRules,
} from "../../rules/contract.ts";
import { seededRandom } from "../../rules/fairness.ts";
import { randomMoveFrom } from "../../rules/imagine.ts";
import { entriesOf, type Step } from "../../rules/journal.ts";
import { Machine } from "../../rules/machine.ts";
import type { Random } from "../../rules/random.ts";
import { makeReplayFile, resultOf } from "../../rules/replay/file.ts";
import { isAwaited, seatsIn, type FinalOutcome } from "../../rules/state.ts";
import { turnMoves } from "../../rules/waits/wait.ts";
import type { Game } from "../../rooms/game.ts";
import { joining } from "../check/players.ts";
import { samplerOf } from "../../rules/samples.ts";
import { traceOf } from "../../server/loader/evaluate.ts";
import { noChoices, noteDecision, type Choices } from "./choices.ts";
import type { Fixture } from "./schedule.ts";

/** A random player holds an input for about this long. */
const TICKS_PER_INPUT = 10;

export interface Played {
  outcome: FinalOutcome;
  /** Moves or, in a real-time game, ticks. */
  length: number;
  /** Why a match has no result of its rules. */
  fault?: string;
  choices: Choices;
  replay?: string;
}

/** Plays a match to its end. The same fixture always gives the same match. */
export function playFixture(game: Game, fixture: Fixture, withReplay: boolean): Played {
  const table = new Table(game, fixture);
  const fault = table.play();
  const { machine, steps, choices } = table;
  const length = steps.filter(({ type }) => type === "move" || type === "tick").length;
  const played: Played = { outcome: machine.state.outcome!, length, fault, choices };
  if (!withReplay) return played;
  const { header } = fixture;
  const match = { id: `playtest-${header.seed}`, createdAt: 0, header, entries: entriesOf(steps) };
  return { ...played, replay: makeReplayFile({ ...match, result: resultOf(machine) }) };
}

class Table {
  readonly machine: Machine;
  readonly steps: Step[] = [];
  readonly choices = noChoices();

  readonly #game: Game;
  readonly #fixture: Fixture;
  readonly #random: Random;
  readonly #memories: object[] = [];
  /** The match's time of each seat's latest move. */
  readonly #movedAt: number[] = [];
  readonly #heldInputs: unknown[] = [];
  #sample: ((random: Random) => unknown) | undefined;

  constructor(game: Game, fixture: Fixture) {
    this.#game = game;
    this.#fixture = fixture;
    this.#random = seededRandom("playtest", fixture.header.seed!);
    this.machine = new Machine(game.rules, fixture.header);
  }

  /** Returns why the match has no result, if it has none. */
  play(): string | undefined {
    const { players, maxSteps } = this.#fixture;
    const { machine } = this;
    try {
      players.forEach((level, seat) =>
        this.#take({ ...joining(seat), ...(level !== "random" && { bot: level }) }),
      );
      this.#take({ type: "start" });
      for (let count = 0; !machine.state.outcome; count++) {
        if (count >= maxSteps)
          return this.#halt("overlong", `It was not over after ${maxSteps} steps.`);
        if (isRealTime(machine.rules)) this.#tick(machine.rules);
        else if (!this.#turn())
          return this.#halt("stopped", "No bot had a move, and the wait had no deadline.");
      }
      return undefined;
    } catch (error) {
      return this.#halt("aborted", traceOf(error));
    }
  }

  #halt(reason: "aborted" | "overlong" | "stopped", why: string): string {
    if (!this.machine.state.outcome) this.#take({ type: "halt", reason });
    return why;
  }

  #take(step: Step): void {
    const refusal = this.machine.apply(step);
    if (refusal !== undefined) throw new Error(`${JSON.stringify(step)} is refused: ${refusal}`);
    this.steps.push(step);
    this.machine.takeEmitted();
    if (this.machine.fault) throw this.machine.fault.error;
  }

  #botMove(seat: Seat): unknown {
    const { machine } = this;
    const level = this.#fixture.players[seat];
    if (level === "random")
      return randomMoveFrom(machine.rules as TurnRules, machine.view(seat)!, seat, this.#random);
    const task = botTask(this.#game, machine, seat, level);
    return think(this.#game, task, (this.#memories[seat] ??= {}));
  }

  /** Bots take the time that they would on a server, so that windows close and clocks run. */
  #turn(): boolean {
    const { state, rules } = this.machine;
    const { since, dueAt = Infinity } = state.wait!;
    const paceMs = Math.max(1, Math.floor(Math.min(DEFAULT_PACE_MS, (dueAt - since) / 2)));
    const readyAt = (seat: Seat): number => Math.max(since, this.#movedAt[seat] ?? 0) + paceMs;
    const awaited = this.#random.shuffle(seatsIn(state).filter((seat) => isAwaited(state, seat)));
    for (const seat of awaited.sort((a, b) => readyAt(a) - readyAt(b))) {
      const at = Math.max(state.at, readyAt(seat));
      const move = at <= dueAt ? this.#botMove(seat) : undefined;
      if (move === undefined) continue;
      const view = this.machine.view(seat)!;
      noteDecision(
        this.choices,
        view,
        view.question ? [] : turnMoves(rules, view, seat),
        seat,
        move,
      );
      this.#movedAt[seat] = at;
      this.#take({ type: "move", seat, move, at });
      return true;
    }
    if (dueAt !== Infinity) this.#take({ type: "timeout", at: dueAt });
    return dueAt !== Infinity;
  }

  #tick(rules: TickRules): void {
    const inputs: Inputs = {};
    for (const seat of seatsIn(this.machine.state)) {
      const isRandom = this.#fixture.players[seat] === "random";
      const input = isRandom ? this.#randomInput(rules, seat) : this.#botMove(seat);
      if (input !== undefined) inputs[seat] = [{ ...rules.input.parse(input), lag: 0 }];
    }
    this.#take({ type: "tick", inputs });
  }

  #randomInput({ input }: TickRules, seat: Seat): unknown {
    if (this.#random.int(TICKS_PER_INPUT) === 0) {
      this.#heldInputs[seat] = input.safeParse(
        (this.#sample ??= samplerOf(input))(this.#random),
      ).data;
    }
    return this.#heldInputs[seat];
  }
}
