import type { Application, RoomServices } from "../../rooms/services.ts";
import { Refusal } from "../../rules/text/refusal.ts";
import type { HookLimits } from "../limits.ts";
import type { Logger } from "../log.ts";
import type { Store } from "../../store/store.ts";
import { HookCalls } from "./calls.ts";
import { EndCalls } from "./end-calls.ts";
import { HOOK_NAMES, type HookName, type Hooks } from "./hooks.ts";
import { ownLogin, seatDataFrom } from "./joining.ts";
import { TurnCalls } from "./turn-calls.ts";

/** An application's hooks, as the server calls them. */
export interface Hooked {
  /** The store that everything must write to: it records what `onMatchEnd` is to hear. */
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
  const { identify, seatData, onTurn, onMatchEnd } = hooks;
  const { joinHookMs, hookMs } = limits;
  const calls = new HookCalls(log);
  for (const name of HOOK_NAMES) if (hooks[name]) calls.counts.set(name, { ok: 0, failed: 0 });
  const turns = onTurn && new TurnCalls(onTurn, calls, hookMs, log);
  const ends = onMatchEnd && new EndCalls(store.outbox, onMatchEnd, calls, hookMs, log);
  return {
    store: ends ? announcing(store, ends) : store,
    identify: identify && ownLogin(identify, calls, joinHookMs),
    forRooms: { seatData: seatData && seatDataFrom(seatData, calls, joinHookMs), turns },
    counts: calls.counts,
    pending: async () => ({
      ...(turns && { onTurn: turns.size }),
      ...(ends && { onMatchEnd: await store.outbox.size().catch(() => NaN) }),
    }),
    start: async (alone) => ends?.start(alone),
    async stop() {
      turns?.stop();
      await ends?.stop();
    },
  };
}

function announcing(store: Store, ends: EndCalls): Store {
  return {
    ...store,
    append(write) {
      if (!write.ending) return store.append(write);
      const ending = { ...write.ending, announced: true };
      return store.append({ ...write, ending }).finally(() => ends.look());
    },
  };
}
