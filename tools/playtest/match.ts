import { offeredTo, paceMsOf } from "../../bots/bot.ts";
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
import type { Random } from "../../rules/random.ts";
import { makeReplayFile, resultOf } from "../../rules/replay/file.ts";
import { seatsIn, type FinalOutcome } from "../../rules/state.ts";
import { turnMoves } from "../../rules/waits/wait.ts";
import type { Game } from "../../match/game.ts";
import { joining, Table, type Players } from "../../rules/table.ts";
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
  const table = new BotTable(game, fixture);
  const fault = table.play();
  const { machine, steps, choices } = table;
  const unit = isRealTime(game.rules) ? "tick" : "move";
  const length = steps.filter(({ type }) => type === unit).length;
  const played: Played = { outcome: machine.state.outcome!, length, fault, choices };
  if (!withReplay) return played;
  const { header } = fixture;
  const match = { id: `playtest-${header.seed}`, createdAt: 0, header, entries: entriesOf(steps) };
  return { ...played, replay: makeReplayFile({ ...match, result: resultOf(machine) }) };
}

class BotTable extends Table implements Players {
  readonly choices = noChoices();

  readonly #fixture: Fixture;
  readonly #random: Random;
  readonly #passedOn: string[] = [];
  /** The match's time of each seat's latest move. */
  readonly #movedAt: number[] = [];
  readonly #heldInputs: unknown[] = [];
  #sample: ((random: Random) => unknown) | undefined;

  constructor(game: Game, fixture: Fixture) {
    super(game, fixture.header);
    this.#fixture = fixture;
    this.#random = seededRandom("playtest", fixture.header.seed!);
  }

  /** Returns why the match has no result, if it has none. */
  play(): string | undefined {
    const { players, maxSteps } = this.#fixture;
    const { machine } = this;
    try {
      players.forEach((level, seat) =>
        this.take(joining(seat, level === "random" ? {} : { bot: level })),
      );
      this.take({ type: "start" });
      for (let count = 0; !machine.state.outcome; count++) {
        machine.takeEmitted();
        if (count >= maxSteps)
          return this.#halt("overlong", `It was not over after ${maxSteps} steps.`);
        const acted = this.#actOutOfTurn();
        if (!machine.state.outcome && !this.advance(this) && !acted)
          return this.#halt("stopped", "No bot had a move, and the wait had no deadline.");
      }
      return undefined;
    } catch (error) {
      return this.#halt("aborted", traceOf(error));
    }
  }

  #halt(reason: "aborted" | "overlong" | "stopped", why: string): string {
    if (!this.machine.state.outcome) this.take({ type: "halt", reason });
    return why;
  }

  /** Its players know what is legal. */
  override take(step: Step): true {
    const refusal = this.attempt(step);
    if (refusal) throw new Error(`${JSON.stringify(step)} is refused: ${refusal.message}`);
    return true;
  }

  #botMove(seat: Seat): unknown {
    const { machine } = this;
    const level = this.#fixture.players[seat];
    if (level === "random")
      return randomMoveFrom(machine.rules as TurnRules, machine.view(seat)!, seat, this.#random);
    return this.botMove(seat, level);
  }

  /** Bots take the time that they would on a server, so that windows close and clocks run. */
  #readyAt(seat: Seat): number {
    const { since, dueAt = Infinity } = this.machine.state.wait!;
    const level = this.#fixture.players[seat];
    const ownMs = paceMsOf(this.game, level === "random" ? undefined : level);
    const paceMs = Math.max(1, Math.floor(Math.min(ownMs, (dueAt - since) / 2)));
    return Math.max(since, this.#movedAt[seat] ?? 0) + paceMs;
  }

  /**
   * Gives each bot one move out of turn. As on a server, one that is refused is a pass, and a bot
   * that has passed is asked again only once its moves have changed.
   */
  #actOutOfTurn(): boolean {
    const { machine, steps } = this;
    const { length } = steps;
    for (const seat of seatsIn(machine.state)) {
      if (this.#fixture.players[seat] === "random") continue;
      const offered = offeredTo(machine, seat);
      const move = offered && offered !== this.#passedOn[seat] ? this.#botMove(seat) : undefined;
      const isPass = move === undefined || this.attempt({ type: "move", seat, move });
      this.#passedOn[seat] = isPass ? offered : "";
    }
    return steps.length > length;
  }

  order(awaited: Seat[]): Seat[] {
    const { dueAt = Infinity } = this.machine.state.wait!;
    const inTime = this.#random.shuffle(awaited).filter((seat) => this.#readyAt(seat) <= dueAt);
    return inTime.sort((a, b) => this.#readyAt(a) - this.#readyAt(b));
  }

  move(seat: Seat): boolean {
    const { state } = this.machine;
    const rules = this.machine.rules as TurnRules;
    const move = this.#botMove(seat);
    if (move === undefined) return false;
    const view = this.machine.view(seat)!;
    const { success, data } = rules.move.safeParse(move);
    const legal = view.question ? [] : turnMoves(rules, view, seat);
    if (success && !rules.anytime?.(data)) noteDecision(this.choices, view, legal, seat, move);
    const at = (this.#movedAt[seat] = Math.max(state.at, this.#readyAt(seat)));
    return this.take({ type: "move", seat, move, at });
  }

  inputs(seat: Seat): Inputs[Seat] {
    const rules = this.machine.rules as TickRules;
    const isRandom = this.#fixture.players[seat] === "random";
    const input = isRandom ? this.#randomInput(rules, seat) : this.#botMove(seat);
    return input === undefined ? undefined : [{ ...rules.input.parse(input), lag: 0 }];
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
