// Runs a file of scenes, and turns each into steps. What a scene rigs in its world becomes an edit.
import type { Rules } from "../../rules/contract.ts";
import { sameData } from "../../rules/data.ts";
import { stepsOf, type Step } from "../../rules/journal.ts";
import { Machine } from "../../rules/machine.ts";
import * as testing from "../../rules/testing.ts";
import type { ServerPart } from "../../server/loader/build.ts";
import { evaluate, traceOf } from "../../server/loader/evaluate.ts";
import { asData, changesBetween } from "../dev/world.ts";
import type { Scene, Staged } from "./load.ts";

type Match = testing.LocalMatch<Rules>;

const STEPPING = ["move", "expire", "advance", "step", "join", "resign", "undo"];

/** For each match that a scene has made: the function that gives its steps. */
const journals = new WeakMap<object, () => Omit<Scene, "name">>();

function localMatch(...given: Parameters<typeof testing.localMatch<Rules>>): Match {
  const match = testing.localMatch(...given);
  const [{ rules }] = given;
  const edits: { index: number; step: Step }[] = [];
  /** The world as the last step left it, once the scene has had it in its hands. */
  let known: unknown;
  const stepsSoFar = (): Step[] => [...stepsOf(match.journal.entries)];

  function noteRigging(): void {
    if (known === undefined) return;
    const changes = changesBetween(known, (known = asData(rules, match.world)));
    if (changes.length > 0)
      edits.push({ index: stepsSoFar().length, step: { type: "edit", changes } });
  }

  const watched = new Proxy(match, {
    get(target, key) {
      if (key === "world") known ??= asData(rules, match.world);
      const member: unknown = Reflect.get(target, key);
      if (!STEPPING.includes(key as string)) return member;
      return (...args: unknown[]) => {
        noteRigging();
        const result = (member as (...all: unknown[]) => unknown)(...args);
        known &&= asData(rules, match.world);
        return result;
      };
    },
  });

  journals.set(watched, () => {
    noteRigging();
    const { header } = match.journal;
    const steps = stepsSoFar();
    for (const { index, step } of edits.toReversed()) steps.splice(index, 0, step);
    const again = new Machine(rules, header);
    for (const step of steps) again.retake(step);
    if (sameData(asData(rules, again.state.world), asData(rules, match.world)))
      return { header, steps };
    throw new Error("Its steps and edits lead to another world when they are taken again.");
  });
  return watched;
}

async function stage(name: string, exported: unknown): Promise<Staged[]> {
  // A function that takes something is what other scenes are made with.
  const isScene = typeof exported === "function" && exported.length === 0;
  try {
    const match: unknown = isScene ? await (exported as () => unknown)() : exported;
    const journal = journals.get(match as object);
    if (journal) return [{ name, ...journal() }];
    return isScene ? [{ name, fault: "does not return a localMatch." }] : [];
  } catch (error) {
    return [{ name, fault: `throws ${traceOf(error)}` }];
  }
}

export default async function stageAll(part: ServerPart): Promise<Staged[]> {
  const loaded = await evaluate(part, { "roomwright/testing": { ...testing, localMatch } });
  const scenes: Staged[] = [];
  for (const [name, exported] of Object.entries(loaded.exported)) {
    scenes.push(...(await stage(name, exported)));
  }
  return scenes;
}
