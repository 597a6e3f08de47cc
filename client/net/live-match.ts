import { editionOf, type EventOf, type FixedOf, type MoveOf } from "../../rules/contract.ts";
import type { InputOf, OptionsOf, Rules, Seat, View } from "../../rules/contract.ts";
import { copyOf, notPlain, sameData } from "../../rules/data.ts";
import type { Action, LogLine, Question } from "../../rules/flow/question.ts";
import type { ShownStep } from "../../rules/log.ts";
import { unpack } from "../../rules/pack.ts";
import type { Smooth } from "../../rules/real-time/smooth.ts";
import type { FinalOutcome, Phase } from "../../rules/state.ts";
import type { Takeback } from "../../rules/undo/undo.ts";
import { canMove, legalMoves } from "../../rules/waits/wait.ts";
import { banksIn, UNDOS } from "../../schema/envelope.ts";
import type { Aside } from "../../schema/protocol.ts";
import type { Amend, Feed } from "../frames/live-frames.ts";
import { MatchFrames } from "../frames/match-frames.ts";
import { isFinal, type Greeting, type Link, type LinkListener } from "./link.ts";
import { Listeners } from "./listeners.ts";
import { awaitedIn, endedAs, outcomeIn } from "./read-envelope.ts";
import { randomHex, Visit } from "./visit.ts";
import type { InputStream, Sending, ShownMatch, ShownView } from "../view/match.ts";
import { Steps, type Present, type StepListener } from "../view/steps.ts";

const LOG_LINES = 200;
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

/** A match being played. It reconnects by itself, and sends an unanswered move again. */
export class LiveMatch<R extends Rules = Rules> extends Visit implements ShownMatch<R> {
  readonly live = true;
  readonly #game: NamedGame<R>;
  readonly #events = new Listeners<EventOf<R>>();
  readonly #frames = new MatchFrames(this, () => this.#edition);
  readonly #steps = new Steps(
    () => this.#present(),
    () => this.changes.tell(),
  );
  readonly #idPrefix = randomHex(4);
  #views!: Greeting["views"];
  #inputs: InputStream | undefined;
  /** False from a new connection's opening until its state is complete. */
  #isGreeted = false;
  #firstBuild: string | undefined;
  #fixed: FixedOf<R> | undefined;
  #aside: Aside = {};
  #log: readonly LogLine[] = [];
  /** They are played once the patch that ends them has come. */
  #shown: ShownStep[] = [];
  #moveCount = 0;
  #unanswered = 0;
  // Plain copies of the state, made when first asked for after each patch.
  #view: ShownView<R> | undefined;
  #canMove: boolean | undefined;
  #options: Partial<OptionsOf<R>> | undefined;

  private constructor(game: NamedGame<R>, linkFor: (listener: LinkListener) => Link) {
    super();
    this.#game = game;
    this.line = linkFor({
      opened: () =>
        void ([this.#isGreeted, this.#aside, this.#log, this.#shown] = [false, {}, [], []]),
      greeted: (greeting) => this.greet(greeting),
      needsMoves: () => !this.#rules,
      isOut: () => this.id !== "" && this.seats[this.seat ?? -1]?.out !== "",
      aside: (aside) => this.#hearAside(aside),
      fixed: (fixed) => void (sameData(fixed, this.#fixed) || (this.#fixed = fixed as FixedOf<R>)),
      event: (event) => this.#events.tell(event as EventOf<R>),
      chat: (line) => {
        this.addChat([line]);
        if (this.#isGreeted) this.changes.tell();
      },
      patched: () => void (this.#isGreeted && this.#changed(true)),
      missedEnd: (summary) => void (this.envelope = endedAs(this.envelope, summary)),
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
    await enter(match.line as L);
    return match;
  }

  get phase(): Phase {
    const phase = this.envelope.phase as Phase;
    return phase === "over" && !this.caughtUp ? "playing" : phase;
  }
  get options(): Partial<OptionsOf<R>> {
    return (this.#options ??= JSON.parse(this.envelope.options) as Partial<OptionsOf<R>>);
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
    const undo = UNDOS[this.envelope.undo ?? 0];
    return undo ? { undo } : (this.#aside.takeback ?? {});
  }

  undo(agree?: boolean): Promise<string | undefined> {
    const body = { wait: this.envelope.wait, ...(agree !== undefined && { agree }) };
    return this.request("undo", body, false);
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
    if (!this.#steps.holdsWait) return awaitedIn(this.envelope, this.#aside, this.seat);
    const { awaited } = this.#steps.behind!;
    return awaited === "anyone" ? [] : awaited.filter((seat) => seat !== this.seat);
  }

  get wait(): number {
    const { turn } = this.#aside;
    return turn === undefined ? this.envelope.wait : -turn;
  }

  get secretWait(): boolean {
    return this.envelope.secretWait ?? false;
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
    return this.phase === "over" ? outcomeIn(this.envelope) : undefined;
  }

  msLeft(): number | undefined {
    const { deadline, openedAt } = this.envelope;
    if (deadline === 0) return undefined;
    return Math.max(0, openedAt + deadline - this.line.serverNow());
  }

  banks(): number[] | undefined {
    return banksIn(this.envelope, this.msLeft());
  }

  moves(): MoveOf<R>[] {
    const [rules, awaited] = [this.#rules, this.#isAwaited];
    if (awaited === undefined || this.#steps.holdsWait) return [];
    if (!rules) return (this.#aside.moves ?? []) as MoveOf<R>[];
    return legalMoves(rules, this.view as View, this.seat!, awaited) as MoveOf<R>[];
  }

  async move(given: MoveOf<R>): Promise<string | undefined> {
    if (this.#unanswered >= MAX_UNANSWERED_MOVES)
      return "Too many moves are waiting for the server.";
    // It may be sent later, or again. What is not plain is the link's to refuse.
    const move = notPlain(given, "move") ? given : copyOf(given);
    const id = this.#idPrefix + (this.#moveCount++).toString(36);
    // As of now, so that a move which is held up is not taken for the answer to a later question.
    // A move made out of turn was chosen for no wait that this client has seen.
    const isAsked = this.#hasMove || this.#aside.actions !== undefined;
    const wait = isAsked || this.link !== "online" ? this.envelope.wait : undefined;
    const answered = this.#frames.moving(move);
    this.#unanswered++;
    const refusal = await this.request("move", { move, id, wait }, true);
    this.#unanswered--;
    answered(refusal !== undefined);
    return refusal;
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
    this.changes.tell();
  }

  #present(): Present {
    const awaited = awaitedIn(this.envelope, this.#aside, this.seat);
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
    if (seat === undefined || this.link !== "online" || this.envelope.phase !== "playing")
      return undefined;
    const awaited = awaitedIn(this.envelope, this.#aside, seat);
    return this.envelope.seats[seat].out
      ? undefined
      : awaited === "anyone" || awaited.includes(seat);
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
    if (this.#isGreeted && aside.during === this.envelope.wait) this.#changed();
  }

  protected override greet(greeting: Greeting): void {
    this.#views = greeting.views;
    this.#isGreeted = true;
    // They led to the state that it is greeted with.
    this.#shown = [];
    this.#firstBuild ??= greeting.state.build;
    const { feed } = greeting;
    this.#inputs = feed && streamOf(feed);
    if (feed) this.#frames.connected(feed);
    super.greet(greeting);
  }

  #changed(patched = false): void {
    this.#view = this.#canMove = undefined;
    this.forgetSeats();
    if (isFinal(this.link)) this.#frames.end();
    try {
      if (patched) this.#frames.patched();
      if (this.#isGreeted) this.#steps.follow(patched ? this.#shown.splice(0) : [], !patched);
    } finally {
      this.changes.tell();
    }
  }
}

/** Inputs leave only by `steer`, so a game gets no more of the feed than this. */
function streamOf(feed: Feed): InputStream {
  return {
    get confirmed() {
      return feed.confirmed;
    },
    get roundTripMs() {
      return feed.roundTripMs;
    },
  };
}
