import { z } from "zod";
import type { TurnRules } from "../../rules/contract.ts";
import { isRecord } from "../../rules/data.ts";
import { seededRandom } from "../../rules/fairness.ts";
import { samplerOf } from "../../rules/samples.ts";

type Shape = z.core.JSONSchema.JSONSchema;

/** A range of more whole numbers than this is not gone through. */
const MAX_RANGE = 64;
/** The rules judge only whole moves, so a field is tried in so many random ones. */
const SAMPLES = 200;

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
 * What the shape of a move says that its fields can be, such as "action: split". What only `anytime`
 * and `unlisted` moves have is left out, since a turn's choices never show it.
 */
export function declaredTraits({ move, anytime, unlisted }: TurnRules): string[] {
  const [draw, random] = [samplerOf(move), seededRandom("traits")];
  const samples = Array.from({ length: SAMPLES }, () => draw(random)).filter(isRecord);
  const turnTraits = (part: unknown, wholes = [part]): string[] => {
    const parsed = wholes.map((whole) => move.safeParse(whole)).filter(({ success }) => success);
    const isUnseen = parsed.every(({ data }) => anytime?.(data) || unlisted?.(data));
    return parsed.length > 0 && isUnseen ? [] : traitsOf(part);
  };
  const fieldTraits = (name: string, value: unknown): string[] =>
    turnTraits(
      { [name]: value },
      samples.filter((each) => name in each).map((each) => ({ ...each, [name]: value })),
    );
  const traitsIn = (shape: Shape): string[] => [
    ...(valuesOf(shape) ?? []).flatMap((value) => turnTraits(value)),
    ...(shape.anyOf ?? shape.oneOf ?? []).flatMap((each) => traitsIn(each as Shape)),
    ...Object.entries(shape.properties ?? {}).flatMap(([name, field]) =>
      (valuesOf(field) ?? []).flatMap((value) => fieldTraits(name, value)),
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
