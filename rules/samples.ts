import { z, type ZodType } from "zod";
import type { Random } from "./random.ts";

type Shape = z.core.JSONSchema.JSONSchema;

/** Where a shape sets no bound, small numbers are the ones that a game may accept. */
const USUAL = { min: -1, max: 9 };
const MAX_DEPTH = 6;
/** What a player may type, and what goes wrong as the key of an object or on the wire. */
const AWKWARD_TEXTS = ["constructor", "__proto__", "toString", "length", "0", "", "é😀"];

/**
 * Makes random values of a shape. A few may fail its refinements. A flow gives one to a seat that
 * is late with a free answer, so stored matches depend on exactly what is drawn here.
 */
export function samplerOf(type: ZodType): (random: Random) => unknown {
  const shape = z.toJSONSchema(type, { io: "input", unrepresentable: "any" });
  return (random) => sample(shape, random, 0);
}

function sample(given: unknown, random: Random, depth: number): unknown {
  const shape = (given ?? {}) as Shape;
  const inner = (part: unknown): unknown => sample(part, random, depth + 1);
  if (depth > MAX_DEPTH) return null;
  if ("const" in shape) return shape.const;
  if (shape.enum) return random.pick(shape.enum);
  const variants = shape.anyOf ?? shape.oneOf;
  if (variants) return inner(random.pick(variants));
  switch (random.pick([shape.type].flat())) {
    case "object": {
      const fields = Object.entries(shape.properties ?? {});
      const chosen = fields.filter(([key]) => shape.required?.includes(key) || random.int(2) === 0);
      return Object.fromEntries(chosen.map(([key, field]) => [key, inner(field)]));
    }
    case "array": {
      if (shape.prefixItems) return shape.prefixItems.map(inner);
      const length = Math.min((shape.minItems ?? 0) + random.int(4), shape.maxItems ?? Infinity);
      return Array.from({ length }, () => inner(shape.items));
    }
    case "integer":
      return Math.round(numberOf(shape, random));
    case "number":
      return numberOf(shape, random);
    case "boolean":
      return random.int(2) === 0;
    case "string":
      if (shape.default === undefined && random.int(4) === 0) return random.pick(AWKWARD_TEXTS);
      return shape.default ?? random.pick(["a", "b", "c"]).repeat(shape.minLength || 1);
    default:
      return shape.default ?? null;
  }
}

function numberOf(shape: Shape, random: Random): number {
  const bound = (...limits: unknown[]): number | undefined =>
    limits.find((l): l is number => typeof l === "number" && Math.abs(l) < Number.MAX_SAFE_INTEGER);
  const lowest = bound(shape.minimum, shape.exclusiveMinimum);
  const highest = bound(shape.maximum, shape.exclusiveMaximum);
  const span = USUAL.max - USUAL.min;
  const min = lowest ?? Math.min(USUAL.min, (highest ?? Infinity) - span);
  const max = highest ?? min + span;
  // Faults gather at the ends.
  if (random.int(4) === 0) return random.pick([min, max]);
  return min + random.float() * (max - min);
}
