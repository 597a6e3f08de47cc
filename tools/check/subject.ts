import { isRealTime } from "../../rules/contract.ts";
import { canonicalJson } from "../../rules/data.ts";
import { seededRandom } from "../../rules/fairness.ts";
import type { Random } from "../../rules/random.ts";
import type { Game } from "../../rooms/game.ts";
import type { FaultKind } from "./fault.ts";
import type { OwnField } from "./leaks.ts";
import { samplerOf } from "../../rules/samples.ts";

const PROBES = 24;

/** A game under check, with what its trials share. */
export interface Subject {
  game: Game;
  /** A random move or input that its shape accepts, if the draw gave one. */
  sample(random: Random): unknown;
  /** Moves to offer to `refuse` in every position. */
  probes: unknown[];
  /** A match that is still going after this many steps is taken to be endless. */
  maxSteps: number;
  allowed: FaultKind[];
  /** Whether `scramble` has ever changed a world. */
  scrambled: boolean;
  /** Whether `predict` has ever changed a view. */
  predicted: boolean;
  /** The first thing that the rules threw in a match that the stock bot imagined. */
  imaginedFault?: string;
  /** The paths of `smooth` that have named a number. */
  smoothed: Set<string>;
  /** By path. */
  ownFields: Map<string, OwnField>;
}

export function subjectOf(game: Game, maxSteps: number, allowed: FaultKind[]): Subject {
  const shape = isRealTime(game.rules) ? game.rules.input : game.rules.move;
  const draw = samplerOf(shape);
  const sample = (random: Random): unknown => shape.safeParse(draw(random)).data;
  const random = seededRandom("probes");
  const drawn = Array.from({ length: PROBES }, () => sample(random)).filter((m) => m !== undefined);
  const probes = [...new Map(drawn.map((move) => [canonicalJson(move), move])).values()];
  return {
    game,
    sample,
    probes,
    maxSteps,
    allowed,
    scrambled: false,
    predicted: false,
    smoothed: new Set(),
    ownFields: new Map(),
  };
}
