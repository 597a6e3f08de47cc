import { isRealTime } from "../../rules/contract.ts";
import { canonicalJson, copyOf } from "../../rules/data.ts";
import { seededRandom } from "../../rules/fairness.ts";
import type { Random } from "../../rules/random.ts";
import { samplerOf } from "../../rules/samples.ts";
import type { Game } from "../../match/game.ts";
import { stepLimitOf } from "../../rules/table.ts";
import type { FaultKind } from "./fault.ts";
import { nothingSeen, type Seen } from "./seen.ts";

const PROBES = 24;

export interface Settings {
  matches: number;
  seconds: number;
  seed: string;
  options?: unknown;
  /** A match that is still going after this many steps is taken to be endless. */
  maxSteps?: number;
  allowed: FaultKind[];
  /** Each seat is given one of these. */
  seatData: unknown[];
}

/** A game under check, with what its trials share. */
export interface Subject extends Settings {
  game: Game;
  maxSteps: number;
  /** A random move as it is sent, or a parsed input, if the draw gave one that its shape accepts. */
  sample(random: Random): unknown;
  /** Parsed moves to offer to `refuse` in every position. */
  probes: unknown[];
  seen: Seen;
}

export function subjectOf(game: Game, settings: Settings): Subject {
  const { rules } = game;
  const shape = isRealTime(rules) ? rules.input : rules.move;
  const draw = samplerOf(shape);
  function sample(random: Random): unknown {
    const sent = draw(random);
    const { success, data } = shape.safeParse(copyOf(sent));
    return success && !isRealTime(rules) ? sent : data;
  }
  const random = seededRandom("probes");
  const drawn = Array.from({ length: PROBES }, () => draw(random));
  const distinct = [...new Map(drawn.map((move) => [canonicalJson(move), move])).values()];
  const probes = distinct.map((move) => shape.safeParse(move).data).filter((m) => m !== undefined);
  const maxSteps = settings.maxSteps ?? stepLimitOf(rules);
  return { ...settings, game, maxSteps, sample, probes, seen: nothingSeen() };
}
