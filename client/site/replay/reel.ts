import type { Rules } from "../../../rules/contract.ts";
import type { ShownStep } from "../../../rules/log.ts";
import { unpack } from "../../../rules/pack.ts";
import type { Emitted } from "../../../rules/referee.ts";
import type { Replay } from "../../../rules/replay/file.ts";
import { outlineOf, shownTo, stillOf } from "../../../rules/replay/film.ts";
import type { Eyes, Outline, SentStill, Still } from "../../../rules/replay/film.ts";
import { ReplayPlayer } from "../../../rules/replay/player.ts";
import { api } from "../data/api.ts";
import { readersToken } from "../identity/identity.ts";

/** The longest that seeking may keep the page from drawing. */
const SEEK_SLICE_MS = 50;
const STEPS_PER_LOOK_AT_CLOCK = 8;
/** So many positions are fetched before they are due, and so many are kept behind. */
const AHEAD = 150;
const BEHIND = 1000;

/** Where a replay's positions come from. It starts at the first, seen by a spectator. */
export interface Reel {
  readonly outline: Outline;
  readonly position: number;
  /** How long to show this position, at normal speed. */
  readonly delayMs: number;
  /** Only where the browser plays the rules. */
  readonly world?: unknown;
  /** What the rules showed on their way here, if a step has led here. */
  readonly steps: readonly ShownStep[];
  /** Whether all is well once it moves again after a fault. Rules that throw leave half a step. */
  readonly recovers: boolean;
  still(): Still;
  /** Undefined if the next position has yet to arrive. */
  step(): Emitted[] | undefined;
  /** Undefined once it is there. Otherwise it stays where it is: ask again after the promise. */
  seek(position: number, eyes: Eyes): Promise<unknown> | undefined;
}

export function playedReel(rules: Rules, replay: Replay): Reel {
  const player = new ReplayPlayer(rules, replay);
  let seenBy: Eyes = "spectator";
  return {
    outline: outlineOf(player),
    recovers: false,
    get position() {
      return player.position;
    },
    get delayMs() {
      return player.delayMs;
    },
    get world() {
      return player.state.world;
    },
    get steps() {
      return shownTo(player, seenBy);
    },
    still: () => stillOf(player, seenBy),
    step: () => player.step(),
    seek(position, eyes) {
      const until = performance.now() + SEEK_SLICE_MS;
      while (position !== player.position && player.prepared < position) {
        if (performance.now() > until) return new Promise((resume) => setTimeout(resume));
        player.prepare(Math.min(STEPS_PER_LOOK_AT_CLOCK, position - player.prepared));
      }
      player.seek(position);
      seenBy = eyes;
      return undefined;
    },
  };
}

/** For a match that only the server can play. `rules`, if the page has any, are its last build's. */
export async function fetchedReel(id: string, rules?: Rules): Promise<Reel> {
  const ask = async <Body>(query = ""): Promise<Body> =>
    api<Body>(`matches/${id}/film${query}`, { token: await readersToken() });
  const stills = new Map<string, SentStill>();
  const at = (position: number, eyes: Eyes): SentStill | undefined =>
    stills.get(`${position} ${eyes}`);
  let fetching: Promise<void> | undefined;
  /** Of the last request. `needed` names its position, unless it was only asked for ahead. */
  let failure: { error: unknown; needed?: string } | undefined;

  async function fetchPage(from: number, eyes: Eyes): Promise<void> {
    const page = await ask<SentStill[]>(
      `?from=${from}${eyes === "spectator" ? "" : `&seat=${eyes}`}`,
    );
    const stale = [...stills.keys()].slice(0, -BEHIND);
    for (const key of stale) stills.delete(key);
    for (const [index, still] of page.entries()) stills.set(`${from + index} ${eyes}`, still);
  }

  /** One at a time, so that a slider which is dragged asks only for where it has come to. */
  function want(from: number, eyes: Eyes, needed?: string): Promise<void> {
    return (fetching ??= fetchPage(from, eyes)
      .catch((error: unknown) => void (failure = { error, needed }))
      .finally(() => (fetching = undefined)));
  }

  /** Throws if asking for this very position has failed, but only once: the next call asks again. */
  function need(from: number, eyes: Eyes): Promise<void> {
    const [failed, key] = [failure, `${from} ${eyes}`];
    failure = undefined;
    if (failed?.needed === key) throw failed.error;
    return want(from, eyes, key);
  }

  const [outline] = await Promise.all([ask<Outline>(), fetchPage(0, "spectator")]);
  let [position, seenBy, shown] = [0, "spectator" as Eyes, at(0, "spectator")!];
  return {
    outline,
    recovers: true,
    get position() {
      return position;
    },
    get delayMs() {
      return shown.delayMs ?? Infinity;
    },
    get steps() {
      return structuredClone(shown.steps ?? []);
    },
    // A copy, since a view may keep what it is given, and change it.
    still() {
      const view = shown.view && { ...structuredClone(shown.view), fixed: outline.fixed };
      if (view && rules?.predict === "step") view.shared = unpack(rules, view.shared);
      return { ...shown, view };
    },
    step() {
      if (position === outline.length) return [];
      const last = Math.min(position + AHEAD, outline.length);
      let missing = position + 1;
      while (missing <= last && at(missing, seenBy)) missing++;
      if (missing === position + 1) return void need(missing, seenBy);
      if (missing <= last && !failure) void want(missing, seenBy);
      return (shown = at(++position, seenBy)!).emitted;
    },
    seek(target, eyes) {
      const still = at(target, eyes);
      if (!still) return need(target, eyes);
      [position, seenBy, shown, failure] = [target, eyes, still, undefined];
      return undefined;
    },
  };
}
