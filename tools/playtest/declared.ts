import { z } from "zod";
import type { TurnRules } from "../../rules/contract.ts";
import { isRecord } from "../../rules/data.ts";

type Shape = z.core.JSONSchema.JSONSchema;

/** A range of more whole numbers than this is not gone through. */
const MAX_RANGE = 64;

/** Every value that a field's JSON Schema allows, if they are few. */
export function valuesOf(field: unknown): unknown[] | undefined {
  const shape = (field ?? {}) as Shape;
  const { type, minimum = -Infinity, maximum = Infinity } = shape;
  if ("const" in shape) return [shape.const];
  if (shape.enum) return shape.enum;
  if (type === "boolean") return [false, true];
  if (type === "integer" && maximum - minimum < MAX_RANGE) {
    return Array.from({ length: maximum - minimum + 1 }, (_, index) => minimum + index);
  }
  const alternatives = (shape.anyOf ?? shape.oneOf)?.map(valuesOf);
  return alternatives?.every(Boolean) ? alternatives.flat() : undefined;
}

/**
 * What the shape of a move says that its fields can be, such as "action: split". Bots make no
 * `anytime` moves, so a playtest can tell nothing of those.
 */
export function declaredTraits({ move, anytime }: TurnRules): string[] {
  const turnTraits = (part: unknown): string[] => {
    const whole = move.safeParse(part);
    return whole.success && anytime?.(whole.data) ? [] : traitsOf(part);
  };
  const traitsIn = (shape: Shape): string[] => [
    ...(valuesOf(shape) ?? []).flatMap(turnTraits),
    ...(shape.anyOf ?? shape.oneOf ?? []).flatMap((each) => traitsIn(each as Shape)),
    ...Object.entries(shape.properties ?? {}).flatMap(([name, field]) =>
      (valuesOf(field) ?? []).flatMap((value) => turnTraits({ [name]: value })),
    ),
  ];
  return [...new Set(traitsIn(z.toJSONSchema(move, { io: "input", unrepresentable: "any" })))];
}

/** A move's fields in words. Together they name the move. */
export function traitsOf(move: unknown): string[] {
  if (!isRecord(move)) return [inWords(move)];
  const fields = Object.entries(move).filter(([, value]) => value !== undefined);
  return fields.map(([name, value]) => `${name}: ${inWords(value)}`);
}

export function inWords(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}
