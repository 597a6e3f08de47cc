// A real-time match, a link and a client's frames on a simulated clock, so that a seed repeats a run.
import { LiveFrames } from "../../client/frames/live-frames.ts";
import { Listeners } from "../../client/net/listeners.ts";
import { clampInput, inputShapeOf } from "../../rules/real-time/inputs.ts";
import { InputBudget } from "../../match/input-budget.ts";
import { HeldInputs } from "../../rooms/held-inputs.ts";
import { tickMsOf } from "../../rules/contract.ts";
import { seededRandom } from "../../rules/fairness.ts";
import { localMatch } from "../../rules/local-match.ts";

export interface Conditions {
  options?: object;
  seats?: number;
  roundTripMs?: number;
  /** Each way. */
  jitterMs?: number;
  fps?: number;
  /** False has the server judge inputs in its own present. */
  rewinds?: boolean;
  spectate?: boolean;
  /** The inputs of the other seats for one tick. */
  others?(match: any): object;
}

/** The page has seat 0, unless it spectates. */
export function rehearsal(game: any, plan: Conditions = {}) {
  const { options, seats, roundTripMs = 0, jitterMs = 0, fps = 60, rewinds = true } = plan;
  const match: any = localMatch(game, { options, seats });
  const random = seededRandom("link");
  const tickMs = tickMsOf(game.rules);
  const budget = new InputBudget(tickMs);
  const held = new HeldInputs();
  const ticksPerPatch = Math.max(1, Math.round(1000 / tickMs / (game.patchesPerSecond ?? 15)));
  const waiting: { input: object; drawn: number }[] = [];
  let [now, ticks, nextFrameAt, stalledUntil, consumed] = [0, 0, 5, 0, 0];

  /** One way of a TCP connection: what is late holds up what follows. */
  function pipe() {
    const queue: { at: number; arrive(): void }[] = [];
    const send = (arrive: () => void) => {
      const due = now + roundTripMs / 2 + random.int(2 * jitterMs + 1) - jitterMs;
      queue.push({ at: Math.max(due, stalledUntil, queue.at(-1)?.at ?? 0), arrive });
    };
    return { queue, send };
  }
  const [up, down] = [pipe(), pipe()];

  const sent: { at: number; input: any }[] = [];
  const changes = new Listeners();
  const inputs = {
    confirmed: 0,
    sent: 0,
    tick: 0,
    tickMs,
    held: { base: 0, inputs: {} },
    ticksPerPatch,
    shape: inputShapeOf(game.rules),
    roundTripMs,
    send(input: object, ticksBehind = 0) {
      const drawn = inputs.tick - ticksBehind;
      const received = { ...input };
      clampInput(inputs.shape, received);
      up.send(() => waiting.push({ input: received, drawn }));
      return (inputs.sent = sent.push({ at: now, input }));
    },
    carried: (input: object) => ({ ...input }),
  };
  const seat = plan.spectate ? undefined : 0;
  const page = {
    seat,
    seats: match.journal.entries
      .filter(({ type }) => type === "join")
      .map(({ name }) => ({ name, out: "" })),
    canMove: !plan.spectate,
    inputs,
    view: match.view(seat),
    frame: (nowMs = now): any => frames.frame(nowMs),
    steer: (input?: object, amend?: any) => frames.steer(input, amend),
    onChange: (listener: () => void) => changes.add(listener),
  };
  const frames = new LiveFrames(game, page, inputs, now);
  /** For each patch, how long ago the last input that it confirms was sent. */
  const delaysMs: number[] = [];

  function tick() {
    const { take, lapse } = budget.spend(waiting.length);
    const taken = waiting.splice(0, take + lapse).slice(0, take);
    consumed += take + lapse;
    const own = taken.map(({ input, drawn }) => ({ ...input, lag: rewinds ? ticks - drawn : 0 }));
    const others = plan.others?.(match) ?? {};
    match.step({ 0: own, ...others });
    if (++ticks % ticksPerPatch !== 0) return;
    const [view, patch] = [match.view(seat), { confirmed: consumed, tick: ticks }];
    held.note(
      Object.fromEntries(Object.entries(others).map(([at, given]) => [at, [given ?? []].flat()])),
      now,
    );
    const changed = held.newsFor(page, 0);
    down.send(() => {
      Object.assign(inputs.held.inputs, changed);
      page.view = view;
      Object.assign(inputs, patch);
      frames.hear(now);
      changes.tell();
      delaysMs.push(now - sent[patch.confirmed - 1]?.at);
    });
  }

  return {
    match,
    page,
    sent,
    delaysMs,
    frameMs: 1000 / fps,
    /** Lets all happen that is due before the next frame, and returns that frame's time. */
    untilFrame(): number {
      for (;;) {
        const [upAt, downAt] = [up, down].map(({ queue }) => queue[0]?.at ?? Infinity);
        now = Math.min(upAt, downAt, (ticks + 1) * tickMs, nextFrameAt);
        if (now === upAt) up.queue.shift()!.arrive();
        else if (now === downAt) down.queue.shift()!.arrive();
        else if (now === nextFrameAt) break;
        else tick();
      }
      nextFrameAt += 1000 / fps;
      return now;
    },
    /** The link carries nothing for a while. */
    stall: (ms: number) => (stalledUntil = now + roundTripMs / 2 + ms),
    /** The page draws nothing for a while. */
    freeze: (ms: number) => (nextFrameAt += ms),
  };
}
