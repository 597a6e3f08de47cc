import { schema, t, type SchemaType } from "@colyseus/schema";

/**
 * Carries any JSON value, as a tree whose nodes are the entries of one map of strings. A change
 * costs the nodes that it touches, and makes no Colyseus object, whose id others could count.
 *
 * An entry's key is the node's id, then `"name":` for a member of an object. Its value is the id of
 * the next sibling, if there is one, then the node's kind and body. Ids are in base 36.
 */
export const Json = schema({ $json: t.map("string") }, "Json");
export type Json = SchemaType<typeof Json>;

export const ROOT_ID = "0";

/**
 * The body of a `leaf` is JSON. That of the others is the id of their first child, if any. The
 * children of a `text` are the pieces of a string, and those of a `bulk` the pieces of its JSON.
 */
export const KINDS = { leaf: "=", array: "[", object: "{", text: "+", bulk: "#" } as const;
export type Kind = (typeof KINDS)[keyof typeof KINDS];

interface Entry {
  label: string;
  next: string;
  kind: string;
  body: string;
}

/** The value that a decoded `Json` holds, as a fresh copy. */
export function readJson({ $json }: Json): unknown {
  const entries = new Map<string, Entry>();
  $json.forEach((value, key) => {
    const labelAt = idLength(key);
    const kindAt = idLength(value);
    entries.set(key.slice(0, labelAt), {
      label: key.slice(labelAt),
      next: value.slice(0, kindAt),
      kind: value[kindAt],
      body: value.slice(kindAt + 1),
    });
  });
  const root = entries.get(ROOT_ID);
  return root && JSON.parse(textOf(root, entries));
}

function idLength(text: string): number {
  return text.search(/\W|$/);
}

function textOf({ kind, body }: Entry, entries: Map<string, Entry>): string {
  if (kind === KINDS.leaf) return body;
  const parts: string[] = [];
  for (let child = entries.get(body); child; child = entries.get(child.next)) {
    parts.push(child.label + textOf(child, entries));
  }
  if (kind === KINDS.array) return `[${parts.join()}]`;
  if (kind === KINDS.object) return `{${parts.join()}}`;
  const text = `"${parts.map((part) => part.slice(1, -1)).join("")}"`;
  return kind === KINDS.text ? text : (JSON.parse(text) as string);
}
