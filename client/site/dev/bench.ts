// The state of the dev page: one branch, the place on its timeline, and a connection for each seat.
import type { Rules, Seat } from "../../../rules/contract.ts";
import type { Change } from "../../../rules/edit.ts";
import type { Level } from "../../../rules/journal.ts";
import { unpack } from "../../../rules/pack.ts";
import { messageOf } from "../../../rules/text/refusal.ts";
import type { GameInfo } from "../../../schema/api.ts";
import type { Act, Moment, Opened, Source } from "../../../schema/dev.ts";
import { connect } from "../../net/connection.ts";
import type { LiveMatch, NamedGame } from "../../net/live-match.ts";
import type { ShownMatch } from "../../view/match.ts";
import { api } from "../data/api.ts";
import { cell } from "../data/cell.ts";
import { navigate, ROOT, urlOf } from "../shell/router.ts";
import { keep, recall } from "./kept.ts";
import { PastMatch } from "./past-match.ts";

/** While ticks run, the world is asked for this often. */
const TICKING_REFRESH_MS = 400;

export function post<Answer>(path: string, body: object = {}): Promise<Answer> {
  return api<Answer>(`dev/${path}`, { method: "POST", body });
}

/** Makes a branch and goes there. The browser's Back returns to the one before. */
export async function goTo(info: GameInfo, source: Source, replace = false): Promise<void> {
  const { id } = await post<{ id: string }>(`games/${info.name}/branches`, source);
  const { bots, plan } = recall(info);
  // Whoever asks for a position wants to see it before it is played away.
  if (source.from !== "plan" && bots.filter(Boolean).length >= Math.max(bots.length, plan.seats)) {
    keep(info, { bots: [] });
  }
  if (source.from === "scene" || source.from === "replay") keep(info, { stopped: true });
  navigate(`dev/${info.name}?branch=${id}`, { replace });
}

export class Bench {
  readonly info: GameInfo;
  readonly id: string;
  moment!: Moment;
  /** The position that the author has gone back to. Undefined at the end, as that moves on. */
  cursor: number | undefined;
  stopped: boolean;
  bots: (Level | null)[];
  /** In a race: the one seat that the keys steer. */
  steered: Seat = 0;
  /** Under the rules that were just saved, the same steps lead to another world. */
  differs = false;
  /** Why the last thing that the author asked for was not done. */
  refusal: string | undefined;
  readonly rules: Rules | undefined;

  readonly #changes = cell(undefined);
  readonly #unwanted: AbortSignal;
  readonly #past: PastMatch[] = [];
  #live: (ShownMatch | undefined)[] = [];
  #hasRoom = false;
  #directed = "";
  #directing = Promise.resolve();
  #isStale = false;
  #isFetching = false;

  private constructor(info: GameInfo, { rules }: NamedGame, id: string, unwanted: AbortSignal) {
    this.info = info;
    this.rules = rules;
    this.id = id;
    this.#unwanted = unwanted;
    ({ stopped: this.stopped, bots: this.bots } = recall(info));
  }

  static async open(
    info: GameInfo,
    game: NamedGame,
    id: string,
    unwanted: AbortSignal,
  ): Promise<Bench> {
    const bench = new Bench(info, game, id, unwanted);
    const { room, differs } = await post<Opened>(`branches/${id}/room`);
    const joins = room?.tokens.map((token) => connect({ url: ROOT, token }).join(game, room.id));
    // A seat whose player was removed gets no connection, and is shown as in the past.
    const joined = await Promise.allSettled(joins ?? []);
    bench.#live = joined.map((each, seat) =>
      each.status === "fulfilled" ? bench.#follow(each.value, seat) : undefined,
    );
    if (joined.length > 0 && !bench.#live.some(Boolean)) await joins![0];
    unwanted.throwIfAborted();
    bench.#hasRoom = room !== undefined;
    bench.differs = differs;
    const at = new URLSearchParams(location.search).get("at") ?? "";
    if (/^\d{1,9}$/.test(at)) bench.cursor = Number(at);
    await bench.#fetch();
    if (bench.position >= bench.moment.end) bench.cursor = undefined;
    bench.#direct();
    return bench;
  }

  get position(): number {
    return this.cursor ?? this.moment.end;
  }

  /** The page shows the end of a match that goes on. */
  get isInPlay(): boolean {
    const { fault, isOver, at, end } = this.moment;
    return this.#hasRoom && this.cursor === undefined && at === end && !fault && !isOver;
  }

  /** All seats can act at once, so one key would move them all. */
  get isRace(): boolean {
    return this.info.realTime || this.#live.some((match) => match?.awaited === "anyone");
  }

  /** A text is what the seat's view threw. */
  matchOf(seat: Seat): ShownMatch | string {
    const { stills, fault } = this.moment;
    // A prediction would run on while the ticks stand still.
    const isFrozen = this.info.realTime && this.stopped;
    const live = this.cursor === undefined && !fault && !isFrozen && this.#live[seat];
    return live || (typeof stills[seat] === "string" ? stills[seat] : this.#past[seat]);
  }

  onChange(listener: () => void): () => void {
    return this.#changes.onChange(listener);
  }

  seek(position: number): void {
    this.cursor = position < this.moment.end ? Math.max(0, position) : undefined;
    this.#update();
    this.#refresh();
  }

  setStopped(stopped: boolean): void {
    keep(this.info, { stopped: (this.stopped = stopped) });
    this.#update();
  }

  setBot(seat: Seat, level: Level | null): void {
    this.bots = this.moment.stills.map((_, each) =>
      each === seat ? level : (this.bots[each] ?? null),
    );
    keep(this.info, { bots: this.bots });
    this.#update();
  }

  steer(seat: Seat): void {
    this.steered = seat;
    this.#update();
  }

  dismiss(): void {
    this.refusal = undefined;
    this.differs = false;
    this.#changes.set(undefined);
  }

  act(act: Act): Promise<boolean> {
    return this.attempt(() => this.#directing.then(() => post(`branches/${this.id}/acts`, act)));
  }

  /** Goes on from the position that is shown, in a new branch. */
  branch(more?: { change?: Change; ahead?: number }): Promise<boolean> {
    const at = this.cursor ?? Number.MAX_SAFE_INTEGER;
    return this.attempt(() => goTo(this.info, { from: "branch", id: this.id, at, ...more }));
  }

  edit(change: Change): Promise<boolean> {
    return this.isInPlay ? this.act({ type: "edit", change }) : this.branch({ change });
  }

  /** Says whether the work was done, and otherwise shows why not. */
  async attempt(work: () => Promise<unknown>): Promise<boolean> {
    this.refusal = await work().then(() => undefined, messageOf);
    this.#changes.set(undefined);
    this.#refresh();
    return this.refusal === undefined;
  }

  #update(): void {
    this.#direct();
    this.#changes.set(undefined);
  }

  /** While the author looks at the past, the present waits. */
  #direct(): void {
    const isPast = this.cursor !== undefined;
    const act = { type: "direct", stopped: this.stopped || isPast, bots: isPast ? [] : this.bots };
    const isOpen = this.#hasRoom && this.#live.some((match) => match?.phase === "playing");
    if (!isOpen || this.#directed === JSON.stringify(act)) return;
    this.#directed = JSON.stringify(act);
    this.#directing = this.#directing.then(
      async () => void (await this.attempt(() => post(`branches/${this.id}/acts`, act))),
    );
  }

  /** One request at a time, so that a slider which is dragged asks only for where it has come to. */
  #refresh(): void {
    this.#isStale = true;
    if (this.#isFetching) return;
    this.#isFetching = true;
    void this.#catchUp().finally(() => (this.#isFetching = false));
  }

  async #catchUp(): Promise<void> {
    while (this.#isStale && !this.#unwanted.aborted) {
      this.#isStale = false;
      // A server that is restarting has this page load again.
      await this.#fetch().catch(() => {});
      if (!this.info.realTime || this.stopped || !this.isInPlay) continue;
      await new Promise((resume) => setTimeout(resume, TICKING_REFRESH_MS));
    }
  }

  async #fetch(): Promise<void> {
    const query = this.cursor === undefined ? "" : `?at=${this.cursor}`;
    const moment = (this.moment = await api<Moment>(`dev/branches/${this.id}${query}`));
    this.#unwanted.throwIfAborted();
    // So that a saved view draws the same position again.
    const address = urlOf(`dev/${this.info.name}?branch=${this.id}${query.replace("?", "&")}`);
    const isOurs = new URLSearchParams(location.search).get("branch") === this.id;
    if (isOurs && address !== location.href) history.replaceState(null, "", address);
    moment.stills.forEach((still, seat) => {
      if (typeof still === "string") return;
      if (this.rules?.predict === "step")
        still.view!.shared = unpack(this.rules, still.view!.shared);
      (this.#past[seat] ??= new PastMatch(this.id, seat, moment.options)).show(still);
    });
    this.#changes.set(undefined);
  }

  #follow(match: LiveMatch, seat: Seat): ShownMatch {
    if (this.#unwanted.aborted) match.leave();
    this.#unwanted.addEventListener("abort", () => match.leave());
    match.onChange(() => {
      // The server stops a match that it finds deserted.
      if (match.link !== "online") this.#directed = "";
      if (!this.moment || match.link !== "online") return;
      this.#direct();
      this.#refresh();
    });

    // Every seat's view hears the same keys.
    const move: ShownMatch["move"] = async (made) =>
      this.isRace && this.steered !== seat ? undefined : match.move(made);
    let wanted: Parameters<ShownMatch["steer"]> = [undefined];
    const pass = (): void =>
      this.steered === seat ? match.steer(...wanted) : match.steer(undefined);
    if (this.info.realTime) this.onChange(pass);
    function steer(...given: typeof wanted): void {
      wanted = given;
      pass();
    }
    return new Proxy(match, {
      get(target, key) {
        const value: unknown =
          key === "steer" ? steer : key === "move" ? move : Reflect.get(target, key);
        return typeof value === "function" ? (value.bind(target) as unknown) : value;
      },
    });
  }
}
