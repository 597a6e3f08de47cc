// Finds leaks in waits and events, which no view shows. A step is taken again with other secrets.
// Where that leads to the same view, and to a world that differs only in what `scramble` hides from
// the viewer, the viewer must be told the same of the wait, and get the same events, shown steps, log and title.
import type { TurnRules, View } from "../../rules/contract.ts";
import { sameData } from "../../rules/data.ts";
import { hashData } from "../../rules/fairness.ts";
import { executionOf } from "../../rules/flow/replay.ts";
import type { Step } from "../../rules/journal.ts";
import { stepsFor, type Shown, type ShownStep } from "../../rules/log.ts";
import { Machine } from "../../rules/machine.ts";
import type { Emitted } from "../../rules/referee.ts";
import { pack } from "../../rules/pack.ts";
import { isAwaited, snapshotOf, type MatchState } from "../../rules/state.ts";
import { waitSeenBy } from "../../rules/waits/wait.ts";
import { changesOf, shown, type Change } from "./fault.ts";
import { nameOf, scrambled, sightOf, type Viewer } from "./leaks.ts";

/** So many scrambles are taken to touch every place that `scramble` can. */
const SCRAMBLES = 12;
/** An event that repeats a secret in so many draws does not do so by chance. */
const DRAWS = 40;
const [LOG, TITLE] = ["The log", "The question's title"];
const [LABELS, VIEWS] = ["A label of match.show()", "A view that match.show() notes"];
/** What `match.name` gives. */
const NAME = /\u2068.*?\u2069/g;

/** A step as it was taken. */
export interface Taken {
  /** The state before it, in JSON. */
  before: string;
  step: Step;
  shown: Shown[];
  emitted: Emitted[];
}

interface Take {
  state: MatchState;
  /** The labels and views that reach the viewer. */
  steps: ShownStep[];
  /** All the labels, also of views that do not differ for the viewer. */
  labels: string[];
  emitted: Emitted[];
  /** The number of the last line of a flow's log before the step. */
  logged: number;
  /** Packed, so that it compares as plain data. */
  world: unknown;
  /** `next` drew random numbers, so its wait may differ for no secret's sake. */
  waitIsDrawn?: boolean;
}

type StepsIn = (shown: Shown[]) => ShownStep[];

const NO_VIEW = { shared: undefined, own: undefined };

export function leakInStep(machine: Machine, taken: Taken, viewer: Viewer): string | undefined {
  const earlier = JSON.parse(taken.before) as MatchState;
  // Both takes begin from the same view, or they are not compared.
  let lastView: ShownStep["view"] | undefined;
  const last = (): ShownStep["view"] =>
    (lastView ??= machine.fork(taken.before).view(viewer) ?? NO_VIEW);
  const stepsIn: StepsIn = (shown) => (shown.length > 0 ? stepsFor(shown, viewer, last()) : []);
  const real: Take = {
    steps: stepsIn(taken.shown),
    labels: taken.shown.map(({ label }) => label),
    state: machine.state,
    world: pack(machine.rules, machine.state.world),
    emitted: taken.emitted,
    logged: lastLineOf(earlier),
  };
  const report = (other: Take, leak: [string, unknown, unknown] | undefined): string | undefined =>
    leak && looksAlike(machine, other.state, viewer, leak[0] !== LOG && leak[0] !== TITLE)
      ? `${leak[0]} tells ${nameOf(viewer)} a secret: ${shown(leak[1])}, but ${shown(leak[2])} in a match that differs only in what scramble() hides. ${ADVICE}`
      : undefined;

  const drew = real.state.random.position !== earlier.random.position;
  const start =
    earlier.world !== undefined && scrambled(machine, taken.before, viewer, earlier.turns);
  const swapped = start && retake(machine, taken.step, start, stepsIn);
  if (swapped && drew) {
    // Cards may be shown and then shuffled away, which leaves no secret. So only the labels count.
    const { steps, labels } = swapped;
    swapped.steps = real.steps.map(({ label, view }, at) => ({
      label: labels.includes(label) ? label : (steps[at]?.label ?? label),
      view,
    }));
  }
  const leak = swapped && report(swapped, inWait(real, swapped) ?? inEvents(real, swapped, viewer));
  if (leak || !drew) return leak || undefined;

  // The secrets that this very step draws. Its other draws, such as a public die, differ too.
  const redraw = (draw: number): Take | undefined => {
    const random = { ...earlier.random, key: hashData([earlier.random.key, draw]) };
    return retake(machine, taken.step, { ...earlier, random }, stepsIn, draw);
  };
  const redrawn = redraw(0);
  // A draw that the viewer sees is no secret, and needs no more redrawing.
  if (!redrawn || !seesTheSame(machine, redrawn.state, viewer, false)) return undefined;
  const told = inEvents(real, redrawn, viewer);
  const echoed =
    told && echoesWorld(real, redraw, (take) => toldOf(take, viewer)) ? told : undefined;
  // A wait that is drawn may differ by chance, unless it follows a secret that is drawn with it.
  const awaited = ({ state }: Take): unknown => waitSeenBy(state, "public").awaited;
  const waited = inWait(real, redrawn);
  const isChance = waited && redrawn.waitIsDrawn && !echoesWorld(real, redraw, awaited);
  return report(redrawn, (isChance ? undefined : waited) ?? echoed);
}

const ADVICE =
  "Use a secret wait with a fixed ms, and emit a secret to its seat alone. What may be known belongs in the view.";

/** Undefined if the step is illegal there, ends the match, or meets a world that the rules never do. */
function retake(
  { rules, header }: Machine,
  step: Step,
  start: MatchState,
  stepsIn: StepsIn,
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
    snapshotOf(rules, start),
  );
  if (machine.apply({ ...step }) !== undefined || machine.state.phase !== "playing")
    return undefined;
  const noted = machine.takeShown();
  return {
    state: machine.state,
    world: pack(rules, machine.state.world),
    steps: stepsIn(noted),
    labels: noted.map(({ label }) => label),
    emitted: machine.takeEmitted(),
    logged: lastLineOf(start),
    waitIsDrawn,
  };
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

function lastLineOf({ flow, log }: MatchState): number {
  return (flow?.log ?? log)?.at(-1)?.number ?? 0;
}

/** What the step told the viewer beside its view. A flow makes its words once, so no view shows them change. */
function toldOf({ state, steps, emitted, logged }: Take, viewer: Viewer): Record<string, unknown> {
  const { title } = executionOf(state.world)?.open?.request.question ?? {};
  const isAsked = viewer !== "public" && isAwaited(state, viewer);
  return {
    "An event": emitted
      .filter(({ to }) => to === undefined || to === viewer)
      .map(({ event }) => event),
    [VIEWS]: steps.map(({ view }) => view),
    [LABELS]: steps.map(({ label }) => label),
    [LOG]: (state.flow?.log ?? state.log)?.flatMap(({ number, text }) =>
      number > logged ? text : [],
    ),
    [TITLE]: isAsked && typeof title === "string" ? title : undefined,
  };
}

function inEvents(real: Take, other: Take, viewer: Viewer): [string, unknown, unknown] | undefined {
  const [one, then] = [toldOf(real, viewer), toldOf(other, viewer)];
  // Words may well tell how a challenge went. They leak when they spell out what is still hidden.
  const spellsOut = (key: string): boolean =>
    [...changesOf(real.world, other.world)].some(
      (change) => repeats(String(one[key]), change.one) && repeats(String(then[key]), change.other),
    );
  const what = Object.keys(one).find(
    (key) => !sameData(one[key], then[key]) && ((key !== LOG && key !== TITLE) || spellsOut(key)),
  );
  if (what !== VIEWS) return what === undefined ? undefined : [what, one[what], then[what]];
  const [change] = changesOf(one[what], then[what]);
  return [`${what}, at ${["steps", ...change.keys].join(".")},`, change.one, change.other];
}

/** Whether some value in what is told, whenever another draw changes it, changes with one in the world. */
function echoesWorld(
  real: Take,
  redraw: (draw: number) => Take | undefined,
  told: (take: Take) => unknown,
): boolean {
  let suspects: string[] | undefined;
  let echoes = 0;
  for (let draw = 0; draw < DRAWS && suspects?.length !== 0; draw++) {
    const other = redraw(draw);
    if (!other) continue;
    const inWorld = [...changesOf(real.world, other.world)];
    const changes = [...changesOf(told(real), told(other))];
    const isEcho = ({ one, other: then }: Change): boolean =>
      inWorld.some((change) => repeats(one, change.one) && repeats(then, change.other));
    const cleared = changes.filter((change) => !isEcho(change)).map(pathOf);
    suspects = (suspects ?? changes.map(pathOf)).filter((path) => !cleared.includes(path));
    if (changes.some((change) => suspects!.includes(pathOf(change)))) echoes++;
  }
  return suspects !== undefined && suspects.length > 0 && echoes >= DRAWS / 2;
}

function repeats(told: unknown, value: unknown): boolean {
  const isWord = typeof value === "string" || typeof value === "number";
  return (
    sameData(told, value) ||
    (isWord && typeof told === "string" && told.replaceAll(NAME, "").includes(`${value}`))
  );
}

function seesTheSame(
  { rules, state }: Machine,
  other: MatchState,
  viewer: Viewer,
  readsWords: boolean,
): boolean {
  const [one, then] = [state, other].map((each) => {
    const sight = sightOf(rules, each, viewer) as View;
    if (readsWords) return sight;
    return {
      ...sight,
      log: undefined,
      question: sight.question && { ...sight.question, title: "" },
    };
  });
  return sameData(one, then);
}

/** Whether the viewer sees the same, and the worlds differ in just such places as `scramble` redraws. */
function looksAlike(
  machine: Machine,
  other: MatchState,
  viewer: Viewer,
  readsWords: boolean,
): boolean {
  const { rules, state } = machine;
  if (!seesTheSame(machine, other, viewer, readsWords)) return false;
  const hidden = new Set<string>();
  for (const each of [state, other]) {
    const json = snapshotOf(machine.rules, each);
    for (let draw = 0; draw < SCRAMBLES; draw++) {
      const { world } = scrambled(machine, json, viewer, draw);
      for (const change of changesOf(pack(rules, each.world), pack(rules, world)))
        hidden.add(pathOf(change));
    }
  }
  const isHidden = (path: string): boolean =>
    [...hidden].some((secret) => path.startsWith(secret) || secret.startsWith(path));
  const changes = [...changesOf(pack(rules, state.world), pack(rules, other.world))];
  return changes.length > 0 && changes.map(pathOf).every(isHidden);
}

const pathOf = ({ keys }: Change): string => `/${keys.map((key) => `${key}/`).join("")}`;
