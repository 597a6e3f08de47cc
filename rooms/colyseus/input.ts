import type { Client } from "@colyseus/core";

type Fields = Record<string, unknown>;

/**
 * Colyseus starts every field of a client's `_input` at 0, false or "", and a client sends only what
 * it sets. These fields are to be absent until then, or have the default of their schema.
 */
export function unsetInputFields(client: Client, names: readonly string[]): void {
  const { _input: input } = client as Client & { _input: Fields };
  const fresh = new (input.constructor as new () => Fields)();
  for (const name of names) input[name] = fresh[name];
}
