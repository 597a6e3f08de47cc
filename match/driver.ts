import { Refusal } from "../rules/text/refusal.ts";
import { REFUSALS, refused } from "../rules/text/refusals.ts";
import type { Adapter } from "./adapter.ts";
import { Batch, BATCH_MS } from "./batch.ts";
import { isWanted } from "./bots.ts";
import { due } from "./due.ts";
import { DUE, handle, isMove, isTick, SETTLE, type Event, type Notice } from "./handle.ts";
import { createMatch } from "./match.ts";
import type { Effect, Match, Opening, Reply, Showing, Visitor } from "./match.ts";
import { idOf } from "./move-request.ts";
import { RateLimit } from "./rate-limit.ts";
import { logStay, sleep, type DriverServices } from "./services.ts";
import type { Verdict, Write } from "./stored.ts";
import { ticksOwed, ticksPerPatch } from "./ticks.ts";
import { Usage } from "./usage.ts";

const PATCHES_PER_SECOND = 30;
const PATCH_BURST = 3;
const RETRY_MS = [20, 100, 250, 500];
/** Trouble begins up to this long before it is noticed. */
const UNNOTICED_MS = 3000;
/** Node fires a longer timer at once. */
const MAX_TIMER_MS = 0x7fff_ffff;

const MOVED: Reply = { refusal: REFUSALS.matchMoved };
const STALLED: Reply = { refusal: REFUSALS.stalled };

/**
 * Runs a match's effects. It works in batches: handle all that is queued, wait for the commit, show
 * once, then answer. So nobody sees or hears of a step that a crash could take back.
 */
export class Driver {
  readonly match: Match;
  readonly usage = new Usage();
  /** Whose turn on the thread it takes. All matches of one creator share one. */
  readonly owner: string;
  stopped = false;

  readonly #services: DriverServices;
  readonly #adapter: Adapter;
  readonly #address: string | undefined;
  readonly #patches = new RateLimit(PATCHES_PER_SECOND, PATCH_BURST);
  /** Oldest first. The batch under way stays at its head until it has been answered. */
  readonly #queue: Event[] = [];
  readonly #batch: Batch;
  #isBusy = false;
  #isDue = false;
  #faultLogged = false;
  #timerAt = Infinity;
  #cancelTimer: (() => void) | undefined;

  constructor(services: DriverServices, opening: Opening, adapter: Adapter) {
    const { clock, limits, reminds } = services;
    this.#services = services;
    this.#adapter = adapter;
    this.#address = "epoch" in opening ? undefined : opening.address;
    this.owner = opening.record.creator || opening.record.id;
    this.match = createMatch(opening, { limits, reminds, now: clock.now(), date: clock.date() });
    this.#batch = new Batch(this, services, this.#queue);
  }

  /** Queues an event. */
  send(event: Event): void {
    // A repeat of a move that waits for its batch or its commit must not be told that it failed.
    if (this.match.stalled && isMove(event) && !this.knows(event)) return event.asker?.(STALLED);
    if (this.stopped) return event.asker?.(MOVED);
    this.#queue.push(event);
    if (!this.#isBusy && this.#isUrgent(event)) void this.#run();
  }

  /** A command waits for the next tick, so that no number of them adds a patch to it. */
  readonly #isUrgent = (event: Event): boolean =>
    this.match.nextTickAt === undefined || !(isMove(event) || isTick(event));

  /** The same, and resolves once the event is committed and shown. */
  ask(event: Event): Promise<Reply> {
    return new Promise((asker) => {
      event.asker = asker;
      this.send(event);
    });
  }

  /** Handles a notice at once, and gives its reply. */
  notify(notice: Notice): Reply {
    if (this.stopped || this.match.closing) return MOVED;
    let reply: Reply = {};
    notice.asker = (given) => void (reply = given);
    for (const effect of handle(this.match, notice, this.#services.clock.now())) {
      this.#perform(effect);
    }
    // What has not been opened is shown with its opening.
    if (this.#isBusy || !this.match.created) return reply;
    if (this.match.changed === "nothing") this.#arm();
    else this.send(SETTLE);
    return reply;
  }

  /** Tells the match how the server is, if that has changed. */
  checkHealth(): void {
    const trouble = this.#services.outage();
    if (trouble !== this.match.trouble)
      this.notify({ type: "health", trouble, unnoticedMs: UNNOTICED_MS });
  }

  /** Whether a move with this one's id is queued, or has been accepted. */
  knows({ visitor, body }: { visitor: Visitor; body: unknown }): boolean {
    const id = idOf(body);
    const player = visitor.player.id;
    const isIt = (event: Event): boolean =>
      event.type === "ask" && event.visitor.player.id === player && idOf(event.body) === id;
    const seat = this.match.machine.state.seats.find((each) => each.player === player);
    return id !== undefined && (this.#queue.some(isIt) || seat?.moveIds.includes(id) === true);
  }

  /** Handles nothing more. What is unanswered stays so, since it may or may not have counted. */
  stop(): void {
    this.stopped = true;
    this.#cancelTimer?.();
  }

  /** Stops, and releases all that is unanswered. Call it only when nobody is left to be told. */
  close(): void {
    this.stop();
    for (const { asker } of this.#queue.splice(0)) asker?.(MOVED);
    for (const asker of this.match.rematch.askers ?? []) asker(MOVED);
  }

  async #run(): Promise<void> {
    const { clock, guard, journal, scheduler } = this.#services;
    const batch = this.#batch;
    this.#isBusy = true;
    while (!this.stopped && (this.#isDue || this.#queue.some(this.#isUrgent))) {
      const isPaced = !this.match.nextTickAt && !this.#services.showsAtOnce;
      const waitMs = isPaced ? this.#patches.waitMs(clock.now()) : 0;
      if (waitMs > 0) await sleep(clock, Math.ceil(waitMs));
      if (this.#isDue) this.#queueDue();
      for (;;) {
        try {
          await guard(batch);
          if (batch.stands(this.#adapter)) break;
        } catch (error) {
          batch.abort(error);
        }
      }
      const { effects } = batch;
      const { closing } = this.match;
      if (this.stopped) break;
      if (closing === "asleep") this.#adapter.closed("falling");
      const write = effects.find((effect) => effect.type === "commit")?.write;
      if (write) {
        if (write.record) write.address = this.#address;
        let verdict: Verdict;
        try {
          verdict = await journal.append(write);
        } catch (error) {
          verdict = await this.#commitAgain(write, error);
        }
        if (verdict === "fenced" && !this.stopped) this.#letGo("fenced");
        if (verdict === "fenced") break;
        this.#noteCommit(write);
      }
      const turn = scheduler?.turn(this.owner);
      if (turn) await turn;
      if (this.stopped) break;
      batch.finish();
      this.#performAll(effects);
      // The last answers leave before the sockets close.
      if (closing && effects.some(({ type }) => type === "answer")) await sleep(clock, 0);
      if (closing) return this.#letGo(closing);
      if (this.match.changed !== "nothing" && !this.#queue.some(this.#isUrgent))
        this.#queue.push(SETTLE);
    }
    this.#isBusy = false;
    this.#arm();
  }

  #queueDue(): void {
    this.#isDue = false;
    this.checkHealth();
    const owed = ticksOwed(this.match, this.#services.clock.now());
    this.#queueTicks(Math.min(owed, this.#ticksAtOnce()));
    this.#queue.push(DUE);
  }

  #queueTicks(count: number): void {
    const queued = this.#queue.filter(isTick).length;
    for (let ahead = queued; ahead < queued + count; ahead++) {
      const inputs = this.#adapter.gather(ahead);
      if (this.#services.holdsLease()) this.#queue.push({ type: "inputs", inputs });
    }
  }

  /** A match whose ticks are slow must not hold the thread for several at once. */
  #ticksAtOnce(): number {
    return Math.ceil(BATCH_MS / this.usage.tickMs);
  }

  /** A tick that no patch would show only takes its inputs, and is played with the next that one will. */
  #mayPutOff(now: number): boolean {
    const { match } = this;
    const room = Math.min(ticksPerPatch(match) - match.unshownTicks, this.#ticksAtOnce() / 2);
    return (
      ticksOwed(match, now) === 1 && this.#queue.length + 2 <= room && this.#queue.every(isTick)
    );
  }

  /**
   * A commit that ends in an error may still have happened, so the same write is repeated until the
   * store answers. That makes it count once.
   */
  async #commitAgain(write: Write, error: unknown): Promise<Verdict> {
    const { clock, log } = this.#services;
    log.error({ match: write.id, err: error }, "cannot commit; the match waits");
    this.notify({ type: "stalled" });
    this.#adapter.stalled();
    for (let attempt = 0; ; attempt++) {
      await sleep(clock, RETRY_MS[Math.min(attempt, RETRY_MS.length - 1)]);
      if (this.stopped) return "fenced";
      try {
        const verdict = await this.#services.journal.append(write);
        if (verdict === "committed") log.info({ match: write.id }, "commits work again");
        return verdict;
      } catch {
        // Only the first failure is logged.
      }
    }
  }

  #noteCommit(write: Write): void {
    const { clock, meter } = this.#services;
    const { match } = this;
    const began = match.committingSince!;
    handle(match, { type: "committed", write }, clock.now());
    meter?.commit(match.now - began);
    meter?.moves(match.game.name, write.entries.filter(({ type }) => type === "move").length);
  }

  /** Whoever is dismissed sees nothing more, and whoever is answered has seen what their answer did. */
  #performAll(effects: readonly Effect[]): void {
    for (const effect of effects) if (isFirst(effect)) this.#perform(effect);
    for (const effect of effects) if (effect.type === "show") this.#perform(effect);
    for (const effect of effects)
      if (!isFirst(effect) && effect.type !== "show") this.#perform(effect);
  }

  #perform(effect: Effect): void {
    switch (effect.type) {
      case "answer":
        return effect.asker(effect.reply);
      case "show":
        return this.#show(effect.showing);
      case "say":
        return this.#adapter.say(effect.line, effect.to);
      case "dismiss":
        if (!effect.last) return this.#adapter.dismiss(effect.visitor, effect.why);
        return void this.#services.clock.after(0, () =>
          this.#perform({ ...effect, last: undefined }),
        );
      case "think":
        return this.#think(effect);
      case "rematch":
        return void this.#openRematch(effect);
      case "fault":
        return this.#logFault(effect.error);
      case "stays":
        return logStay(this.#services.log, this.match.record.id, effect);
      case "commit":
    }
  }

  #show(showing: Showing): void {
    const { clock } = this.#services;
    const began = clock.now();
    for (const [visitor, { seat, channels }] of showing.sights) {
      visitor.seat = seat;
      visitor.channels = channels;
    }
    this.match.now = began;
    try {
      this.#adapter.show(showing);
    } catch (error) {
      if (this.match.ended) this.#logFault(error);
      else this.send({ type: "fault", error });
    }
    if (!this.match.nextTickAt) this.#patches.spend(began);
    this.usage.add(began, clock.now());
  }

  #think({ seat, job, task }: Extract<Effect, { type: "think" }>): void {
    const { match } = this;
    const wanted = (): boolean => !this.stopped && isWanted(match, seat, job);
    const thinking = this.#services.think(match.game, task, wanted, match.record);
    if (!thinking) return this.send({ type: "thought", seat, job });
    thinking.then(
      (move) => this.send({ type: "thought", seat, job, found: { move } }),
      (error: unknown) => void (match.machine.state.outcome || this.send({ type: "fault", error })),
    );
  }

  async #openRematch({ plan }: Extract<Effect, { type: "rematch" }>): Promise<void> {
    const { record } = this.match;
    const made = await this.#services.rematch(record, plan).then(
      (id) => ({ id }),
      (error: unknown) => {
        if (error instanceof Refusal) return refused(error.message, error.code);
        this.#services.log.warn({ match: record.id, err: error }, "could not open the rematch");
        return refused("The next match could not be made. Try again.", "serverFailed");
      },
    );
    this.send({ type: "rematched", made });
  }

  #letGo(why: "asleep" | "finished" | "fenced"): void {
    const { journal, log } = this.#services;
    const { record, epoch } = this.match;
    if (why === "finished") {
      journal.close(record.id, epoch).catch((error: unknown) => {
        log.warn({ match: record.id, err: error }, "could not close the match");
      });
    }
    this.#adapter.closed(why);
    this.close();
  }

  /** Every move puts a turn clock back, so a timer that would ring early is left to do so. */
  #arm(): void {
    const at = this.stopped ? undefined : due(this.match);
    if (at === undefined || at >= this.#timerAt) return;
    const { clock } = this.#services;
    this.#cancelTimer?.();
    this.#timerAt = at;
    const ms = Math.min(MAX_TIMER_MS, Math.max(0, Math.ceil(at - clock.now())));
    this.#cancelTimer = clock.after(ms, this.#ring);
  }

  readonly #ring = (): void => {
    this.#timerAt = Infinity;
    if (this.#isBusy) return void (this.#isDue = true);
    const now = this.#services.clock.now();
    if ((due(this.match) ?? Infinity) > now) return this.#arm();
    if (this.#mayPutOff(now)) {
      this.#queueTicks(1);
      return void this.notify({ type: "gathered" });
    }
    this.#isDue = true;
    void this.#run();
  };

  #logFault(error: unknown): void {
    if (this.#faultLogged) return;
    this.#faultLogged = true;
    const fields = { match: this.match.record.id, game: this.match.game.name, err: error };
    this.#services.log.error(fields, "the game's code threw; the match is aborted");
  }
}

function isFirst(effect: Effect): boolean {
  return effect.type === "fault" || (effect.type === "dismiss" && !effect.last);
}
