// Steps that bots choose for seats which are not theirs.
import { botTask, hasBot, NEEDS_THREAD, needsThread, thinkBriefly } from "../../bots/bot.ts";
import type { Game } from "../../match/game.ts";
import type { MatchRecord } from "../../match/stored.ts";
import type { RoomServices } from "../../rooms/services.ts";
import { isRealTime, type Inputs, type Seat, type TickRules } from "../../rules/contract.ts";
import type { TurnRules } from "../../rules/contract.ts";
import { seededRandom } from "../../rules/fairness.ts";
import { randomMoveFrom } from "../../rules/imagine.ts";
import type { Level, Step } from "../../rules/journal.ts";
import type { Machine } from "../../rules/machine.ts";
import { seatsIn } from "../../rules/state.ts";
import { parseOrRefuse } from "../../rules/text/complaint.ts";
import { Refusal } from "../../rules/text/refusal.ts";
import { traceOf } from "../../server/loader/evaluate.ts";
import { shown } from "../check/fault.ts";
import { awaitedIn } from "../../rules/table.ts";

/** Playing ahead stops after this long, wherever it has come to. */
const AHEAD_MS = 10_000;
/** Searches may take so much of that. Whenever they are behind, a listed move is drawn. */
const SEARCHING_MS = 2000;
const LEVEL = "medium";

export interface Position {
  game: Game;
  machine: Machine;
}

interface Asking {
  seat: Seat;
  level: Level;
  memory?: object;
  /** A listed move will do in place of a search. */
  hurried?: boolean;
}

/** What a bot throws is for the author to read, so it comes as a `Refusal`. */
export async function askBot(
  services: RoomServices,
  { game, machine }: Position,
  { seat, level, memory, hurried }: Asking,
): Promise<{ move: unknown; commands?: unknown[] }> {
  if (!hasBot(game)) throw new Refusal("This game has no bot.");
  const guarded = <Value>(run: () => Value): Promise<Value> =>
    services.guard({ owner: "dev", run: () => machine.looking(run) });
  try {
    const task = await guarded(() => botTask(game, machine, seat, level));
    const move = needsThread(game, task)
      ? NEEDS_THREAD
      : await guarded(() => thinkBriefly(game, task, memory));
    if (move !== NEEDS_THREAD) return { move, commands: task.commands };
    const draw = (): unknown =>
      randomMoveFrom(game.rules as TurnRules, task.view, seat, seededRandom(String(task.seed)));
    const drawn = hurried ? await guarded(draw) : undefined;
    const record = { id: "", creator: "dev" } as MatchRecord;
    return { move: drawn ?? (await services.think(game, task, () => true, record)) };
  } catch (error) {
    throw new Refusal(`The ${level} bot in seat ${seat} throws ${traceOf(error)}`);
  }
}

/** The commands of the seats that have a level, which may be refused, and then a tick with their inputs. */
export async function botTick(
  services: RoomServices,
  position: Position,
  levels: readonly (Level | null)[],
  memories: object[] = [],
): Promise<Step[]> {
  const { rules, state } = position.machine;
  const steps: Step[] = [];
  const inputs: Inputs = {};
  for (const seat of seatsIn(state)) {
    const level = levels[seat];
    if (!level) continue;
    const memory = (memories[seat] ??= {});
    const { move: input, commands = [] } = await askBot(services, position, {
      seat,
      level,
      memory,
    });
    for (const move of commands) steps.push({ type: "move", seat, move });
    if (input === undefined) continue;
    inputs[seat] = [
      { ...parseOrRefuse("The bot's input", (rules as TickRules).input, input), lag: 0 },
    ];
  }
  return [...steps, { type: "tick", inputs }];
}

/**
 * Has bots take `count` steps on the machine, and gives those. A deadline passes at once if nobody
 * has a move. A step in which the rules throw is the last.
 */
export async function playAhead(
  services: RoomServices,
  position: Position,
  count: number,
): Promise<Step[]> {
  const { game, machine } = position;
  const memories: object[] = [];
  const steps: Step[] = [];
  const began = performance.now();

  async function next(): Promise<Step[]> {
    const { state, rules } = machine;
    const levels = state.seats.map(() => (hasBot(game) ? LEVEL : null));
    if (isRealTime(rules)) return botTick(services, position, levels, memories);
    const hurried = performance.now() - began > (SEARCHING_MS * (steps.length + 1)) / count;
    // Where anyone may move, the first seat would make every move.
    for (const seat of seededRandom("order", steps.length).shuffle(
      awaitedIn(position.machine.state),
    )) {
      const memory = (memories[seat] ??= {});
      const { move } = await askBot(services, position, { seat, level: LEVEL, memory, hurried });
      if (move !== undefined) return [{ type: "move", seat, move }];
    }
    return state.wait?.dueAt === undefined ? [] : [{ type: "timeout", at: state.wait.dueAt }];
  }

  async function take(step: Step): Promise<void> {
    let undo: (() => void) | undefined;
    function run(): ReturnType<Machine["apply"]> {
      undo = machine.savepoint();
      return machine.apply(step);
    }
    const refusal = await services
      .guard({ owner: "dev", run, undo: () => undo?.() })
      .catch((error: unknown) => Promise.reject(new Refusal(`${shown(step)}: ${traceOf(error)}`)));
    machine.takeEmitted();
    if (!refusal) steps.push(machine.taken!);
    else if (!isRealTime(machine.rules))
      throw new Refusal(`A bot's ${shown(step)} is refused: ${refusal.message}`);
  }

  while (steps.length < count && machine.state.phase === "playing") {
    const chosen = performance.now() - began < AHEAD_MS ? await next() : [];
    if (chosen.length === 0) break;
    for (const step of chosen) await take(step);
  }
  return steps;
}
