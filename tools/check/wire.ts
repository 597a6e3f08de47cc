import { Decoder, Encoder } from "@colyseus/schema";
import { isRecord } from "../../rules/data.ts";
import { Json } from "../../schema/json.ts";
import { Mirror } from "../../schema/mirror.ts";
import { Misfit } from "../../schema/misfit.ts";
import { readView } from "../../schema/read.ts";
import { fieldsOf } from "../../schema/fields.ts";
import type { SchemaClass } from "../../schema/envelope.ts";
import { differenceOf, Fault } from "./fault.ts";

const patch = new Uint8Array(16 * 1024 * 1024);

/** One view's way to a client: the rooms' mirror, then Colyseus's encoder and decoder. */
export class Wire {
  readonly #type: SchemaClass;
  readonly #mirror: Mirror;
  readonly #encoder: Encoder;
  readonly #decoder: Decoder;

  constructor(type: SchemaClass, appendOnly?: string[]) {
    const state = new type();
    this.#type = type;
    this.#encoder = new Encoder(state);
    this.#mirror = new Mirror(state, appendOnly);
    this.#decoder = new Decoder(new type());
  }

  /** Throws a `Fault` unless the client ends up with exactly this view. */
  carry(view: unknown, name: string): void {
    const stray = undeclared(view, this.#type, name);
    if (stray) throw new Fault("schema", `${stray} is in the view but not in the schema.`);
    try {
      this.#mirror.update(view, name);
    } catch (error) {
      throw error instanceof Misfit ? new Fault("schema", `${error.message}.`) : error;
    }
    this.#decoder.decode(this.#encoder.encode({ offset: 0 }, undefined, patch));
    this.#encoder.discardChanges();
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
  if (value === "undefined") return "Give the field a value, or take away its default.";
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
