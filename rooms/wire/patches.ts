import { Encoder, OPERATION, Reflection } from "@colyseus/schema";
import type { Showing } from "../../match/match.ts";
import { PLAY_FIELDS } from "../../match/telling.ts";
import { isArena, type View } from "../../rules/contract.ts";
import type { Viewer } from "../../rules/state.ts";
import {
  Envelope,
  matchSchema,
  SPECTATOR_KEY,
  UNDOS,
  type EnvelopeData,
  type SchemaClass,
} from "../../schema/envelope.ts";
import { fieldsOf } from "../../schema/fields.ts";
import { readView } from "../../schema/read.ts";
import type { Game, GameSchemas } from "../../match/game.ts";
import {
  beside,
  clearItems,
  draft,
  editItem,
  idsFrom,
  NO_BYTES,
  reserveId,
  ROOT_ID,
  setField,
  writeNumber,
  writeString,
  type Ids,
} from "./draft.ts";
import { Sent } from "./sent.ts";

/** The private view of one seat, or that of the spectators. */
interface Own {
  readonly key: string;
  /** A seat's next player starts afresh, since a whole view holds traces of those before it. */
  readonly player: string | undefined;
  readonly sent: Sent;
  patch: Uint8Array;
}

/** One client's copy of the state. */
export interface Copy {
  /** Whose `own` it should have. */
  eyes: Viewer;
  /** The one that it was last sent. */
  own: Own | undefined;
  /** The state's `undo` as it should have it, and as it was last sent. */
  undo: number;
  sentUndo: number;
  /** It has been sent steps, which it plays at its next patch. */
  awaitsPatch: boolean;
}

/** The parts of one frame's body. */
type Parts = Uint8Array[];

// A client may hold the public structures, a seat's and the spectators'. Each kind has ids of its
// own, so that no id tells of another view. A seat's are the most, and get the most short ones.
const publicIds = (): Ids => idsFrom(ROOT_ID, 4);
const seatIds = (): Ids => idsFrom(1, 2);
const spectatorIds = (): Ids => idsFrom(2, 4);

/** They follow the envelope's fields. */
const SHARED_FIELD = fieldsOf(Envelope).length;
const OWN_FIELD = SHARED_FIELD + 1;

const UNDO_FIELD = fieldsOf(Envelope).findIndex(({ name }) => name === "undo");
const UNDO_PATCHES = UNDOS.map((_, undo) => Uint8Array.of(OPERATION.ADD | UNDO_FIELD, undo));

const handshakes = new WeakMap<GameSchemas, Uint8Array>();
const defaults = new WeakMap<SchemaClass, unknown>();

function defaultsOf(type: SchemaClass): unknown {
  if (!defaults.has(type)) defaults.set(type, readView(new type()));
  return defaults.get(type);
}

/** The arrays that can be trusted only to grow. An undo rewrites them, as a new life does its `own`. */
export function appendOnlyIn(
  part: "shared" | "own",
  { rules, schema }: Pick<Game, "rules" | "schema">,
): string[] | undefined {
  const isRewritten = ("undo" in rules && rules.undo) || (part === "own" && isArena(rules));
  return isRewritten ? undefined : schema.appendOnly;
}

/** A match's state as its clients have it, and the bytes that keep each of them up to date. */
export class Patches {
  readonly #state: EnvelopeData;
  readonly #rules: Game["rules"];
  readonly #schema: GameSchemas;
  readonly #ids = publicIds();
  readonly #envelope = new Sent(Envelope, beside(this.#ids));
  readonly #shared: Sent;
  #sharedPatch = NO_BYTES;
  /** The only fields of the envelope that the next patch can change, if they are known. */
  #changing: readonly string[] | undefined;
  /** The id of the map `own`. */
  readonly #ownsId: number;
  #owns: Map<Viewer, Own> | undefined;

  /** What changes in `state` goes out with the next patch. */
  constructor({ rules, schema }: Pick<Game, "rules" | "schema">, state: EnvelopeData) {
    this.#state = state;
    this.#rules = rules;
    this.#schema = schema;
    this.#shared = new Sent(schema.shared, this.#ids, appendOnlyIn("shared", { rules, schema }));
    this.#ownsId = reserveId(this.#ids);
    // A default in an array that only grows would stay.
    const empty = Object.fromEntries((schema.appendOnly ?? []).map((name) => [name, []]));
    const first = defaultsOf(schema.shared) as object | undefined;
    this.#shared.update(first && { ...first, ...empty }, "shared");
  }

  /** Call it once before each `flush`, in the same synchronous step. Throws a `Misfit`. */
  update({ open, sights, seatsChanged }: Showing): void {
    this.#changing = seatsChanged ? undefined : PLAY_FIELDS;
    if (!open.view) return;
    this.#sharedPatch = this.#shared.update(open.view.shared, "shared");
    this.#state.started = true;
    if (!this.#schema.own) return;
    const done = new Set<Viewer>();
    for (const [, { eyes, view }] of sights) {
      if (done.has(eyes) || !this.#hasOwn(eyes)) continue;
      done.add(eyes);
      const own = this.#ownOf(eyes);
      own.patch = own.sent.update(view!.own, "own");
      (this.#owns ??= new Map()).set(eyes, own);
    }
  }

  /** Throws what `update` would, and changes nothing. */
  check({ open, sights }: Showing): void {
    if (!open.view) return;
    this.#shared.check(open.view.shared, "shared");
    for (const [, { eyes, view }] of sights) {
      if (this.#hasOwn(eyes)) this.#ownOf(eyes).sent.check(view!.own, "own");
    }
  }

  isNearLimit(): boolean {
    if (this.#shared.isNearLimit) return true;
    if (this.#owns) for (const { sent } of this.#owns.values()) if (sent.isNearLimit) return true;
    return false;
  }

  /** What clients with these eyes hold. */
  read(eyes: Viewer): Pick<View, "shared" | "own"> {
    return { shared: this.#shared.read(), own: this.#owns?.get(eyes)?.sent.read() };
  }

  /** Describes the state's classes to a client that joins. */
  handshake(): Uint8Array {
    const schema = this.#schema;
    if (!handshakes.has(schema)) {
      const state = new (matchSchema(schema.shared, schema.own))();
      handshakes.set(schema, Uint8Array.from(Reflection.encode(new Encoder(state))));
    }
    return handshakes.get(schema)!;
  }

  /** The full state, for a client that has none of it. */
  whole(copy: Copy): Parts {
    const links = this.#write(() => {
      setField(ROOT_ID, SHARED_FIELD);
      writeNumber(this.#shared.id);
      setField(ROOT_ID, OWN_FIELD);
      writeNumber(this.#ownsId);
    });
    copy.own = this.#owns?.get(copy.eyes);
    const undo = UNDO_PATCHES[(copy.sentUndo = copy.undo)];
    return [undo, links, this.#envelope.whole(), this.#shared.whole(), ...this.#entry(copy.own)];
  }

  /** `send` must ask for the frames of every client that has had its full state. */
  flush(send: (framesFor: (copy: Copy) => Parts[]) => void): void {
    try {
      const envelope = this.#envelope.update(this.#state, "state", this.#changing);
      send((copy) => this.#framesFor(copy, envelope));
    } finally {
      this.#changing = undefined;
      this.#sharedPatch = NO_BYTES;
      if (this.#owns) for (const own of this.#owns.values()) own.patch = NO_BYTES;
    }
  }

  #framesFor(copy: Copy, envelope: Uint8Array): Parts[] {
    const before = copy.own;
    const own = this.#owns?.get(copy.eyes);
    const undo = copy.undo === copy.sentUndo ? NO_BYTES : UNDO_PATCHES[(copy.sentUndo = copy.undo)];
    if (own === before) return [[undo, envelope, this.#sharedPatch, own?.patch ?? NO_BYTES]];
    copy.own = own;
    const patch = [undo, envelope, this.#sharedPatch, ...this.#entry(own)];
    // A seat that watches on keeps its last view. Any other's ids must be dropped before they recur.
    if (!before || (own?.key === SPECTATOR_KEY && before.key !== SPECTATOR_KEY)) return [patch];
    return [[this.#write(() => clearItems(this.#ownsId))], patch];
  }

  /** Adds a view to the map `own`. */
  #entry(own: Own | undefined): Parts {
    if (!own) return [];
    const link = this.#write(() => {
      editItem(this.#ownsId, OPERATION.ADD, own.key === SPECTATOR_KEY ? 1 : 0);
      writeString(own.key);
      writeNumber(own.sent.id);
    });
    return [link, own.sent.whole()];
  }

  #write(write: () => void): Uint8Array {
    return draft(ROOT_ID, this.#ids, () => {
      write();
      return true;
    });
  }

  #hasOwn(eyes: Viewer): boolean {
    return eyes !== "public" && !!this.#rules[eyes === "spectator" ? "spectator" : "own"];
  }

  #ownOf(eyes: Viewer): Own {
    const isSeat = typeof eyes === "number";
    const player = isSeat ? this.#state.seats[eyes]?.player : undefined;
    const known = this.#owns?.get(eyes);
    if (known && known.player === player) return known;
    const appendOnly = appendOnlyIn("own", { rules: this.#rules, schema: this.#schema });
    const sent = new Sent(this.#schema.own!, isSeat ? seatIds() : spectatorIds(), appendOnly);
    return { key: isSeat ? String(eyes) : SPECTATOR_KEY, player, sent, patch: NO_BYTES };
  }
}
