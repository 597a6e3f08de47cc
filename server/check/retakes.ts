// Finds leaks in waits and events, which no view shows. A step is taken again with other secrets.
// Where that leads to the same view, and to a world that differs only in what `scramble` hides from
// the viewer, the viewer must be told the same of the wait, and get the same events.
import type { TurnRules } from "../../rules/contract.ts";
import { sameData } from "../../rules/data.ts";
import { hashData } from "../../rules/fairness.ts";
import type { Step } from "../../rules/journal.ts";
import { Machine } from "../../rules/machine.ts";
import type { Emitted } from "../../rules/referee.ts";
import type { MatchState } from "../../rules/state.ts";
import { waitSeenBy } from "../../rules/wait.ts";
import { shown } from "./fault.ts";
import { nameOf, scrambled, sightOf, type Viewer } from "./leaks.ts";

/** So many scrambles are taken to touch every place that `scramble` can. */
const SCRAMBLES = 12;
/** An event that repeats a secret in so many draws does not do so by chance. */
const DRAWS = 40;

/** A step as it was taken. */
export interface Taken {
  /** The state before it, in JSON. */
  before: string;
  step: Step;
  emitted: Emitted[];
}

interface Take {
  state: MatchState;
  emitted: Emitted[];
  /** `next` drew random numbers, so its wait may differ for no secret's sake. */
  waitIsDrawn?: boolean;
}

interface Change {
  path: string;
  one: unknown;
  other: unknown;
}

export function leakInStep(machine: Machine, taken: Taken, viewer: Viewer): string | undefined {
  const real: Take = { state: machine.state, emitted: taken.emitted };
  const earlier = JSON.parse(taken.before) as MatchState;
  const report = (other: Take, leak: [string, unknown, unknown] | undefined): string | undefined =>
    leak && looksAlike(machine, other.state, viewer)
      ? `${leak[0]} tells ${nameOf(viewer)} a secret: ${shown(leak[1])}, but ${shown(leak[2])} in a match that differs only in what scramble() hides. ${ADVICE}`
      : undefined;

  const start =
    earlier.world !== undefined && scrambled(machine, taken.before, viewer, earlier.turns);
  const swapped = start && retake(machine, taken.step, start);
  const leak = swapped && report(swapped, inWait(real, swapped) ?? inEvents(real, swapped, viewer));
  if (leak || real.state.random.position === earlier.random.position) return leak || undefined;

  // The secrets that this very step draws. Its other draws, such as a public die, differ too.
  const redraw = (draw: number): Take | undefined => {
    const random = { ...earlier.random, key: hashData([earlier.random.key, draw]) };
    return retake(machine, taken.step, { ...earlier, random }, draw);
  };
  const redrawn = redraw(0);
  if (!redrawn) return undefined;
  const told = inEvents(real, redrawn, viewer);
  const echoed = told && echoesWorld(real, redraw, viewer) ? told : undefined;
  return report(redrawn, (redrawn.waitIsDrawn ? undefined : inWait(real, redrawn)) ?? echoed);
}

const ADVICE =
  "Use a secret wait with a fixed ms, and emit a secret to its seat alone. What may be known belongs in the view.";

/** Undefined if the step is illegal there, ends the match, or meets a world that the rules never do. */
function retake(
  { rules, header }: Machine,
  step: Step,
  start: MatchState,
  draw = 0,
): Take | undefined {
  let waitIsDrawn = false;
  const next: TurnRules["next"] = (world, match) => {
    const { position } = machine.state.random;
    const wait = (rules as TurnRules).next(world, match);
    waitIsDrawn ||= machine.state.random.position > position;
    return wait;
  };
  // At the start, the key comes from the seed.
  const reseeded = { ...header, seed: `${header.seed}+${draw}` };
  const machine: Machine = new Machine(
    { ...rules, next } as TurnRules,
    reseeded,
    JSON.stringify(start),
  );
  if (machine.apply({ ...step }) !== undefined || machine.state.phase !== "playing")
    return undefined;
  return { state: machine.state, emitted: machine.takeEmitted(), waitIsDrawn };
}

function inWait(...takes: [Take, Take]): [string, unknown, unknown] | undefined {
  // A seat may learn whether it is awaited in secret, so the public's wait is the one to compare.
  const [one, other] = takes.map(({ state }) => {
    const { awaited, secret, number, dueAt } = waitSeenBy(state, "public");
    return Object.entries({
      "Who is awaited": secret ? "secret" : awaited,
      "The time that is left of the wait": dueAt === undefined ? "no limit" : dueAt - state.at,
      "The number of waits so far": number,
    });
  });
  const index = one.findIndex(([, value], i) => !sameData(value, other[i][1]));
  return index < 0 ? undefined : [...one[index], other[index][1]];
}

function eventsOf({ emitted }: Take, viewer: Viewer): unknown[] {
  return emitted.filter(({ to }) => to === undefined || to === viewer).map(({ event }) => event);
}

function inEvents(real: Take, other: Take, viewer: Viewer): [string, unknown, unknown] | undefined {
  const [one, then] = [eventsOf(real, viewer), eventsOf(other, viewer)];
  return sameData(one, then) ? undefined : ["An event", one, then];
}

/** Whether some value in the events, whenever another draw changes it, changes with one in the world. */
function echoesWorld(
  real: Take,
  redraw: (draw: number) => Take | undefined,
  viewer: Viewer,
): boolean {
  let suspects: string[] | undefined;
  let echoes = 0;
  for (let draw = 0; draw < DRAWS && suspects?.length !== 0; draw++) {
    const other = redraw(draw);
    if (!other) continue;
    const inWorld = [...changesOf(real.state.world, other.state.world)];
    const changes = [...changesOf(eventsOf(real, viewer), eventsOf(other, viewer))];
    const isEcho = ({ one, other: then }: Change): boolean =>
      inWorld.some((change) => sameData([change.one, change.other], [one, then]));
    const cleared = changes.filter((change) => !isEcho(change)).map(({ path }) => path);
    suspects = (suspects ?? changes.map(({ path }) => path)).filter(
      (path) => !cleared.includes(path),
    );
    if (changes.some(({ path }) => suspects!.includes(path))) echoes++;
  }
  return suspects !== undefined && suspects.length > 0 && echoes >= DRAWS / 2;
}

/** Whether the viewer sees the same, and the worlds differ in just such places as `scramble` redraws. */
function looksAlike(machine: Machine, other: MatchState, viewer: Viewer): boolean {
  const { rules, state } = machine;
  if (!sameData(sightOf(rules, state, viewer), sightOf(rules, other, viewer))) return false;
  const hidden = new Set<string>();
  for (const each of [state, other]) {
    const json = JSON.stringify(each);
    for (let draw = 0; draw < SCRAMBLES; draw++) {
      const { world } = scrambled(machine, json, viewer, draw);
      for (const { path } of changesOf(each.world, world)) hidden.add(path);
    }
  }
  const isHidden = ({ path }: Change): boolean =>
    [...hidden].some((secret) => path.startsWith(secret) || secret.startsWith(path));
  const changes = [...changesOf(state.world, other.world)];
  return changes.length > 0 && changes.every(isHidden);
}

/** Each smallest part in which two pieces of plain data differ. */
function* changesOf(one: unknown, other: unknown, path = "/"): Generator<Change> {
  if (sameData(one, other)) return;
  if (typeof one !== "object" || typeof other !== "object" || !one || !other) {
    return yield { path, one, other };
  }
  for (const key of Object.keys({ ...one, ...other })) {
    yield* changesOf(Reflect.get(one, key), Reflect.get(other, key), `${path}${key}/`);
  }
}
