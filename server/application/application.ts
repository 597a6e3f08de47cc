import type { Application, RoomServices } from "../../rooms/services.ts";
import { Refusal } from "../../rules/text/refusal.ts";
import type { HookLimits } from "../limits.ts";
import type { Logger } from "../log.ts";
import type { StoredHook } from "../../store/outbox.ts";
import type { Store } from "../../store/store.ts";
import { HookCalls } from "./calls.ts";
import { HOOK_NAMES, type HookName, type Hooks } from "./hooks.ts";
import { ownLogin, seatDataFrom } from "./joining.ts";
import { OutboxCalls } from "./outbox-calls.ts";

/** An application's hooks, as the server calls them. */
export interface Hooked {
  /** The store that everything must write to: it records what the hooks are to hear. */
  store: Store;
  identify?: RoomServices["identify"];
  forRooms: Application;
  counts: HookCalls["counts"];
  /** How many calls have yet to succeed. */
  pending(): Promise<Partial<Record<HookName, number>>>;
  /** `alone` says that no other process uses the store. */
  start(alone: boolean): Promise<void>;
  stop(): Promise<void>;
}

/** The hooks among some settings or exports. `owner` names those in a refusal. */
export function hooksIn(given: Hooks, owner: string): Hooks {
  const names = HOOK_NAMES.filter((name) => given[name] !== undefined);
  const wrong = names.find((name) => typeof given[name] !== "function");
  if (wrong) throw new Refusal(`${owner}: ${wrong} must be a function.`);
  return Object.fromEntries(names.map((name) => [name, given[name]!.bind(given)]));
}

export function connectHooks(hooks: Hooks, store: Store, limits: HookLimits, log: Logger): Hooked {
  const { identify, seatData, onTurn, onMatchEnd, onScore } = hooks;
  const { joinHookMs, hookMs } = limits;
  const calls = new HookCalls(log);
  for (const name of HOOK_NAMES) if (hooks[name]) calls.counts.set(name, { ok: 0, failed: 0 });
  const { outbox } = store;
  const callers = new Map<StoredHook, OutboxCalls>();
  function serve<Event>(hook: StoredHook, call: (event: Event) => unknown): void {
    const run = (event: string): unknown => call(JSON.parse(event) as Event);
    callers.set(hook, new OutboxCalls({ hook, run, outbox, calls, ms: hookMs, log }));
  }
  if (onTurn) serve("onTurn", onTurn);
  if (onMatchEnd) serve("onMatchEnd", onMatchEnd);
  if (onScore) serve("onScore", onScore);
  return {
    store: callers.size > 0 ? announcing(store, callers) : store,
    identify: identify && ownLogin(identify, calls, joinHookMs),
    forRooms: {
      seatData: seatData && seatDataFrom(seatData, calls, joinHookMs),
      ...(onTurn && { reminds: true }),
    },
    counts: calls.counts,
    async pending() {
      const sizes: Partial<Record<HookName, number>> = {};
      for (const hook of callers.keys()) sizes[hook] = await outbox.size(hook).catch(() => NaN);
      return sizes;
    },
    async start(alone) {
      for (const caller of callers.values()) await caller.start(alone);
    },
    async stop() {
      await Promise.all([...callers.values()].map((caller) => caller.stop()));
    },
  };
}

function announcing(store: Store, callers: Map<StoredHook, OutboxCalls>): Store {
  const announced = callers.has("onMatchEnd");
  return {
    ...store,
    append(write) {
      const { ending, reminders, scores } = write;
      if (!(ending ?? reminders ?? scores)) return store.append(write);
      const marked = { ...write, announcesScores: callers.has("onScore") };
      if (ending) marked.ending = { ...ending, announced };
      return store.append(marked).finally(() => {
        if (ending) callers.get("onMatchEnd")?.look();
        if (reminders) callers.get("onTurn")?.look();
        if (scores) callers.get("onScore")?.look();
      });
    },
    endSetAside: (id, reason) => store.endSetAside(id, reason, announced),
  };
}
