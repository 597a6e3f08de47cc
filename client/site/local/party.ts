// The people at this device, each with a connection of their own to one local match.
import type { Level } from "../../../rules/journal.ts";
import type { GameInfo } from "../../../schema/api.ts";
import { connect, type LocalConnection } from "../../local/connection.ts";
import type { LiveMatch } from "../../net/live-match.ts";
import type { BrowserGame } from "../match/browser-game.ts";
import { navigate, pageItself, urlOf } from "../shell/router.ts";

export interface Playing {
  info: GameInfo;
  game: BrowserGame;
}

interface Lineup {
  people: string[];
  bots: number;
  level: Level;
  options: Record<string, unknown>;
}

/** Only the first person's view is shown at the start, so only that one is waited for. */
function connectAs({ module }: GameInfo, people: string[], index: number): LocalConnection {
  const worker = (): Worker =>
    new Worker(urlOf("bots.js"), { type: "module", name: urlOf(module!) });
  return connect({ name: people[index], worker, page: index === 0 });
}

/** The build tells whether the rules have changed since a match was saved. */
function built({ game, info }: Playing): BrowserGame & { build?: string } {
  return { ...game, build: info.build };
}

/** The match is in the address, so that a reload finds it. */
export function goTo(id?: string, { replace = false } = {}): void {
  navigate(id === undefined ? pageItself() : `${pageItself()}#${id}`, { replace });
}

/** Seats everybody in a new match, which replaces the saved one, and gives its id. */
export async function seat(
  playing: Playing,
  { people, bots, level, options }: Lineup,
): Promise<string> {
  const game = built(playing);
  const local = connectAs(playing.info, people, 0);
  const first = await local.create(game, { options, private: true });
  const party = [first];
  try {
    while (party.length < people.length) {
      party.push(await connectAs(playing.info, people, party.length).join(game, first.id));
    }
    for (let count = 0; count < bots; count++) {
      const refusal = await first.hosting!.addBot(level);
      if (refusal !== undefined) throw new Error(refusal);
    }
  } catch (error) {
    local.forget(game, first.id);
    throw error;
  }
  for (const match of party) match.leave();
  for (const { id } of local.unfinished(game)) if (id !== first.id) local.forget(game, id);
  return first.id;
}

/** Connects each person of a saved match, until `unwanted`. Undefined if it is not saved. */
export async function gather(
  playing: Playing,
  id: string,
  unwanted: AbortSignal,
): Promise<LiveMatch[] | undefined> {
  const game = built(playing);
  const { people } =
    connect()
      .unfinished(game)
      .find((each) => each.id === id) ?? {};
  if (!people) return undefined;
  const party: LiveMatch[] = [];
  unwanted.addEventListener("abort", () => party.forEach((match) => match.leave()));
  for (const index of people.keys()) {
    party.push(await connectAs(playing.info, people, index).join(game, id, { signal: unwanted }));
  }
  const host = party.find(({ phase, hosting }) => phase === "lobby" && hosting);
  await host?.hosting!.start();
  return party;
}
