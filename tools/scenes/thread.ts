// Runs a file of scenes, and turns each into steps. What a scene rigs in its world becomes an edit.
import { gamesIn, type Game } from "../../match/game.ts";
import type { Rules } from "../../rules/contract.ts";
import { sameData, throughJson } from "../../rules/data.ts";
import { entriesOf, stepsOf, type Step } from "../../rules/journal.ts";
import { Machine } from "../../rules/machine.ts";
import * as testing from "../../rules/testing.ts";
import type { ServerPart } from "../../server/loader/build.ts";
import { evaluate, traceOf } from "../../server/loader/evaluate.ts";
import { asData, changesBetween } from "../dev/world.ts";
import type { Scene, Staged } from "./load.ts";

type Match = testing.LocalMatch<Rules>;

const STEPPING = ["move", "expire", "advance", "step", "join", "resign", "undo"];

/** For each match that a scene has made: the function that gives its steps. */
const journals = new WeakMap<object, () => Omit<Scene, "name"> & { rules: Rules }>();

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

  function riggedSteps(): Step[] {
    noteRigging();
    const steps = stepsSoFar();
    for (const { index, step } of edits.toReversed()) steps.splice(index, 0, step);
    return steps;
  }

  const watched = new Proxy(match, {
    get(target, key) {
      if (key === "world") known ??= asData(rules, match.world);
      // Another scene may go on from it.
      if (key === "journal")
        return { ...match.journal, entries: throughJson(entriesOf(riggedSteps())) };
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
    const { header } = match.journal;
    const steps = riggedSteps();
    const again = new Machine(rules, header);
    for (const step of steps) again.retake(step);
    if (sameData(asData(rules, again.state.world), asData(rules, match.world)))
      return { header, steps, rules };
    throw new Error("Its steps and edits lead to another world when they are taken again.");
  });
  return watched;
}

/** A match of bare rules names no game, and belongs to those that have these rules. */
function scenesFor(games: Game[], rules: Rules, scene: Scene): Staged[] {
  if (scene.header.game !== "local") return [scene];
  const owners = games.filter((game) => game.rules === rules || games.length === 1);
  if (owners.length === 0)
    return [{ name: scene.name, fault: "has the rules of no game. Give localMatch() the game." }];
  return owners.map(({ name }) => ({ ...scene, header: { ...scene.header, game: name } }));
}

async function stage(name: string, exported: unknown, games: Game[]): Promise<Staged[]> {
  // A function that takes something is what other scenes are made with.
  const isScene = typeof exported === "function" && exported.length === 0;
  try {
    const match: unknown = isScene ? await (exported as () => unknown)() : exported;
    const journal = journals.get(match as object);
    if (journal) {
      const { rules, ...scene } = journal();
      return scenesFor(games, rules, { name, ...scene });
    }
    return isScene ? [{ name, fault: "does not return a localMatch." }] : [];
  } catch (error) {
    return [{ name, fault: `throws ${traceOf(error)}` }];
  }
}

export default async function stageAll(part: ServerPart): Promise<Staged[]> {
  const loaded = await evaluate(part, { "roomwright/testing": { ...testing, localMatch } });
  const games = gamesIn((loaded.exported as { $games: object }).$games);
  const scenes: Staged[] = [];
  for (const [name, exported] of Object.entries(loaded.exported)) {
    scenes.push(...(await stage(name, exported, games)));
  }
  return scenes;
}
