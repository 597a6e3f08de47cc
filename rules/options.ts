import { z } from "zod";
import { isArena, type Rules, type SeatRange } from "./contract.ts";
import { isRecord, throughJson } from "./data.ts";
import { parseOrRefuse } from "./text/complaint.ts";
import { printable } from "./text/printable.ts";
import { Refusal } from "./text/refusal.ts";

/** A game's options with their defaults filled in. Throws a `Refusal` that names a bad one. */
export function parseOptions(rules: Rules, given: unknown = {}): Record<string, unknown> {
  if (!isRecord(given)) throw badOptions("expected an object");
  const options = (rules.options ? parseOrRefuse("options", rules.options, given) : {}) as object;
  // zod drops unknown keys, and a misspelt option would quietly take its default.
  const unknown = Object.keys(given).find(
    (key) => given[key] !== undefined && !Object.hasOwn(options, key),
  );
  if (unknown !== undefined) {
    throw badOptions(`this game has no option "${printable(unknown.slice(0, 40))}"`);
  }
  return throughJson(options) as Record<string, unknown>;
}

function badOptions(why: string): Refusal {
  return new Refusal({ code: "badRequest", message: `Bad options: ${why}.` });
}

export function seatRange(rules: Rules, options: unknown): SeatRange {
  const { seats } = rules;
  const range = typeof seats === "number" ? { min: seats, max: seats } : seats(options);
  return isArena(rules) ? { ...range, min: 1 } : range;
}

type Shape = z.core.JSONSchema.JSONSchema;

const openOptions = new WeakMap<Rules, string[]>();

/** The options that cannot hold what a host has typed, such as a secret word. */
export function openOptionsOf(rules: Rules): string[] {
  if (!openOptions.has(rules)) {
    const shape = rules.options ?? z.object({});
    const { properties = {} } = z.toJSONSchema(shape, { io: "input", unrepresentable: "any" });
    const names = Object.keys(properties).filter((name) => holdsNoText(properties[name]));
    openOptions.set(rules, names);
  }
  return openOptions.get(rules)!;
}

function holdsNoText(given: unknown): boolean {
  const shape = (given ?? {}) as Shape;
  if (shape.enum || "const" in shape) return true;
  const variants = shape.anyOf ?? shape.oneOf;
  if (variants) return variants.every(holdsNoText);
  return [shape.type].flat().every((type) => {
    if (type === "array") return (shape.prefixItems ?? [shape.items]).every(holdsNoText);
    if (type !== "object") return type !== "string" && type !== undefined;
    return !shape.additionalProperties && Object.values(shape.properties ?? {}).every(holdsNoText);
  });
}
