import type { Rules, SeatRange } from "../../rules/contract.ts";
import { parseOptions, seatRange } from "../../rules/options.ts";

/** The part of an option's JSON Schema that says what values it can take. */
interface Values {
  type?: unknown;
  enum?: unknown[];
  const?: unknown;
  anyOf?: Values[];
  minimum?: number;
  maximum?: number;
}

/** No match has more seats, so an option's bound beyond this is not a number of players. */
const MAX_COUNT = 250;

function extremesOf(option: Values): unknown[] {
  if (option.anyOf) return option.anyOf.flatMap(extremesOf);
  if (option.type === "boolean") return [false, true];
  if ("const" in option) return [option.const];
  const bounds = [option.minimum, option.maximum];
  return option.enum ?? bounds.filter((bound) => Math.abs(bound ?? Infinity) <= MAX_COUNT);
}

function rangeWith(rules: Rules, options: object): SeatRange | undefined {
  try {
    return seatRange(rules, parseOptions(rules, options));
  } catch {
    // This value does not go with the other options' defaults.
    return undefined;
  }
}

/** How many can play, found by trying each option's extremes. `schema` is that of the options. */
export function playerCount(rules: Rules, schema: object): SeatRange {
  const { properties = {} } = schema as { properties?: Record<string, Values> };
  const usual = seatRange(rules, parseOptions(rules));
  const players = { ...usual };
  for (const [key, option] of Object.entries(properties)) {
    for (const value of extremesOf(option)) {
      const { min, max } = rangeWith(rules, { [key]: value }) ?? usual;
      players.min = Math.min(players.min, min);
      players.max = Math.max(players.max, max);
    }
  }
  return players;
}
