import { hasBot, offeredTo } from "../../bots/bot.ts";
import { isArena, isRealTime, type Seat } from "../../rules/contract.ts";
import { LEVELS, type Header, type Step } from "../../rules/journal.ts";
import { seatsIn } from "../../rules/state.ts";
import { traceOf } from "../../server/loader/evaluate.ts";
import { startOf } from "../../rules/undo/undo.ts";
import { Fault } from "./fault.ts";
import { arriving, QUICKLY, playersOf, type Manner } from "./players.ts";
import { auditSecrets } from "./secrets.ts";
import { expectStorable } from "./stored.ts";
import type { Subject } from "./subject.ts";
import { Trial } from "./trial.ts";
import { patiently, repeat, Starved, thoughtfully } from "./patience.ts";

/** A journal that is known for a fault with secrets gets so many times the usual audit. */
const AUDITS = 4;
/** An arena never ends, so it is played for this long. */
const ARENA_STEPS = 2000;

/** A match as far as it went, and the fault that stopped it. */
export interface Attempt {
  header: Header;
  steps: Step[];
  fault?: Pick<Fault, "kind" | "message" | "final">;
  /** How it ended, if it did. */
  reason?: string;
}

export interface TrialSetup {
  header: Header;
  seats: number;
  manner: Manner;
  /** It goes on from these steps, with players who choose by this seed. */
  scene?: { name: string; steps: Step[]; seed: string };
  /** Where to stop without calling the match endless. */
  cutAt?: number;
  /** How far through the match, from 0 to 1, every level of the bot is asked, however slow. */
  probeAt?: number;
}

function run(subject: Subject, header: Header, drive: (trial: Trial) => void): Attempt {
  const trial = new Trial(subject, header);
  let fault: Fault | undefined;
  try {
    drive(trial);
    expectStorable(trial);
  } catch (error) {
    if (error instanceof Starved) return run(subject, header, drive);
    fault = error instanceof Fault ? error : new Fault("throws", traceOf(error));
    if (subject.allowed.includes(fault.kind)) fault = undefined;
  }
  return { header, steps: trial.steps, fault, reason: trial.machine.state.outcome?.reason };
}

function playOn(trial: Trial, manner: Manner, planned = Infinity, seed?: string): void {
  const { machine, steps, subject } = trial;
  const cutAt = isArena(machine.rules) ? Math.min(planned, ARENA_STEPS, subject.maxSteps) : planned;
  const step = playersOf(trial, manner, seed);
  const isPlaying = (): boolean => machine.state.phase === "playing";
  repeat(() => isPlaying() && steps.length < Math.min(cutAt, subject.maxSteps) && step());
  if (!isPlaying() || steps.length >= cutAt) return;
  const isStuck = steps.length < subject.maxSteps;
  if (isStuck) patiently(() => trial.inspect());
  // A throw would skip the checks of the whole match, which come next.
  if (subject.allowed.includes("endless")) return;
  if (isStuck) {
    throw new Fault("endless", "No move was found that the rules accept. Give moves() or a bot.");
  }
  const unit = isRealTime(machine.rules) ? "ticks" : "steps";
  const advice = "If that is meant, raise --max-steps or give --allow endless.";
  throw new Fault("endless", `Played on, it is not over after ${steps.length} ${unit}. ${advice}`);
}

export function playMatch(subject: Subject, plan: TrialSetup): Attempt {
  const played = playPlan(subject, plan);
  if (played.fault || plan.probeAt === undefined || !hasBot(subject.game)) return played;
  const start = played.steps.findIndex(({ type }) => type === "start") + 1;
  const length = start + Math.floor(plan.probeAt * (played.steps.length - start));
  const probed = playJournal(subject, { ...played, steps: played.steps.slice(0, length) }, "bot");
  return probed.fault ? probed : played;
}

function playPlan(subject: Subject, { header, seats, manner, cutAt, scene }: TrialSetup): Attempt {
  return run(subject, header, (trial) => {
    for (let seat = 0; seat < seats; seat++) trial.take(arriving(trial));
    patiently(() => (scene ? trial.skipTo(scene.steps) : trial.take(startOf(trial.machine.rules))));
    playOn(trial, manner, cutAt, scene?.seed);
    thoughtfully(() => auditSecrets(trial));
  });
}

/**
 * Takes the steps again, skipping any that are refused, inspects the last position, and asks the bots
 * that are seated for their next moves. `then` goes on to look for a fault that lies beyond the
 * journal.
 */
export function playJournal(subject: Subject, { header, steps }: Attempt, then?: string): Attempt {
  let length: number | undefined;
  const result = run(subject, header, (trial) => {
    const { machine } = trial;
    let next = 0;
    repeat(() => {
      if (next >= steps.length || machine.state.phase === "over") return false;
      const step = withoutAbsent(trial, steps[next++]);
      remindBots(trial, step);
      if (step.type === "halt" || trial.take(step)) return true;
      // With earlier steps taken away, the turn may be another seat's.
      const [seat] = trial.awaited;
      if (step.type === "move" && seat !== undefined) trial.take({ ...step, seat });
      return true;
    });
    patiently(() => trial.inspect());
    if (then === "scramble" || then === "undo") thoughtfully(() => auditSecrets(trial, AUDITS));
    if (machine.state.phase !== "playing") return;
    length = trial.steps.length;
    if (then === "endless") playOn(trial, "orderly");
    if (!hasBot(subject.game)) return;
    for (const seat of moversOf(trial)) {
      const seated = machine.state.seats[seat].bot;
      const levels = then === "bot" ? LEVELS : seated ? [seated] : [];
      for (const level of levels) thoughtfully(() => trial.think(seat, level));
    }
  });
  const ranOn = result.steps.length >= subject.maxSteps && !result.fault?.final;
  return ranOn ? { ...result, steps: result.steps.slice(0, length) } : result;
}

function moversOf({ machine, awaited }: Trial): Seat[] {
  const seats = seatsIn(machine.state);
  if (isRealTime(machine.rules)) return seats;
  return [...awaited, ...seats.filter((seat) => offeredTo(machine, seat))];
}

/** Lets the bots that made a step make it again, so that their memory is as it was on the server. */
function remindBots(trial: Trial, step: Step): void {
  const { bot } = trial.subject.game;
  if (!bot?.move || bot.searches) return;
  for (const seat of moversOf(trial)) {
    const level = trial.machine.state.seats[seat].bot;
    const moved = step.type === "tick" || (step.type === "move" && step.seat === seat);
    if (level && moved) trial.think(seat, level, QUICKLY);
  }
}

/** With earlier steps taken away, a tick may have inputs of seats that are not in. */
function withoutAbsent({ machine }: Trial, step: Step): Step {
  if (step.type !== "tick") return step;
  const seats = seatsIn(machine.state);
  const kept = Object.entries(step.inputs).filter(([seat]) => seats.includes(+seat));
  return { ...step, inputs: Object.fromEntries(kept) };
}
