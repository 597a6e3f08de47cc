import { willSpectate } from "../../match/arrival.ts";
import type { Player, Reply } from "../../match/match.ts";
import type { RequestName } from "../../match/requests.ts";
import type { Time } from "../../match/services.ts";
import { helloFor, joinStatusOf } from "../../match/telling.ts";
import { copyOf, notPlain } from "../../rules/data.ts";
import type { Refused } from "../../rules/text/refusals.ts";
import type { PageState } from "../../schema/protocol.ts";
import { JoinError } from "../net/join-error.ts";
import { isFinal, NOT_CONNECTED, NOT_PLAIN } from "../net/link.ts";
import type { Link, LinkListener, LinkState } from "../net/link.ts";
import { LocalFeed } from "./feed.ts";
import type { Guest, Table } from "./table.ts";

/** A link to a match in the same program. It cannot be lost, so it never comes back. */
export class LocalLink implements Link {
  state: LinkState = "reconnecting";
  page: PageState | undefined;

  readonly #table: Table;
  readonly #clock: Time;
  readonly #listener: LinkListener;
  #guest!: Guest;
  #unanswered = 0;

  constructor(table: Table, clock: Time, listener: LinkListener, page: boolean) {
    this.#table = table;
    this.#clock = clock;
    this.#listener = listener;
    if (page) this.page = "loading";
  }

  /** Rejects with a `JoinError`. */
  async enter(player: Player, spectate: boolean | undefined): Promise<void> {
    const { driver, state, opened } = this.#table;
    const { match } = driver;
    const guest: Guest = (this.#guest = {
      player,
      spectating: willSpectate(match, player.id, spectate),
      page: this.page,
      listener: this.#listener,
      feed: match.isRealTime ? new LocalFeed(match) : undefined,
      dismissed: (why) => this.#end(why),
    });
    this.#table.expect(guest);
    this.#listener.opened();
    await opened;
    const { refusal } = await driver.ask({ type: "arrive", visitor: guest, salts: true });
    if (refusal) {
      this.#table.release(guest);
      throw new JoinError(joinStatusOf(refusal), refusal.message);
    }
    // A join that was asked later may have replaced it already.
    if (this.state === "reconnecting") this.state = "online";
    this.#listener.greeted({
      id: match.record.id,
      hello: helloFor(match, guest, this.#clock.now()),
      state,
      views: () => copyOf(guest.views),
      feed: guest.feed,
    });
  }

  serverNow(): number {
    return this.#clock.now() + this.#table.driver.match.dateOffset;
  }

  async request(type: string, body: unknown): Promise<Refused | undefined> {
    if (this.state !== "online") return NOT_CONNECTED;
    if (notPlain(body ?? null, type)) return NOT_PLAIN;
    this.#unanswered++;
    const { refusal } = await this.#ask(type, copyOf(body));
    if (--this.#unanswered === 0 && isFinal(this.state)) this.#table.release(this.#guest);
    return refusal;
  }

  /** There is no other lobby to ask about. */
  async query(): Promise<undefined> {
    return undefined;
  }

  async ping(): Promise<number | undefined> {
    return this.state === "online" ? 0 : undefined;
  }

  close(): void {
    this.#end("closed");
  }

  async #ask(type: string, body: unknown): Promise<Reply> {
    const { driver } = this.#table;
    const visitor = this.#guest;
    if (type !== "chat")
      return driver.ask({ type: "ask", visitor, name: type as RequestName, body });
    const reply = driver.notify({ type, visitor, body });
    return reply.refusal ? reply : driver.ask({ type: "settle" });
  }

  #end(state: LinkState): void {
    const isNews = !isFinal(this.state);
    if (isNews) this.state = state;
    // What was asked before leaving still counts, as over a socket, so the table stays for it.
    if (state !== "closed" || this.#unanswered === 0) this.#table.release(this.#guest);
    if (isNews) this.#listener.changed();
  }
}
