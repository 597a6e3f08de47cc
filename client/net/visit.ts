import type { Seat } from "../../rules/contract.ts";
import { throughJson } from "../../rules/data.ts";
import type { Witness } from "../../rules/replay/check.ts";
import type { RefusalCode } from "../../rules/text/refusals.ts";
import type { EnvelopeData } from "../../schema/envelope.ts";
import type { ChatLine, HeldFor, PageState } from "../../schema/protocol.ts";
import type { Hosting, SeatInfo } from "../view/match.ts";
import type { JoinError } from "./join-error.ts";
import type { Greeting, Link, LinkState } from "./link.ts";
import { Listeners } from "./listeners.ts";

const CHAT_LINES = 200;
const REMEMBERED_CODES = 1000;

interface LiveSeat extends SeatInfo {
  level: string;
  wantsRematch: boolean;
}

/** All of a live match but its play: who is there, the chat, and what any visitor may ask for. */
export abstract class Visit {
  id = "";
  /** This client's player id. */
  player = "";
  chat: readonly ChatLine[] = [];
  /** What this client saw and sent before the start, if it was there. */
  witness: Witness | undefined;

  protected line!: Link;
  protected envelope!: EnvelopeData;
  protected readonly changes = new Listeners();

  readonly #salt = randomHex(16);
  /** The codes of recent refusals, by their sentences. */
  readonly #codes = new Map<string, RefusalCode>();
  #spectating = false;
  /** A plain copy, made when first asked for after each patch. */
  #seats: LiveSeat[] | undefined;

  get link(): LinkState {
    return this.line.state;
  }
  /** Why the server refused to take this client back, if it did. */
  get linkRefusal(): JoinError | undefined {
    return this.line.refusal;
  }
  get host(): string {
    return this.envelope.host;
  }
  get version(): number {
    return this.envelope.version;
  }
  /** @internal The build that the match is played by. */
  get build(): string {
    return this.envelope.build;
  }
  /** @internal Whether `finish` would end the match. */
  get onlyBots(): boolean {
    return this.envelope.onlyBots;
  }
  get table(): string {
    return this.envelope.table;
  }
  get private(): boolean {
    return this.envelope.private;
  }
  get rated(): boolean {
    return this.envelope.rated;
  }
  get seeded(): boolean {
    return this.envelope.seeded;
  }
  get minSeats(): number {
    return this.envelope.minSeats;
  }
  get maxSeats(): number {
    return this.envelope.maxSeats;
  }
  get spectators(): number {
    return this.envelope.spectators;
  }
  /** The server cannot save moves just now. */
  get stalled(): boolean {
    return this.envelope.stalled;
  }
  get notice(): string {
    return this.envelope.notice;
  }
  get commitment(): string {
    return this.envelope.commitment;
  }
  /** Empty until the match is over. */
  get secret(): string {
    return this.envelope.secret;
  }
  /** Whether spectators are let in. */
  get watchable(): boolean {
    return this.envelope.watchable;
  }
  /** What keeps play from starting or going on, if anything does. */
  get heldFor(): HeldFor | undefined {
    return (this.envelope.heldFor || undefined) as HeldFor | undefined;
  }
  /** The seats that are away or loading, while the start waits for them. */
  get heldBy(): Seat[] {
    const { heldBy } = this.envelope;
    return heldBy ? heldBy.split(" ").map(Number) : [];
  }
  get rematchId(): string | undefined {
    return this.envelope.rematch || undefined;
  }

  get seats(): readonly LiveSeat[] {
    return (this.#seats ??= throughJson(this.envelope.seats) as LiveSeat[]);
  }

  get seat(): Seat | undefined {
    if (this.#spectating) return undefined;
    const seat = this.envelope.seats.findIndex(({ player }) => player === this.player);
    return seat < 0 ? undefined : seat;
  }

  get hosting(): Hosting | undefined {
    if (this.host !== this.player) return undefined;
    return {
      start: () => this.request("start", undefined, false),
      addBot: (level) => this.request("addBot", { level }, false),
      removeSeat: (seat) => this.removeSeat(seat),
      rematch: () => this.rematch(),
    };
  }

  /** Without a channel, it goes to the first of `channels`. */
  say(text: string, channel?: string): Promise<string | undefined> {
    return this.request("chat", { text, ...(channel !== undefined && { channel }) }, false);
  }

  rename(name: string): Promise<string | undefined> {
    return this.request("rename", { name }, true);
  }

  resign(): Promise<string | undefined> {
    return this.request("resign", undefined, false);
  }

  /** Votes for a rematch. `rematchId` appears once it is agreed. */
  rematch(): Promise<string | undefined> {
    return this.request("rematch", undefined, true);
  }

  /** Ends a match in which only bots are still playing. */
  finish(): Promise<string | undefined> {
    return this.request("finish", undefined, false);
  }

  /** @internal */
  tellPageState(state: PageState): void {
    if (state === this.line.page) return;
    this.line.page = state;
    void this.request("page", { state }, true);
  }

  /** @internal Gives up this seat for one in another lobby, if one waits. Resolves to its id. */
  async findCompany(): Promise<string | undefined> {
    return (await this.line.query<{ id?: string }>("findCompany"))?.id;
  }

  /** For the host in the lobby, and for a host without a seat at any time. */
  removeSeat(seat: Seat): Promise<string | undefined> {
    return this.request("removeSeat", { seat, player: this.seats[seat]?.player }, false);
  }

  /** The code of a refusal that one of this match's methods has just given. */
  codeOf(refusal: string): RefusalCode {
    return this.#codes.get(refusal) ?? "refused";
  }

  /** The round trip in milliseconds; undefined if there is no answer. */
  ping(): Promise<number | undefined> {
    return this.line.ping();
  }

  /** Disconnects, once what was sent has its answer. The seat stays this player's. */
  leave(): void {
    this.line.close();
  }

  onChange(listener: () => void): () => void {
    return this.changes.add(listener);
  }

  protected async request(
    type: string,
    body: unknown,
    repeatable: boolean,
  ): Promise<string | undefined> {
    const refusal = await this.line.request(type, body, repeatable);
    if (!refusal) return undefined;
    if (this.#codes.size >= REMEMBERED_CODES) this.#codes.clear();
    this.#codes.set(refusal.message, refusal.code);
    return refusal.message;
  }

  protected greet({ id, hello, state }: Greeting): void {
    this.id = id;
    this.player = hello.player;
    this.#spectating = hello.spectating;
    this.envelope = state;
    this.addChat(hello.chat);
    // A new line may have come before the greeting with the earlier ones.
    this.chat = [...this.chat].sort((one, other) => one.at - other.at);
    if (state.phase !== "lobby") return;
    const witness = (this.witness ??= { commitment: state.commitment });
    // The salt goes out only now that the commitment has come in.
    void this.request("salt", { salt: this.#salt }, true).then((refusal) => {
      if (refusal !== undefined) return;
      witness.salt = this.#salt;
      this.changes.tell();
    });
  }

  protected addChat(lines: ChatLine[]): void {
    const isNew = ({ at, player, text }: ChatLine): boolean =>
      !this.chat.some((old) => old.at === at && old.player === player && old.text === text);
    this.chat = [...this.chat, ...lines.filter(isNew)].slice(-CHAT_LINES);
  }

  protected forgetSeats(): void {
    this.#seats = undefined;
  }
}

// Unlike `randomUUID`, this is there on plain HTTP too.
export function randomHex(bytes: number): string {
  const values = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(values, (value) => value.toString(16).padStart(2, "0")).join("");
}
