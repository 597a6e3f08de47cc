// Stops a game's function that does not return. The module hooks put a call of `roomwrightLoop`
// into each loop of a game's files, and it throws once the function has had its time.
import { getHeapStatistics } from "node:v8";
import type { Game } from "../../rooms/game.ts";
import { Runaway } from "../../rules/runaway.ts";

/** Of the processor's time, so that a busy machine or a debugger's pause ends no match. */
const LIMIT_MS = 2000;
/** A loop that gathers data would run out of memory, which ends the process, before its time is up. */
const LIMIT_MB = 256;
/** A call is measured only from this age on, since measuring costs microseconds. */
const SUSPECT_MS = 20;
const TURNS_PER_LOOK = 128;

type GameFunction = (...args: unknown[]) => unknown;

/** The function that the framework has called, while it runs. */
let running: string | undefined;
let turnsToLook = 0;
/** Set at the first look, so that a short call reads no clock. */
let firstLookAt: number | undefined;
let usage: { cpu: NodeJS.CpuUsage; heap: number } | undefined;
let stopped: Runaway | undefined;
const watched = new WeakMap<GameFunction, GameFunction>();

function checkLoop(): void {
  if (running === undefined || --turnsToLook > 0) return;
  if (stopped) throw stopped;
  turnsToLook = TURNS_PER_LOOK;
  const excess = excessOfCall();
  if (excess === undefined) return;
  // From now on every turn of every loop throws, in case the game catches this.
  turnsToLook = 0;
  throw (stopped = new Runaway(`${running} did not return within ${excess}`));
}

function excessOfCall(): string | undefined {
  // Not `performance.now`, which `check` would take for a call by the rules.
  const now = process.uptime() * 1000;
  const ageMs = now - (firstLookAt ??= now);
  if (ageMs < SUSPECT_MS) return undefined;
  const heap = getHeapStatistics().used_heap_size;
  usage ??= { cpu: process.cpuUsage(), heap };
  if (heap - usage.heap > LIMIT_MB * 1e6) return `${LIMIT_MB} MB of memory`;
  if (ageMs < LIMIT_MS) return undefined;
  const { user, system } = process.cpuUsage(usage.cpu);
  return user + system > LIMIT_MS * 1000 ? `${LIMIT_MS / 1000} s` : undefined;
}

function watch(name: string, call: GameFunction): GameFunction {
  /** A view is asked for again when its match ends, and must not hold everyone up again. */
  const failed = new WeakMap<object, Runaway>();
  return function (this: unknown, ...args) {
    if (running !== undefined) return call.apply(this, args);
    const world = args[0] as object;
    if (failed.has(world)) throw failed.get(world);
    running = name;
    turnsToLook = TURNS_PER_LOOK;
    firstLookAt = usage = stopped = undefined;
    try {
      const result = call.apply(this, args);
      if (!stopped) return result;
    } catch (error) {
      if (!stopped) throw error;
    } finally {
      running = undefined;
    }
    if (typeof world === "object" && world !== null) failed.set(world, stopped);
    throw stopped;
  };
}

/** For a call that `node:vm` has cut off, which runs no `finally`. Its time would go on counting. */
export function forgetRunningCall(): void {
  running = undefined;
}

/** Has each function of the game's rules and bot throw a `Runaway` if it runs too long. */
export function stopRunaways(game: Game): void {
  Object.assign(globalThis, { roomwrightLoop: checkLoop });
  for (const owner of [game.rules, game.bot || {}, game]) {
    for (const [key, value] of Object.entries(owner)) {
      if (typeof value !== "function") continue;
      const call = value as GameFunction;
      // One wrapper for each function, since editions that share a function are told by that.
      const wrapper = watched.get(call) ?? watch(`${key}()`, call);
      watched.set(call, wrapper).set(wrapper, wrapper);
      Reflect.set(owner, key, wrapper);
    }
  }
  game.earlier?.forEach(stopRunaways);
}
