import type { Header, Step } from "../../rules/journal.ts";
import { takeGame, type SharedGame } from "../../server/loader/threads.ts";
import type { Scene } from "../scenes/load.ts";
import { coverageOf, startCoverage, type Coverage } from "./coverage.ts";
import type { FaultKind } from "./fault.ts";
import { plannerOf } from "./plans.ts";
import { playJournal, playMatch, type Attempt } from "./runs.ts";
import type { Seen } from "./seen.ts";
import { shrink } from "./shrink.ts";
import { subjectOf, type Settings, type Subject } from "./subject.ts";

export interface Job {
  game: SharedGame;
  maps: Record<string, string>;
  settings: Settings;
  scenes?: Scene[];
}

/** A run with a fault, as plain data. */
export interface Failure {
  header: Header;
  steps: Step[];
  fault: { kind: FaultKind; message: string; final: boolean };
}

export interface Share {
  seen: Seen;
  coverage: Coverage;
  failed?: Failure & { index: number };
}

await startCoverage();

async function subjectFor({ game, settings }: Job): Promise<Subject> {
  return subjectOf(await takeGame(game), settings);
}

function failureOf({ header, steps, fault }: Attempt): Failure | undefined {
  if (!fault) return undefined;
  return { header, steps, fault: { kind: fault.kind, message: fault.message, final: fault.final } };
}

/**
 * Plays matches until none is left. `next` is the number of the next, in memory that all threads
 * share. They are begun in order, so the first that fails is the same on any number of cores.
 */
async function play(job: Job & { next: Int32Array }): Promise<Share> {
  const subject = await subjectFor(job);
  const { seen, matches, seconds } = subject;
  const planOf = plannerOf(subject, job.maps, job.scenes);
  const deadline = performance.now() + 1000 * seconds;
  let failed: Share["failed"];
  for (let index; (index = Atomics.add(job.next, 0, 1)) < matches;) {
    const plan = planOf(index);
    const run = playMatch(subject, plan);
    if (plan.scene) seen.scenes.add(plan.scene.name);
    const ending = run.reason ?? "unfinished";
    seen.matches++;
    seen.steps += run.steps.length - (plan.scene?.steps.length ?? 0);
    seen.endings.set(ending, (seen.endings.get(ending) ?? 0) + 1);
    if (run.fault) failed = { ...failureOf(run)!, index };
    if (failed || performance.now() >= deadline) Atomics.store(job.next, 0, matches);
  }
  return { seen, failed, coverage: await coverageOf(job.game.build) };
}

async function shorten(job: Job & { failed: Failure }): Promise<Failure> {
  const subject = await subjectFor(job);
  return failureOf(shrink(subject, job.failed, plannerOf(subject, job.maps, job.scenes)))!;
}

async function replay(job: Job & { run: Attempt; kind: string }): Promise<Failure | undefined> {
  return failureOf(playJournal(await subjectFor(job), job.run, job.kind));
}

const TASKS = { play, shorten, replay };

export type Tasks = typeof TASKS;

export default function work([name, job]: [keyof Tasks, never]): Promise<unknown> {
  return TASKS[name](job);
}
