// Plays finished matches for browsers that lack their rules.
import { outlineOf, shownTo, stillOf, type Eyes, type SentStill } from "../../rules/replay/film.ts";
import { pack } from "../../rules/pack.ts";
import type { Entry, Header } from "../../rules/journal.ts";
import { ReplayPlayer } from "../../rules/replay/player.ts";
import { takeGame, type SharedGame } from "../loader/threads.ts";

/** So many matches stay ready for their next page: those that were asked for last. */
const KEPT = 8;
const PAGE_STILLS = 300;
const PAGE_CHARACTERS = 1_000_000;
/** A far position takes several jobs to reach, so that other replays get their turn. */
const SLICE_MS = 250;
const STEPS_PER_LOOK_AT_CLOCK = 8;

export interface Wish {
  from: number;
  eyes: Eyes;
}

export interface Job {
  /** Names the match together with the rules that play it. */
  key: string;
  /** Without one, the job is for the outline. */
  wish?: Wish;
  /** Sent only once the thread has said that it lacks them. Each page is entries in JSON. */
  source?: { game: SharedGame; later: SharedGame[]; header: Header; pages: string[] };
}

const kept = new Map<string, ReplayPlayer>();

/** Each still in JSON. There are none while the match has yet to be played up to there. */
function* pageOf(player: ReplayPlayer, { from, eyes }: Wish): Generator<string> {
  const until = performance.now() + SLICE_MS;
  const first = Math.min(from, player.length);
  while (player.prepared < first) {
    if (performance.now() > until) return;
    player.prepare(Math.min(STEPS_PER_LOOK_AT_CLOCK, first - player.prepared));
  }
  player.seek(first - 1);
  let [count, characters] = [0, 0];
  do {
    const emitted = first + count === 0 ? [] : player.step();
    const { view, ...still } = stillOf(player, eyes);
    const steps = first + count === 0 ? [] : shownTo(player, eyes);
    const rules = player.viewRules;
    const sent: SentStill = {
      ...still,
      view: view && {
        ...view,
        shared: rules.predict === "step" ? pack(rules, view.shared) : view.shared,
        fixed: undefined,
      },
      emitted: emitted.filter(({ to }) => to === undefined || to === still.seat),
      ...(steps.length > 0 && { steps }),
      ...(player.position < player.length && { delayMs: player.delayMs }),
    };
    const json = JSON.stringify(sent);
    characters += json.length;
    yield json;
  } while (
    player.position < player.length &&
    ++count < PAGE_STILLS &&
    characters < PAGE_CHARACTERS &&
    performance.now() < until
  );
}

/** Gives JSON, or undefined to ask for the `source`. */
export default async function work({ key, wish, source }: Job): Promise<string | undefined> {
  let player = kept.get(key);
  // It stays out if the rules throw, which may leave it halfway through a step.
  kept.delete(key);
  if (!player) {
    if (!source) return undefined;
    const entries = source.pages.flatMap((page) => JSON.parse(page) as Entry[]);
    const [first, ...later] = await Promise.all([source.game, ...source.later].map(takeGame));
    const builds = new Map(later.map(({ build, rules }) => [build!, rules]));
    player = new ReplayPlayer(first.rules, { ...source, entries, builds });
  }
  const stills: string[] = [];
  try {
    if (wish) for (const still of pageOf(player, wish)) stills.push(still);
  } catch (error) {
    // The page ends before the fault, and the request for the next one meets it.
    if (stills.length === 0) throw error;
    return `[${stills.join()}]`;
  }
  const answer = wish ? `[${stills.join()}]` : JSON.stringify(outlineOf(player));
  kept.set(key, player);
  if (kept.size > KEPT) kept.delete(kept.keys().next().value!);
  return answer;
}
