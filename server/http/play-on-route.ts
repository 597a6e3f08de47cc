import { ServerError } from "@colyseus/core";
import { z } from "zod";
import type { Game } from "../../match/game.ts";
import { newSecret } from "../../match/ids.ts";
import type { MatchRecord } from "../../match/stored.ts";
import { inSteps } from "../../rooms/in-steps.ts";
import { warmUp } from "../../rooms/opening.ts";
import { botJoining } from "../../match/bot-seat.ts";
import type { Player, RoomServices } from "../../rooms/services.ts";
import { hasBot } from "../../bots/bot.ts";
import { imaginedBy } from "../../bots/playout.ts";
import { editionOf, type Rules, type Seat, type TurnRules } from "../../rules/contract.ts";
import { notPlain, throughJson } from "../../rules/data.ts";
import { seededRandom } from "../../rules/fairness.ts";
import { isFlow, type FlowDefinition } from "../../rules/flow/contract.ts";
import { findUnseen } from "../../rules/flow/unseen.ts";
import { copier } from "../../rules/imagine.ts";
import {
  LEVELS,
  stepsOf,
  type Entry,
  type Level,
  type Step,
  type StepOf,
} from "../../rules/journal.ts";
import { Machine } from "../../rules/machine.ts";
import { positionOf } from "../../rules/position.ts";
import { seatsIn, type MatchState } from "../../rules/state.ts";
import type { Library } from "../loader/library.ts";
import type { FinishedPages } from "../../store/finished.ts";
import type { Store } from "../../store/store.ts";
import { FOR_ITS_PLAYERS, journalFor } from "./disclosure.ts";
import { hangUpOf, route, type Route } from "./route.ts";
import { Slots } from "./slots.ts";

/** So many journals are played at once, since each holds a world and a page of entries. */
const MAX_SEEKS = 8;
const OVER_BY_THEN = "The match is over by then. Pick an earlier moment.";

const bodyShape = z.object({
  step: z.int().min(0).describe("The moment, in steps since the start: a replay link's `t`."),
  seat: z.int().min(0).describe("The caller's seat. Bots take the others."),
  level: z.enum(LEVELS).default("medium"),
});

/** Runs a generator under the guard, in its player's share of the thread. */
type Guarding = <Result>(steps: Iterator<unknown, Result>) => Promise<Result>;

/** Opens an unrated match against bots, which starts from a moment of a finished one. */
export function playOnRoute(services: RoomServices, store: Store, library: Library): Route {
  /** The players for whom a match is being prepared. */
  const seeking = new Set<string>();
  const slots = new Slots(MAX_SEEKS);

  /** Work that is cut off has left its machine halfway, and so cannot begin anew. */
  function guardingFor({ id: owner }: Player, gone: AbortSignal): Guarding {
    return async (steps) => {
      gone.throwIfAborted();
      let isCutOff = false;
      function next(): ReturnType<typeof steps.next> {
        gone.throwIfAborted();
        return steps.next();
      }
      return inSteps(services.guard, { owner }, () => {
        if (isCutOff) throw new ServerError(503, "The game's code took too long. Try again.");
        isCutOff = true;
        return { next };
      });
    };
  }

  async function seek(
    player: Player,
    id: string,
    step: number,
    guarding: Guarding,
  ): Promise<{ record: MatchRecord; game: Game; state: MatchState }> {
    const counted = await journalFor(player, id, store);
    if (counted && !(await reaches(counted, step, guarding))) {
      throw new ServerError(409, OVER_BY_THEN);
    }
    const match = counted && (await store.finishedPages(id));
    if (!match) throw new ServerError(404, "There is no such finished match.");
    const { record } = match;
    const current = await library.gameOf({ id, ...record.header }).catch(() => undefined);
    const game = current && editionOf(current, record.header.version);
    if (!game) throw new ServerError(409, "This server no longer has the rules of that match.");
    await guarding(warmUp(game, record.header.options));
    return { record, ...(await positionAt(game, library, match, step, guarding)) };
  }

  return route({
    method: "post",
    path: "/api/matches/:id/play-on",
    name: "playOn",
    summary:
      "Starts an unrated match against bots from a moment of a finished match. What the seat must not know is redrawn.",
    token: "needed",
    makes: () => "matches",
    body: bodyShape,
    answer: z.object({ id: z.string() }),
    refusals: {
      403: FOR_ITS_PLAYERS,
      404: "There is no such finished match.",
      409: "The match cannot go on from there, or with that seat.",
    },
    async handle({ player, address, params: { id }, body: { step, seat, level }, response }) {
      const gone = hangUpOf(response);
      const guarding = guardingFor(player, gone);
      await services.allowNewMatch(player, address);
      if (seeking.has(player.id)) {
        throw new ServerError(429, "Another match is being prepared for you. Wait for that one.");
      }
      seeking.add(player.id);
      const {
        record: original,
        game,
        state,
      } = await slots
        .run(address, gone, () => seek(player, id, step, guarding))
        .finally(() => seeking.delete(player.id));
      // The new match's replay must not lead on to a private one.
      const source = original.private ? "" : id;
      const from = await guarding(startFrom(game, state, seat, { source, step }));
      const steps: Step[] = [...joinings(state, seat, player, level), { type: "start", from }];
      const { options, semantics } = original.header;
      gone.throwIfAborted();
      const like = { options, semantics };
      return {
        id: await services.create({
          game,
          creator: player.id,
          address,
          private: true,
          like,
          steps,
        }),
      };
    },
  });
}

/** Whether the journal goes on past that step. Counting takes no rules, and little time. */
async function reaches(
  { pages }: FinishedPages,
  step: number,
  guarding: Guarding,
): Promise<boolean> {
  let taken = -Infinity;
  function* count(page: Entry[]): Generator<void> {
    for (const entry of page) {
      taken = entry.type === "start" ? 0 : taken + (entry.type === "ticks" ? entry.count : 1);
    }
    yield;
  }
  for await (const page of pages) {
    await guarding(count(page));
    if (taken > step) return true;
  }
  return false;
}

/** The state at that step, and the game that the match was then played by. */
async function positionAt(
  first: Game,
  library: Library,
  { record, pages }: FinishedPages,
  step: number,
  guarding: Guarding,
): Promise<{ game: Game; state: MatchState }> {
  const games = [first];
  const builds = new Map<string, Rules>();
  let machine: Machine | undefined;
  let taken = -1;
  function* play(page: Entry[]): Generator<void, Machine | undefined> {
    machine ??= new Machine(first.rules, record.header, undefined, builds);
    for (const each of stepsOf(page)) {
      if (machine.apply(each, true) !== undefined)
        throw new ServerError(409, "That match's journal does not play.");
      machine.takeEmitted();
      if (machine.state.phase === "playing" && ++taken === step) return machine;
      yield;
    }
    return undefined;
  }
  for await (const page of pages) {
    for (const game of await library.namedIn(first.name, page)) {
      games.push(game);
      builds.set(game.build!, game.rules);
    }
    const { state, rules } = (await guarding(play(page))) ?? {};
    if (state) return { game: games.find((game) => game.rules === rules)!, state };
  }
  throw new ServerError(409, OVER_BY_THEN);
}

/** The position from which the seat plays on. Throws if it cannot. */
function* startFrom(
  game: Game,
  state: MatchState,
  seat: Seat,
  { source, step }: { source: string; step: number },
): Generator<void, StepOf<"start">["from"]> {
  const { rules } = game;
  const seats = seatsIn(state);
  if (!seats.includes(seat))
    throw new ServerError(409, `Seat ${seat} is not in the match at that moment.`);
  if (rules.done?.(rules.shared(state.world), seat)) {
    throw new ServerError(409, `Seat ${seat} has nothing left to do at that moment.`);
  }
  if (seats.length > 1 && !hasBot(game)) throw new ServerError(409, "This game has no bot.");
  if (state.legacy && notPlain(state.world, "world"))
    throw new ServerError(409, "This game's world cannot be stored.");
  const scrambled = yield* imagined(rules as TurnRules, state, seat);
  return throughJson(positionOf(rules, scrambled, source, step));
}

/** The match with all that the seat cannot know redrawn. A long round takes many replays. */
function* imagined(rules: TurnRules, state: MatchState, seat: Seat): Generator<void, MatchState> {
  const random = seededRandom(newSecret());
  if (!isFlow(rules)) return imaginedBy(rules, state, seat)(random);
  const search = findUnseen(rules as FlowDefinition, state, seat, random);
  for (;;) {
    const next = search.next();
    yield;
    if (next.done) return copier(rules, state, seat, next.value)(random);
  }
}

/** A seat keeps what the application gave it, such as its deck, whoever takes it. */
function joinings(state: MatchState, own: Seat, { id, name }: Player, level: Level): Step[] {
  const taken = [{ name }];
  return seatsIn(state).map((seat) => {
    const step =
      seat === own ? { type: "join" as const, player: id, name } : botJoining(level, taken);
    taken.push(step);
    const { data } = state.seats[seat];
    return data === undefined ? step : { ...step, data };
  });
}
