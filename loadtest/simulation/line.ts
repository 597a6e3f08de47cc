import { ClientState, type Client } from "@colyseus/core";
import { Reflection, type Decoder, type MapSchema, type Schema } from "@colyseus/schema";
import type { Reply } from "../../match/match.ts";
import { request } from "../../rooms/requests.ts";
import type { Caller } from "../../rooms/venue.ts";
import type { Seat } from "../../rules/contract.ts";
import { throughJson } from "../../rules/data.ts";
import type { LogLine } from "../../rules/flow/question.ts";
import type { Envelope } from "../../schema/envelope.ts";
import { ASIDE, type Aside, type Dismissal } from "../../schema/protocol.ts";
import { readView } from "../../schema/read.ts";

type State = Envelope & { shared: Schema; own?: MapSchema<Schema> };

/** A socket with no network. Its client's end knows only what it has decoded from the room's bytes. */
export class Line {
  readonly player: string;
  /** The end that the room holds. */
  readonly client: Client;
  readonly messages: { type: string; body: unknown }[] = [];
  aside: Aside = {};
  log: readonly LogLine[] = [];
  closed: Dismissal | "dropped" | undefined;
  /** Called after each patch, and once it has closed. */
  onChange: (() => void) | undefined;

  readonly #decoder: Decoder<State>;
  #fixed: unknown;

  constructor(player: string, sessionId: string, handshake: Uint8Array) {
    this.player = player;
    this.#decoder = Reflection.decode<State>(handshake);
    this.client = {
      sessionId,
      state: ClientState.JOINING,
      send: (type: string, body: unknown) => this.hear(type, body),
      raw: (bytes: Uint8Array) => {
        if (this.closed) return;
        this.#decoder.decode(bytes, { offset: 1 });
        this.onChange?.();
      },
    } as unknown as Client;
  }

  get state(): State {
    return this.#decoder.state;
  }

  get seat(): Seat | undefined {
    const seat = this.state.seats.findIndex(({ player }) => player === this.player);
    return seat < 0 ? undefined : seat;
  }

  get view(): Record<string, unknown> | undefined {
    const { started, shared, own } = this.state;
    if (!started) return undefined;
    const [mine] = own?.values() ?? [];
    const { question, actions } = this.aside;
    return { shared: readView(shared), own: readView(mine), fixed: this.#fixed, question, actions };
  }

  hear(type: string, sent: unknown): void {
    if (this.closed) return;
    const body = throughJson(sent);
    if (type === "fixed") this.#fixed = body;
    else if (type !== ASIDE) this.messages.push({ type, body });
    else {
      const { log } = (this.aside = body as Aside);
      if (!log) return;
      const kept = this.log.filter(({ number }) => number <= log.after);
      this.log = [...kept, ...log.lines];
    }
  }

  /** Undefined if the line closed before the answer came. */
  async ask(type: string, body?: unknown): Promise<Reply | undefined> {
    if (this.closed) return undefined;
    const caller = this.client.userData as Caller;
    const { value, refusal } = await new Promise<Reply>((asker) =>
      request(caller, type, body, asker),
    );
    return this.closed ? undefined : { value, refusal };
  }

  close(why: NonNullable<Line["closed"]>): void {
    this.closed ??= why;
    this.onChange?.();
  }
}
