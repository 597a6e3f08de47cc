// The seats that bots hold.
import {
  botTask,
  giveCommands,
  isStock,
  NEEDS_THREAD,
  needsThread,
  offeredTo,
  paceMsOf,
  think,
  thinkBriefly,
  thinkMsOf,
  type BotTask,
} from "../bots/bot.ts";
import type { Inputs, Seat, TickRules, TurnRules } from "../rules/contract.ts";
import { standInFor } from "../rules/flow/contract.ts";
import type { Level } from "../rules/journal.ts";
import { readMove } from "../rules/move.ts";
import { inputShapeOf, roundInput } from "../rules/real-time/inputs.ts";
import { countIn, isAwaited, type MatchState } from "../rules/state.ts";
import { whyIllegal } from "../rules/waits/wait.ts";
import type { BotJob, BotSeat, Match } from "./match.ts";
import { take } from "./steps.ts";

const BUSY_RETRY_MS = 500;

/** In a turn-based match: sets each bot that has a legal move to work. */
export function wakeBots(match: Match): void {
  const { state } = match.machine;
  for (let seat = 0; seat < state.seats.length; seat++) {
    const level = levelOf(match, seat);
    if (!level) continue;
    // Thinking left over from a secret wait would show in a bot's timing that it had been awaited.
    const job = match.bots[seat]?.job;
    const isStale = job && (!state.wait || (job.secret && job.serial !== state.wait.serial));
    if (isStale) change(match, seat, { job: undefined, searchedIn: undefined });
    if (job && !isStale && (job.offered === undefined || !isAwaited(state, seat))) continue;
    const offered = isAwaited(state, seat) ? undefined : offeredTo(match.machine, seat);
    const passedOn = match.bots[seat]?.passedOn;
    if (offered !== "" && (offered === undefined || offered !== passedOn))
      wake(match, seat, level, offered);
    else if (offered === "" && passedOn) change(match, seat, { passedOn: undefined });
  }
}

function wake(match: Match, seat: Seat, level: Level, offered: string | undefined): void {
  const { game, machine } = match;
  const { wait } = machine.state;
  const bot = match.bots[seat];
  const position = positionOf(machine.state);
  if (bot?.idleAt === position) return;
  const paceMs = match.direction ? 0 : paceMsOf(game, level);
  const limitMs = thinkMsOf(machine.state, seat) ?? Infinity;
  const job: BotJob = {
    number: ++match.botJobs,
    serial: wait!.serial,
    secret: wait!.secret === true,
    position,
    offered,
    // A second search in one wait runs on, or a stream of `anytime` moves could use up the bot's time.
    persists: bot?.searchedIn === wait!.serial,
    notBefore: match.now + Math.min(paceMs, limitMs),
  };
  // A quick bot looks when it moves, since others may move first.
  const task = (isStock(game) || game.bot?.searches) && botTask(game, machine, seat, level);
  if (task && needsThread(game, task)) search(match, seat, job, task);
  else change(match, seat, { job });
}

function search(match: Match, seat: Seat, job: BotJob, task: BotTask): void {
  change(match, seat, { job: { ...job, search: "running" }, searchedIn: job.serial });
  match.effects.push({ type: "think", seat, job: job.number, task: { ...task } });
}

/** Whether the move that this search finds would still be looked at. */
export function isWanted(match: Match, seat: Seat, number: number): boolean {
  const job = match.bots[seat]?.job;
  const { state } = match.machine;
  if (job?.number !== number) return false;
  return job.position === positionOf(state) || (job.persists && job.serial === state.wait?.serial);
}

/** A search has ended or, without `found`, could not begin because too many were waiting. */
export function noteThought(
  match: Match,
  seat: Seat,
  number: number,
  found?: { move: unknown },
): void {
  const job = match.bots[seat]?.job;
  if (job?.number !== number) return;
  const dropped = { search: "dropped", notBefore: match.now + BUSY_RETRY_MS } as const;
  change(match, seat, { job: { ...job, ...(found ? { search: "found", ...found } : dropped) } });
}

export function botsAt({ bots, countdown }: Match): number | undefined {
  let first = Infinity;
  for (const bot of bots)
    if (bot?.job && bot.job.search !== "running") first = Math.min(first, bot.job.notBefore);
  return first === Infinity || countdown ? undefined : first;
}

/** Plays the moves whose time has come. Throws what a bot throws, and if its move is refused. */
export function moveBots(match: Match): void {
  const { game, machine } = match;
  for (const [seat, bot] of match.bots.entries()) {
    const job = bot?.job;
    if (!job || job.search === "running" || job.notBefore > match.now) continue;
    const isUsable = !job.search || (job.search === "found" && stillHolds(match, seat, job));
    change(match, seat, { job: undefined });
    const { offered } = job;
    const isAsked = isAwaited(machine.state, seat)
      ? offered === undefined
      : offered === offeredTo(match.machine, seat);
    if (!isUsable || !isAsked) continue;
    const task = job.search ? undefined : botTask(game, machine, seat, levelOf(match, seat)!);
    const move = task ? thinkBriefly(game, task, bot.memory) : job.move;
    if (move === NEEDS_THREAD) {
      search(match, seat, { ...job, position: positionOf(machine.state) }, task!);
      continue;
    }
    const refusal = move !== undefined && take(match, { type: "move", seat, move });
    // Out of turn, a bot that gives the move for its own turn has passed.
    if (refusal && offered === undefined)
      throw new Error(`the bot in seat ${seat} is refused: ${refusal.message}`);
    if (refusal === undefined) continue;
    change(
      match,
      seat,
      offered === undefined ? { idleAt: positionOf(machine.state) } : { passedOn: offered },
    );
  }
}

function stillHolds(match: Match, seat: Seat, { number, position, move }: BotJob): boolean {
  const { machine } = match;
  const rules = machine.rules as TurnRules;
  if (!isWanted(match, seat, number)) return false;
  if (position === positionOf(machine.state)) return true;
  const read = move === undefined ? "" : readMove(rules, machine.state, move);
  return typeof read !== "string" && !whyIllegal(rules, machine.view(seat)!, seat, read.move, move);
}

/** In a real-time match: adds each bot's input for the next tick. */
export function addBotInputs(match: Match, inputs: Inputs): void {
  const { game, machine } = match;
  machine.state.seats.forEach(({ out }, seat) => {
    const bot = levelOf(match, seat);
    if (!bot || out || machine.state.phase !== "playing") return;
    if (!match.bots[seat]) change(match, seat, {});
    const task = botTask(game, machine, seat, bot);
    const input = think(game, task, match.bots[seat]!.memory);
    giveCommands(seat, task.commands, (step) => take(match, step));
    if (input === undefined) return;
    const rules = game.rules as TickRules;
    const parsed = { ...rules.input.parse(input), lag: 0 };
    roundInput(inputShapeOf(rules), parsed);
    inputs[seat] = [parsed];
  });
}

function levelOf({ machine: { rules, state }, direction }: Match, seat: Seat): Level | undefined {
  return direction?.bots[seat] ?? state.seats[seat].bot ?? standInFor(rules, state.seats[seat]);
}

function change(match: Match, seat: Seat, parts: Partial<BotSeat>): void {
  const bots = [...match.bots];
  bots[seat] = { memory: {}, ...bots[seat], ...parts };
  match.bots = bots;
}

/** Changes with every step that can change the world, and never changes back. */
function positionOf(state: MatchState): string {
  return `${state.turns} ${state.seats.length} ${countIn(state)}`;
}
