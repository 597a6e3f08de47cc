import { Decoder, type Schema } from "@colyseus/schema";
import { idsFrom, ROOT_ID } from "../../rooms/wire/draft.ts";
import { Misfit } from "../../schema/misfit.ts";
import { Sent } from "../../rooms/wire/sent.ts";
import { isRecord } from "../../rules/data.ts";
import { Json } from "../../schema/json.ts";
import { readView } from "../../schema/read.ts";
import { fieldsOf } from "../../schema/fields.ts";
import type { SchemaClass } from "../../schema/envelope.ts";
import { differenceOf, Fault } from "./fault.ts";

/** One view's way to a client: the rooms' patches, then Colyseus's decoder. */
export class Wire {
  readonly #type: SchemaClass;
  readonly #sent: Sent;
  readonly #decoder: Decoder;

  constructor(type: SchemaClass, appendOnly?: string[]) {
    this.#type = type;
    this.#sent = new Sent(type, idsFrom(ROOT_ID, 1), appendOnly);
    // As a client's own classes do, it starts with no defaults.
    this.#decoder = new Decoder((type as typeof Schema).initializeForDecoder());
  }

  /** Throws a `Fault` unless the client ends up with exactly this view. */
  carry(view: unknown, name: string): void {
    const stray = undeclared(view, this.#type, name);
    if (stray) throw new Fault("schema", `${stray} is in the view but not in the schema.`);
    try {
      this.#decoder.decode(this.#sent.update(view, name));
    } catch (error) {
      throw error instanceof Misfit ? new Fault("schema", `${error.message}.`) : error;
    }
    const difference = differenceOf(view, readView(this.#decoder.state as object), name);
    if (!difference) return;
    const { path, one, other } = difference;
    throw new Fault(
      "decoded",
      `${path} is ${one} in the view, but arrives as ${other}. ${adviceOn(one)}`,
    );
  }
}

function adviceOn(value: string): string {
  if (value === "null") return "No schema carries null: use undefined.";
  if (value === "undefined") return "Give the field a value, or make it optional().";
  if (!Number.isNaN(Number(value))) return "t.number() carries any number exactly.";
  return "Is the array in appendOnly?";
}

function undeclared(view: unknown, type: SchemaClass, path: string): string | undefined {
  if (type === Json || !isRecord(view)) return undefined;
  for (const [key, value] of Object.entries(view)) {
    if (value === undefined) continue;
    const field = fieldsOf(type).find(({ name }) => name === key);
    if (!field) return `${path}.${key}`;
    if (typeof field.item === "string") continue;
    const single = field.kind === "one";
    for (const [index, item] of Object.entries(single ? [value] : (value ?? {}))) {
      const stray = undeclared(item, field.item, `${path}.${key}${single ? "" : `[${index}]`}`);
      if (stray) return stray;
    }
  }
  return undefined;
}
