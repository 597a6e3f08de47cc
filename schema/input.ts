import { schema, t } from "@colyseus/schema";
import { z, type ZodType } from "zod";
import type { SchemaClass } from "./envelope.ts";

type Shape = z.core.JSONSchema.JSONSchema;

// Each carries every value exactly, so that a client predicts with the very input that is played.
const BUILDERS = { boolean: t.boolean, integer: t.number, number: t.float64, string: t.string };

/** The schema that carries a real-time game's input. Throws for one that is not flat. */
export function inputSchemaOf(input: ZodType): SchemaClass {
  const { type, properties = {} } = z.toJSONSchema(input, { io: "input", unrepresentable: "any" });
  if (type !== "object") throw new TypeError("its input must be a z.object()");
  const fields = Object.entries(properties).map(([name, shape]) => {
    const kind = typeOf(shape as Shape);
    if (!Object.hasOwn(BUILDERS, kind)) {
      throw new TypeError(`input.${name} must be a number, a boolean or a string`);
    }
    return [name, BUILDERS[kind as keyof typeof BUILDERS]()] as const;
  });
  // Colyseus cannot encode an input without fields.
  return schema(fields.length > 0 ? Object.fromEntries(fields) : { none: t.boolean() }, "Input");
}

/** That of a union is the one that all its members have. */
function typeOf({ type, anyOf }: Shape): string {
  const types = new Set(anyOf?.map(typeOf) ?? [type ?? []].flat());
  if (types.has("number")) types.delete("integer");
  return [...types].join(" or ");
}
