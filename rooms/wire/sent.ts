import { notPlain } from "../../rules/data.ts";
import type { SchemaClass } from "../../schema/envelope.ts";
import { Json } from "../../schema/json.ts";
import { newStruct, patchStruct, readStruct, writeStruct, type Struct } from "./declared.ts";
import { draft, out, reserveId, type Ids } from "./draft.ts";
import { Node, readNode, writeNode } from "./json-node.ts";
import { become, patchNode } from "./json-patch.ts";
import { partOf } from "./layout.ts";
import { Misfit, TooLarge } from "../../schema/misfit.ts";

/** The most that a view without a schema may take as JSON. It bounds how long one keeps the thread. */
const MAX_CHARS = 250_000;
/** No byte of a patch makes a view's JSON longer by more than this. */
const CHARS_A_BYTE = 5;

/**
 * What clients have been sent of one view. It turns plain data into @colyseus/schema's patches,
 * which depend on nothing but the views that it has been given.
 */
export class Sent {
  readonly id: number;

  readonly #type: SchemaClass;
  readonly #ids: Ids;
  readonly #appendOnly: readonly string[] | undefined;
  readonly #root: Node | Struct;
  /** The view's JSON is no longer than this, so it seldom needs measuring. */
  #chars = 0;

  /** It takes the next of `ids` for itself, and starts with no value in any field. */
  constructor(type: SchemaClass, ids: Ids, appendOnly?: readonly string[]) {
    this.id = reserveId(ids);
    this.#type = type;
    this.#ids = ids;
    this.#appendOnly = appendOnly;
    this.#root = type === Json ? new Node(this.id, 0) : newStruct(type, this.id);
  }

  /** Whether the view was over half its limit when it was last measured. */
  get isNearLimit(): boolean {
    return this.#chars > MAX_CHARS / 2;
  }

  /**
   * The patch to this view, or to `only` these of its declared fields. Throws a `Misfit` that starts
   * with `name`, having changed nothing.
   */
  update(view: unknown, name: string, only?: readonly string[]): Uint8Array {
    return this.#draft(view, name, true, only);
  }

  /** Throws what `update` would, and changes nothing. */
  check(view: unknown, name: string): void {
    this.#draft(view, name, false);
  }

  /** All of the view, for a client that has none of it. */
  whole(): Uint8Array {
    const root = this.#root;
    return draft(this.id, this.#ids, () => {
      if (root instanceof Node) writeNode(root);
      else writeStruct(root);
      return true;
    });
  }

  /** A copy of what clients hold. */
  read(): unknown {
    const root = this.#root;
    return root instanceof Node ? readNode(root) : readStruct(root, this.#type);
  }

  #draft(view: unknown, name: string, stands: boolean, only?: readonly string[]): Uint8Array {
    const root = this.#root;
    try {
      return draft(this.id, this.#ids, () => {
        if (!(root instanceof Node)) {
          const part = only && { ...root, layout: partOf(root.layout, only) };
          patchStruct(part ?? root, view, this.#appendOnly);
        } else {
          const chars = this.#patchJson(root, view);
          if (stands) this.#chars = chars;
        }
        return stands;
      });
    } catch (error) {
      throw error instanceof Misfit ? error.within(name) : error;
    }
  }

  /** Returns the new bound on the length of its JSON. */
  #patchJson(root: Node, view: unknown): number {
    if (view === undefined) {
      become(root, new Node(root.id, 0));
      return 0;
    }
    try {
      patchNode(root, view);
    } catch (error) {
      // The path is looked for only now, so that a view that fits pays nothing for it.
      const flaw = notPlain(view, "");
      throw flaw === undefined ? error : new Misfit(`${flaw}, which JSON cannot carry`);
    }
    const bound = this.#chars + CHARS_A_BYTE * out.offset;
    const isUnsure = bound > (this.isNearLimit ? MAX_CHARS : MAX_CHARS / 2);
    const chars = isUnsure ? JSON.stringify(view).length : bound;
    if (chars <= MAX_CHARS) return chars;
    throw new TooLarge(
      ` takes ${chars} characters as JSON, and may take ${MAX_CHARS}. Put what never changes in fixed()`,
    );
  }
}
