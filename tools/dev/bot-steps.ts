// Steps that bots choose for seats which are not theirs.
import { botTask, hasBot, needsThread, think } from "../../bots/bot.ts";
import type { Game } from "../../rooms/game.ts";
import type { MatchRecord } from "../../match/stored.ts";
import type { RoomServices } from "../../rooms/services.ts";
import { isRealTime, type Inputs, type Seat, type TickRules } from "../../rules/contract.ts";
import type { Level, Step } from "../../rules/journal.ts";
import type { Machine } from "../../rules/machine.ts";
import { isAwaited, seatsIn } from "../../rules/state.ts";
import { Refusal } from "../../rules/text/refusal.ts";
import { traceOf } from "../../server/loader/evaluate.ts";
import { shown } from "../check/fault.ts";

/** Playing ahead stops after this long, wherever it has come to. */
const AHEAD_MS = 10_000;

export interface Position {
  game: Game;
  machine: Machine;
}

/** What a bot throws is for the author to read, so it comes as a `Refusal`. */
export async function botMove(
  services: RoomServices,
  { game, machine }: Position,
  seat: Seat,
  level: Level,
  memory: object = {},
): Promise<unknown> {
  if (!hasBot(game)) throw new Refusal("This game has no bot.");
  const guarded = <Value>(run: () => Value): Promise<Value> =>
    services.guard({ owner: "dev", run });
  try {
    const task = await guarded(() => botTask(game, machine, seat, level));
    const record = { id: "", creator: "dev" } as MatchRecord;
    const thinking = needsThread(game, task) && services.think(game, task, () => true, record);
    return await (thinking || guarded(() => think(game, task, memory)));
  } catch (error) {
    throw new Refusal(`The ${level} bot in seat ${seat} throws ${traceOf(error)}`);
  }
}

/** A tick in which the seats that have a level get their bots' inputs. */
export async function botTick(
  services: RoomServices,
  position: Position,
  levels: readonly (Level | null)[],
  memories: object[] = [],
): Promise<Step> {
  const { rules, state } = position.machine;
  const inputs: Inputs = {};
  for (const seat of seatsIn(state)) {
    const level = levels[seat];
    const input =
      level && (await botMove(services, position, seat, level, (memories[seat] ??= {})));
    if (input) inputs[seat] = [{ ...(rules as TickRules).input.parse(input), lag: 0 }];
  }
  return { type: "tick", inputs };
}

/**
 * Has bots take up to `count` steps on the machine, and gives those. A deadline passes at once if
 * nobody has a move. A step in which the rules throw is the last.
 */
export async function playAhead(
  services: RoomServices,
  position: Position,
  count: number,
): Promise<Step[]> {
  const { game, machine } = position;
  const memories: object[] = [];
  // Searching is slow, and a game's own quick bot plays no slower for playing well.
  const level = game.bot && !game.bot.searches ? "medium" : "easy";

  async function next(): Promise<Step | undefined> {
    const { state, rules } = machine;
    const levels = state.seats.map(() => (hasBot(game) ? level : null));
    if (isRealTime(rules)) return botTick(services, position, levels, memories);
    for (const seat of state.seats.keys()) {
      if (!isAwaited(state, seat)) continue;
      const move = await botMove(services, position, seat, level, (memories[seat] ??= {}));
      if (move !== undefined) return { type: "move", seat, move };
    }
    return state.wait?.dueAt === undefined ? undefined : { type: "timeout", at: state.wait.dueAt };
  }

  const steps: Step[] = [];
  const until = performance.now() + AHEAD_MS;
  while (steps.length < count && machine.state.phase === "playing" && performance.now() < until) {
    const step = await next();
    if (!step) break;
    let undo: (() => void) | undefined;
    function run(): ReturnType<Machine["apply"]> {
      undo = machine.savepoint();
      return machine.apply(step!);
    }
    const refusal = await services.guard({ owner: "dev", run, undo: () => undo?.() });
    if (refusal) throw new Refusal(`A bot's ${shown(step)} is refused: ${refusal.message}`);
    machine.takeEmitted();
    steps.push(machine.taken!);
  }
  return steps;
}
