import { SEMANTICS } from "../../rules/journal.ts";
import { versionOf } from "../../rules/contract.ts";
import { seededRandom } from "../../rules/fairness.ts";
import { parseOptions, seatRange } from "../../rules/options.ts";
import { MAX_SEATS } from "../../rules/seats.ts";
import { Refusal } from "../../rules/text/refusal.ts";
import type { Scene } from "../scenes/load.ts";
import type { TrialSetup } from "./runs.ts";
import type { Subject } from "./subject.ts";
import { samplerOf } from "../../rules/samples.ts";

/** Each view is inspected, so only a few short matches have more. */
const USUAL_SEATS = 6;
const MATCHES_PER_FULL_TABLE = 20;
const STEPS_AT_FULL_TABLE = 100;
/** Drawn options may make a match long on purpose. */
const STEPS_WITH_DRAWN_OPTIONS = 500;
const MATCHES_PER_PROBE = 25;
const MATCHES_PER_QUITTER = 8;
/** Shares no factor with the others, so that scenes get players of every manner. */
const MATCHES_PER_SCENE = 7;

/**
 * Plans the matches of a check by number. Every third has options drawn from their shape, unless
 * they are given, and every second has unruly players. Few of those may give the match up. Each
 * scene begins one of the first matches, and they take turns at some of the rest.
 */
export function plannerOf(
  { game, seed, options: fixed }: Pick<Subject, "game" | "seed" | "options">,
  maps: Record<string, string>,
  scenes: Scene[] = [],
): (index: number) => TrialSetup {
  const { rules } = game;
  const draw = rules.options && fixed === undefined ? samplerOf(rules.options) : undefined;

  function prepared(given: unknown): unknown {
    const options = parseOptions(rules, given);
    return game.prepare?.(options, maps) ?? options;
  }

  return (index) => {
    const random = seededRandom("plan", seed, index);
    const manner =
      index % MATCHES_PER_QUITTER === 3 ? "quitting" : index % 2 === 1 ? "unruly" : "orderly";
    const takesTurn = index % MATCHES_PER_SCENE === 0 && index > 0;
    const scene =
      scenes[index - 1] ?? (takesTurn && scenes[(index / MATCHES_PER_SCENE) % scenes.length]);
    if (scene)
      return {
        header: scene.header,
        seats: 0,
        manner,
        scene: { ...scene, seed: `${seed}-${index}` },
      };
    let drawn: unknown;
    if (draw && index % 3 === 2) {
      const given = draw(random) as Record<string, unknown>;
      if ("map" in given && game.maps) given.map = random.pick(Object.keys(maps));
      try {
        drawn = prepared(given);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
    }
    const options = drawn ?? prepared(fixed);
    const { min, max } = seatRange(rules, options);
    const fewest = Math.max(1, min);
    const most = Math.max(fewest, Math.min(max, USUAL_SEATS));
    const isFull = max > most && index % MATCHES_PER_FULL_TABLE === 4;
    const seats = isFull ? Math.min(max, MAX_SEATS) : fewest + random.int(most - fewest + 1);
    const cutAt = drawn === undefined ? undefined : STEPS_WITH_DRAWN_OPTIONS;
    return {
      header: {
        game: game.name,
        version: versionOf(rules),
        semantics: SEMANTICS,
        options,
        secret: "",
        seed: `${seed}-${index}`,
      },
      seats,
      manner,
      cutAt: isFull ? seats + STEPS_AT_FULL_TABLE : cutAt,
      probeAt: index % MATCHES_PER_PROBE === 1 ? random.float() : undefined,
    };
  };
}
