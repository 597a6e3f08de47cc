// The seats that bots hold.
import { botTask, DEFAULT_PACE_MS, needsThread, think } from "../bots/bot.ts";
import type { Inputs, Seat, TickRules, TurnRules } from "../rules/contract.ts";
import { standInFor } from "../rules/flow/contract.ts";
import type { Level } from "../rules/journal.ts";
import { readMove } from "../rules/move.ts";
import { isAwaited, seatsIn, type MatchState } from "../rules/state.ts";
import { whyIllegal } from "../rules/waits/wait.ts";
import { take, type BotJob, type BotSeat, type Match } from "./match.ts";

const BUSY_RETRY_MS = 500;

/** In a turn-based match: sets each bot that is awaited to work. */
export function wakeBots(match: Match): void {
  const { state } = match.machine;
  for (let seat = 0; seat < state.seats.length; seat++) {
    const level = levelOf(match, seat);
    if (!level) continue;
    // Thinking left over from a secret wait would show in a bot's timing that it had been awaited.
    const job = match.bots[seat]?.job;
    const isStale = job && (!state.wait || (job.secret && job.serial !== state.wait.serial));
    if (isStale) change(match, seat, { job: undefined, searchedIn: undefined });
    if ((!job || isStale) && isAwaited(state, seat)) wake(match, seat, level);
  }
}

function wake(match: Match, seat: Seat, level: Level): void {
  const { game, machine } = match;
  const { at, wait } = machine.state;
  const bot = match.bots[seat];
  const position = positionOf(machine.state);
  if (bot?.idleAt === position) return;
  const pace = match.direction ? 0 : (game.bot?.paceMs ?? DEFAULT_PACE_MS);
  const limitMs = ((wait!.dueAt ?? Infinity) - at) / 2;
  const job: BotJob = {
    number: ++match.botJobs,
    serial: wait!.serial,
    secret: wait!.secret === true,
    position,
    // A second search in one wait runs on, or a stream of `anytime` moves could use up the bot's time.
    persists: bot?.searchedIn === wait!.serial,
    notBefore: match.now + Math.min(typeof pace === "number" ? pace : pace[level], limitMs),
  };
  // A quick bot looks when it moves, since others may move first.
  const task = game.bot && !game.bot.searches ? undefined : botTask(game, machine, seat, level);
  if (!task || !needsThread(game, task)) return change(match, seat, { job });
  change(match, seat, { job: { ...job, search: "running" }, searchedIn: job.serial });
  match.effects.push({ type: "think", seat, job: job.number, task });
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
    if (!isUsable || !isAwaited(machine.state, seat)) continue;
    const move = job.search
      ? job.move
      : think(game, botTask(game, machine, seat, levelOf(match, seat)!), bot.memory);
    if (move === undefined) {
      change(match, seat, { idleAt: positionOf(machine.state) });
      continue;
    }
    const refusal = take(match, { type: "move", seat, move });
    if (refusal) throw new Error(`the bot in seat ${seat} is refused: ${refusal.message}`);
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
    if (!bot || out) return;
    if (!match.bots[seat]) change(match, seat, {});
    const input = think(game, botTask(game, machine, seat, bot), match.bots[seat]!.memory);
    if (input === undefined) return;
    inputs[seat] = [{ ...(game.rules as TickRules).input.parse(input), lag: 0 }];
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
  return `${state.turns} ${state.seats.length} ${seatsIn(state).length}`;
}
