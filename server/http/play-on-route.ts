import { ServerError } from "@colyseus/core";
import { z } from "zod";
import { newId, newSecret } from "../../rooms/match/record.ts";
import type { MatchRecord } from "../../match/stored.ts";
import { warmUp } from "../../rooms/match/warm-up.ts";
import { botJoining } from "../../rooms/seats/bot-seat.ts";
import type { Player, RoomServices } from "../../rooms/services.ts";
import { hasBot } from "../../bots/bot.ts";
import { imaginedBy } from "../../bots/playout.ts";
import { editionOf, type Rules, type Seat, type TurnRules } from "../../rules/contract.ts";
import { notPlain, throughJson } from "../../rules/data.ts";
import { seededRandom } from "../../rules/fairness.ts";
import { LEVELS, stepsOf, type Level, type Step } from "../../rules/journal.ts";
import { Machine } from "../../rules/machine.ts";
import { positionOf } from "../../rules/position.ts";
import { seatsIn, type MatchState } from "../../rules/state.ts";
import type { Catalog } from "../loader/catalog.ts";
import type { FinishedPages } from "../../store/finished.ts";
import type { Store } from "../../store/store.ts";
import { route, type Route } from "./route.ts";

/** So many journals are played at once, since each holds a world and a page of entries. */
const MAX_SEEKS = 8;

const bodyShape = z.object({
  step: z.int().min(0).describe("The moment, in steps since the start: a replay link's `t`."),
  seat: z.int().min(0).describe("The caller's seat. Bots take the others."),
  level: z.enum(LEVELS).default("medium"),
});

/** Opens an unrated match against bots, which starts from a moment of a finished one. */
export function playOnRoute(services: RoomServices, store: Store, catalog: Catalog): Route {
  /** The players for whom a journal is being played. */
  const seeking = new Set<string>();

  async function seek(
    player: Player,
    rules: Rules,
    match: FinishedPages,
    step: number,
  ): Promise<MatchState> {
    if (seeking.has(player.id) || seeking.size >= MAX_SEEKS) {
      throw new ServerError(503, "Another match is being prepared. Try again.");
    }
    seeking.add(player.id);
    const turn = (): Promise<void> | undefined => services.scheduler.turn(player.id);
    return stateAt(rules, match, step, turn).finally(() => seeking.delete(player.id));
  }

  return route({
    method: "post",
    path: "/matches/:id/play-on",
    name: "playOn",
    summary:
      "Starts an unrated match against bots from a moment of a finished match. What the seat must not know is redrawn.",
    token: "needed",
    body: bodyShape,
    answer: z.object({ id: z.string() }),
    refusals: {
      404: "There is no such finished match.",
      409: "The match cannot go on from there, or with that seat.",
    },
    async handle({ player, params: { id }, body: { step, seat, level } }) {
      await services.allowNewMatch(player);
      const match = await store.finishedPages(id);
      if (!match) throw new ServerError(404, "There is no such finished match.");
      const { header } = match.record;
      const current = catalog.get(header.game)?.game;
      const game = current && editionOf(current, header.version);
      if (!game) throw new ServerError(409, "This server no longer has the rules of that match.");

      await warmUp(services.scheduler, player.id, game, header.options);
      const state = await seek(player, game.rules, match, step);
      const seats = seatsIn(state);
      if (!seats.includes(seat))
        throw new ServerError(409, `Seat ${seat} is not in the match at that moment.`);
      if (seats.length > 1 && !hasBot(game)) throw new ServerError(409, "This game has no bot.");
      if (notPlain(state.world, "world"))
        throw new ServerError(409, "This game's world cannot be stored.");

      const scrambled = await services.scheduler.run(player.id, () =>
        imaginedBy(game.rules as TurnRules, state, seat)(seededRandom(newSecret())),
      );
      const steps: Step[] = [
        ...joinings(state, seat, player, level),
        { type: "start", from: throughJson(positionOf(scrambled, id, step)) },
      ];
      const record = recordFor(match.record, player, services.clock.date());
      await services.open({ record, steps });
      services.rooms.get(record.id)?.runner.countDown();
      return { id: record.id };
    },
  });
}

async function stateAt(
  rules: Rules,
  { record, pages }: FinishedPages,
  step: number,
  nextTurn: () => Promise<void> | undefined,
): Promise<MatchState> {
  const machine = new Machine(rules, record.header);
  let taken = -1;
  for await (const page of pages) {
    for (const each of stepsOf(page)) {
      const turn = nextTurn();
      if (turn) await turn;
      if (machine.apply(each) !== undefined)
        throw new ServerError(409, "That match's journal does not play.");
      machine.takeEmitted();
      if (machine.state.phase === "playing" && ++taken === step) return machine.state;
    }
  }
  throw new ServerError(409, "The match is over by then. Pick an earlier moment.");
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

function recordFor({ header }: MatchRecord, player: Player, createdAt: number): MatchRecord {
  const { game, version, options } = header;
  return {
    id: newId(),
    createdAt,
    header: { game, version, options, secret: newSecret() },
    creator: player.id,
    creatorWatches: false,
    private: true,
    table: "",
    matchmakingKey: "",
    ratable: false,
    starts: "asked",
  };
}
