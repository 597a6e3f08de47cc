import { editionOf, type EventOf, type FixedOf, type MoveOf } from "../../rules/contract.ts";
import type { InputOf, OptionsOf, Rules, Seat, View } from "../../rules/contract.ts";
import { sameData } from "../../rules/data.ts";
import type { Action, LogLine, Question } from "../../rules/flow/question.ts";
import type { ShownStep } from "../../rules/log.ts";
import type { RefusalCode } from "../../rules/text/refusals.ts";
import { unpack } from "../../rules/pack.ts";
import type { Smooth } from "../../rules/real-time/smooth.ts";
import type { Witness } from "../../rules/replay/check.ts";
import { throughJson } from "../../rules/data.ts";
import type { FinalOutcome, Phase } from "../../rules/state.ts";
import type { Takeback } from "../../rules/undo/undo.ts";
import { canMove, legalMoves } from "../../rules/waits/wait.ts";
import { banksIn, UNDOS, type EnvelopeData } from "../../schema/envelope.ts";
import type { Aside, ChatLine, HeldFor, PageState } from "../../schema/protocol.ts";
import type { Amend } from "../frames/live-frames.ts";
import { MatchFrames } from "../frames/match-frames.ts";
import type { JoinError } from "./join-error.ts";
import type { Greeting, Link, LinkListener, LinkState } from "./link.ts";
import { Listeners } from "./listeners.ts";
import { awaitedIn, outcomeIn } from "./read-envelope.ts";
import type {
  Hosting,
  InputStream,
  SeatInfo,
  Sending,
  ShownMatch,
  ShownView,
} from "../view/match.ts";
import { Steps, type Present, type StepListener } from "../view/steps.ts";

const CHAT_LINES = 200;
const LOG_LINES = 200;
const REMEMBERED_CODES = 1000;
/** The server remembers this many move ids, so no more may be in doubt at once. */
const MAX_UNANSWERED_MOVES = 64;

/** What a client needs of a game: its name. With its rules, the client can also predict. */
export interface NamedGame<R extends Rules = Rules> {
  name: string;
  rules?: R;
  smooth?: Smooth;
  earlier?: NamedGame[];
}

type Edition = NamedGame & { rules: Rules; earlier?: Edition[] };

interface LiveSeat extends SeatInfo {
  level: string;
  wantsRematch: boolean;
}

/** A match being played. It reconnects by itself, and sends an unanswered move again. */
export class LiveMatch<R extends Rules = Rules> implements ShownMatch<R> {
  readonly live = true;
  id = "";
  /** This client's player id. */
  player = "";
  chat: readonly ChatLine[] = [];
  /** What this client saw and sent before the start, if it was there. */
  witness: Witness | undefined;

  readonly #game: NamedGame<R>;
  readonly #link: Link;
  readonly #changes = new Listeners();
  readonly #events = new Listeners<EventOf<R>>();
  readonly #frames = new MatchFrames(this, () => this.#edition);
  readonly #steps = new Steps(
    () => this.#present(),
    () => this.#changes.tell(),
  );
  readonly #salt = randomHex(16);
  readonly #idPrefix = randomHex(4);
  /** The codes of recent refusals, by their sentences. */
  readonly #codes = new Map<string, RefusalCode>();
  #state!: EnvelopeData;
  #views!: Greeting["views"];
  #inputs: InputStream | undefined;
  /** False from a new connection's opening until its state is complete. */
  #isGreeted = false;
  #firstBuild: string | undefined;
  #spectating = false;
  #fixed: FixedOf<R> | undefined;
  #aside: Aside = {};
  #log: readonly LogLine[] = [];
  /** They are played once the patch that ends them has come. */
  #shown: ShownStep[] = [];
  #moveCount = 0;
  #unanswered = 0;
  // Plain copies of the state, made when first asked for after each patch.
  #view: ShownView<R> | undefined;
  #seats: LiveSeat[] | undefined;
  #canMove: boolean | undefined;
  #options: Partial<OptionsOf<R>> | undefined;

  private constructor(game: NamedGame<R>, linkFor: (listener: LinkListener) => Link) {
    this.#game = game;
    this.#link = linkFor({
      opened: () =>
        void ([this.#isGreeted, this.#aside, this.#log, this.#shown] = [false, {}, [], []]),
      greeted: (greeting) => this.#greet(greeting),
      needsMoves: () => !this.#rules,
      isOut: () => this.id !== "" && this.seats[this.seat ?? -1]?.out !== "",
      aside: (aside) => this.#hearAside(aside),
      fixed: (fixed) => void (sameData(fixed, this.#fixed) || (this.#fixed = fixed as FixedOf<R>)),
      event: (event) => this.#events.tell(event as EventOf<R>),
      chat: (line) => {
        this.#addChat([line]);
        if (this.#isGreeted) this.#changes.tell();
      },
      patched: () => void (this.#isGreeted && this.#changed(true)),
      changed: () => this.#changed(),
    });
  }

  /** @internal */
  static async open<R extends Rules, L extends Link>(
    game: NamedGame<R>,
    linkFor: (listener: LinkListener) => L,
    enter: (link: L) => Promise<void>,
  ): Promise<LiveMatch<R>> {
    const match = new LiveMatch(game, linkFor);
    await enter(match.#link as L);
    return match;
  }

  get link(): LinkState {
    return this.#link.state;
  }
  /** Why the server refused to take this client back, if it did. */
  get linkRefusal(): JoinError | undefined {
    return this.#link.refusal;
  }
  get phase(): Phase {
    const phase = this.#state.phase as Phase;
    return phase === "over" && !this.caughtUp ? "playing" : phase;
  }
  get host(): string {
    return this.#state.host;
  }
  get version(): number {
    return this.#state.version;
  }
  /** @internal The build that the match is played by. */
  get build(): string {
    return this.#state.build;
  }
  /** @internal Whether `finish` would end the match. */
  get onlyBots(): boolean {
    return this.#state.onlyBots;
  }
  get table(): string {
    return this.#state.table;
  }
  get private(): boolean {
    return this.#state.private;
  }
  get rated(): boolean {
    return this.#state.rated;
  }
  get seeded(): boolean {
    return this.#state.seeded;
  }
  get minSeats(): number {
    return this.#state.minSeats;
  }
  get maxSeats(): number {
    return this.#state.maxSeats;
  }
  get spectators(): number {
    return this.#state.spectators;
  }
  /** The server cannot save moves just now. */
  get stalled(): boolean {
    return this.#state.stalled;
  }
  get notice(): string {
    return this.#state.notice;
  }
  get commitment(): string {
    return this.#state.commitment;
  }
  /** Empty until the match is over. */
  get secret(): string {
    return this.#state.secret;
  }
  /** Whether spectators are let in. */
  get watchable(): boolean {
    return this.#state.watchable;
  }
  /** What keeps play from starting or going on, if anything does. */
  get heldFor(): HeldFor | undefined {
    return (this.#state.heldFor || undefined) as HeldFor | undefined;
  }
  /** The seats that are away or loading, while the start waits for them. */
  get heldBy(): Seat[] {
    const { heldBy } = this.#state;
    return heldBy ? heldBy.split(" ").map(Number) : [];
  }
  get rematchId(): string | undefined {
    return this.#state.rematch || undefined;
  }

  get options(): Partial<OptionsOf<R>> {
    return (this.#options ??= JSON.parse(this.#state.options) as Partial<OptionsOf<R>>);
  }

  get seats(): readonly LiveSeat[] {
    return (this.#seats ??= throughJson(this.#state.seats) as LiveSeat[]);
  }

  get seat(): Seat | undefined {
    if (this.#spectating) return undefined;
    const seat = this.#state.seats.findIndex(({ player }) => player === this.player);
    return seat < 0 ? undefined : seat;
  }

  get view(): ShownView<R> | undefined {
    if (this.#view) return this.#view;
    const view = this.#views(this.seat) as ShownView<R> | undefined;
    if (!view) return undefined;
    const rules = this.#rules;
    if (rules?.predict === "step") view.shared = unpack(rules, view.shared) as typeof view.shared;
    if (this.#fixed !== undefined) view.fixed = this.#fixed;
    if (this.#aside.question) view.question = this.#aside.question;
    if (this.#aside.actions) view.actions = this.#aside.actions;
    if (this.#log.length > 0) view.log = this.#log;
    return (this.#view = view);
  }

  get question(): Question | undefined {
    const question = this.canMove ? this.view?.question : undefined;
    return question && this.#steps.allows(question) ? question : undefined;
  }

  get actions(): readonly Action[] {
    const actions = this.#isAwaited === undefined ? [] : (this.#aside.actions ?? []);
    return actions.filter((action) => this.#steps.allows(action));
  }

  get caughtUp(): boolean {
    return !this.#steps.behind;
  }

  get takeback(): Takeback {
    if (this.link !== "online") return {};
    const undo = UNDOS[this.#state.undo ?? 0];
    return undo ? { undo } : (this.#aside.takeback ?? {});
  }

  undo(agree?: boolean): Promise<string | undefined> {
    const body = { wait: this.#state.wait, ...(agree !== undefined && { agree }) };
    return this.#request("undo", body, false);
  }

  frame(nowMs = performance.now()): ShownView<R> | undefined {
    return this.#frames.frame(nowMs) as ShownView<R> | undefined;
  }

  steer(
    input: Partial<InputOf<R>> | undefined,
    amend?: (input: InputOf<R>, sending: Sending<ShownView<R>>) => InputOf<R>,
  ): void {
    this.#frames.steer(input, amend as Amend | undefined);
  }

  get awaited(): readonly Seat[] | "anyone" {
    if (!this.#steps.holdsWait) return awaitedIn(this.#state, this.#aside, this.seat);
    const { awaited } = this.#steps.behind!;
    return awaited === "anyone" ? [] : awaited.filter((seat) => seat !== this.seat);
  }

  get wait(): number {
    const { turn } = this.#aside;
    return turn === undefined ? this.#state.wait : -turn;
  }

  get secretWait(): boolean {
    return this.#state.secretWait ?? false;
  }

  get canMove(): boolean {
    return this.#hasMove && !this.#steps.holdsWait;
  }

  get #hasMove(): boolean {
    if (!this.#isAwaited) return false;
    const rules = this.#rules;
    if (!rules) return this.inputs !== undefined || this.#aside.canMove === true;
    return (this.#canMove ??= canMove(rules, this.view as View, this.seat!, true));
  }

  get inputs(): InputStream | undefined {
    return this.link === "online" ? this.#inputs : undefined;
  }

  /** Where this client may write in the chat. Undefined while all share one chat. */
  get channels(): Aside["channels"] {
    return this.#aside.channels;
  }

  get outcome(): FinalOutcome | undefined {
    return this.phase === "over" ? outcomeIn(this.#state) : undefined;
  }

  get hosting(): Hosting | undefined {
    if (this.host !== this.player) return undefined;
    return {
      start: () => this.#request("start", undefined, false),
      addBot: (level) => this.#request("addBot", { level }, false),
      removeSeat: (seat) => this.removeSeat(seat),
      rematch: () => this.rematch(),
    };
  }

  msLeft(): number | undefined {
    const { deadline, openedAt } = this.#state;
    if (deadline === 0) return undefined;
    return Math.max(0, openedAt + deadline - this.#link.serverNow());
  }

  banks(): number[] | undefined {
    return banksIn(this.#state, this.msLeft());
  }

  moves(): MoveOf<R>[] {
    const [rules, awaited] = [this.#rules, this.#isAwaited];
    if (awaited === undefined || this.#steps.holdsWait) return [];
    if (!rules) return (this.#aside.moves ?? []) as MoveOf<R>[];
    return legalMoves(rules, this.view as View, this.seat!, awaited) as MoveOf<R>[];
  }

  async move(move: MoveOf<R>): Promise<string | undefined> {
    if (this.#unanswered >= MAX_UNANSWERED_MOVES)
      return "Too many moves are waiting for the server.";
    const id = this.#idPrefix + (this.#moveCount++).toString(36);
    // As of now, so that a move which is held up is not taken for the answer to a later question.
    // A move made out of turn was chosen for no wait that this client has seen.
    const isAsked = this.#hasMove || this.#aside.actions !== undefined;
    const wait = isAsked || this.link !== "online" ? this.#state.wait : undefined;
    const answered = this.#frames.moving(move);
    this.#unanswered++;
    const refusal = await this.#request("move", { move, id, wait }, true);
    this.#unanswered--;
    answered(refusal !== undefined);
    return refusal;
  }

  /** Without a channel, it goes to the first of `channels`. */
  say(text: string, channel?: string): Promise<string | undefined> {
    return this.#request("chat", { text, ...(channel !== undefined && { channel }) }, false);
  }

  rename(name: string): Promise<string | undefined> {
    return this.#request("rename", { name }, true);
  }

  resign(): Promise<string | undefined> {
    return this.#request("resign", undefined, false);
  }

  /** Votes for a rematch. `rematchId` appears once it is agreed. */
  rematch(): Promise<string | undefined> {
    return this.#request("rematch", undefined, true);
  }

  /** Ends a match in which only bots are still playing. */
  finish(): Promise<string | undefined> {
    return this.#request("finish", undefined, false);
  }

  /** @internal */
  tellPageState(state: PageState): void {
    if (state === this.#link.page) return;
    this.#link.page = state;
    void this.#request("page", { state }, true);
  }

  /** @internal Gives up this seat for one in another lobby, if one waits. Resolves to its id. */
  async findCompany(): Promise<string | undefined> {
    return (await this.#link.query<{ id?: string }>("findCompany"))?.id;
  }

  /** For the host in the lobby, and for a host without a seat at any time. */
  removeSeat(seat: Seat): Promise<string | undefined> {
    return this.#request("removeSeat", { seat, player: this.seats[seat]?.player }, false);
  }

  /** The code of a refusal that one of this match's methods has just given. */
  codeOf(refusal: string): RefusalCode {
    return this.#codes.get(refusal) ?? "refused";
  }

  /** The round trip in milliseconds; undefined if there is no answer. */
  ping(): Promise<number | undefined> {
    return this.#link.ping();
  }

  /** Disconnects. The seat stays this player's. */
  leave(): void {
    this.#link.close();
  }

  onChange(listener: () => void): () => void {
    return this.#changes.add(listener);
  }

  onEvent(listener: (event: EventOf<R>) => void): () => void {
    return this.#events.add(listener);
  }

  onStep(listener: StepListener<ShownView<R>>): () => void {
    return this.#steps.add(listener as StepListener);
  }

  /** @internal */
  playMissedSteps(): void {
    this.#steps.playMissed();
    this.#changes.tell();
  }

  #present(): Present {
    const awaited = awaitedIn(this.#state, this.#aside, this.seat);
    const isPressed = this.#hasMove && this.msLeft() !== undefined;
    return { view: this.view as View, wait: this.wait, awaited, isPressed };
  }

  /** It has rules only if they are of the match's version, and the match has not been upgraded since. */
  get #edition(): Partial<NamedGame> {
    const { rules, smooth } = this.#game;
    const isOwn = rules && this.build === this.#firstBuild;
    const known = isOwn ? editionOf(this.#game as Edition, this.version) : undefined;
    return known ?? { smooth };
  }

  get #rules(): Rules | undefined {
    return this.#edition.rules;
  }

  /** Undefined unless this client has a part in the play, and can be heard. */
  get #isAwaited(): boolean | undefined {
    const { seat } = this;
    if (seat === undefined || this.link !== "online" || this.#state.phase !== "playing")
      return undefined;
    const awaited = awaitedIn(this.#state, this.#aside, seat);
    return this.#state.seats[seat].out ? undefined : awaited === "anyone" || awaited.includes(seat);
  }

  async #request(type: string, body: unknown, repeatable: boolean): Promise<string | undefined> {
    const refusal = await this.#link.request(type, body, repeatable);
    if (!refusal) return undefined;
    if (this.#codes.size >= REMEMBERED_CODES) this.#codes.clear();
    this.#codes.set(refusal.message, refusal.code);
    return refusal.message;
  }

  #hearAside(aside: Aside): void {
    this.#aside = aside;
    const { log, steps = [] } = aside;
    this.#shown.push(...steps);
    if (log) {
      const kept = this.#log.filter(({ number }) => number <= log.after);
      this.#log = [...kept, ...log.lines].slice(-LOG_LINES);
    }
    // One for a new wait is followed by its patch.
    if (this.#isGreeted && aside.during === this.#state.wait) this.#changed();
  }

  #greet({ id, hello, state, views, feed }: Greeting): void {
    this.id = id;
    this.player = hello.player;
    this.#spectating = hello.spectating;
    this.#state = state;
    this.#views = views;
    this.#isGreeted = true;
    this.#firstBuild ??= this.build;
    this.#addChat(hello.chat);
    this.#inputs = feed;
    if (feed) this.#frames.connected(feed);
    if (this.phase !== "lobby") return;
    const witness = (this.witness ??= { commitment: this.#state.commitment });
    // The salt goes out only now that the commitment has come in.
    void this.#request("salt", { salt: this.#salt }, true).then((refusal) => {
      if (refusal !== undefined) return;
      witness.salt = this.#salt;
      this.#changes.tell();
    });
  }

  #addChat(lines: ChatLine[]): void {
    const isNew = ({ at, player, text }: ChatLine): boolean =>
      !this.chat.some((old) => old.at === at && old.player === player && old.text === text);
    this.chat = [...this.chat, ...lines.filter(isNew)].slice(-CHAT_LINES);
  }

  #changed(patched = false): void {
    this.#view = this.#seats = this.#canMove = undefined;
    if (this.link !== "online" && this.link !== "reconnecting") this.#frames.end();
    try {
      if (patched) this.#frames.patched();
      if (this.#isGreeted) this.#steps.follow(patched ? this.#shown.splice(0) : [], !patched);
    } finally {
      this.#changes.tell();
    }
  }
}

// Unlike `randomUUID`, this is there on plain HTTP too.
function randomHex(bytes: number): string {
  const values = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(values, (value) => value.toString(16).padStart(2, "0")).join("");
}
