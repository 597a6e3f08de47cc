import { matchMaker } from "@colyseus/core";
import type { Driver } from "../../match/driver.ts";
import type { MatchRoom } from "../../rooms/match-room.ts";
import { jumble, race } from "./games.ts";
import { testServer, type TestServer } from "./server.ts";

/** Call it in a `describe`: a server with the tiny games, for the length of the suite. */
export function useServer(settings: Parameters<typeof testServer>[0] = {}) {
  const server = {} as TestServer;
  before(async () => {
    Object.assign(server, await testServer({ games: [race, jumble], ...settings }));
  });
  after(() => server.stop());
  return server;
}

/** The server's side of a match that runs in this process. */
export function roomOf(id: string) {
  return matchMaker.getLocalRoomById(id) as MatchRoom;
}

/** Gives a running match a step, as the operator may. Resolves to the sentence of its refusal. */
export async function take(driver: Driver, step: any) {
  return (await driver.ask({ type: "step", step })).refusal?.message;
}

/** A move for a player, whether or not they are connected. */
export async function moveAs(driver: Driver, id: string, body: object) {
  const visitor = { player: { id, name: id }, spectating: false };
  return (await driver.ask({ type: "ask", visitor, name: "move", body })).refusal?.message;
}

/** Holds every append back from the real store until `release` is called. */
export function holdCommits({ service: { roomServices } }: TestServer) {
  const store = roomServices.journal;
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  const gate = {
    held: 0,
    release() {
      roomServices.journal = store;
      open();
    },
  };
  roomServices.journal = {
    close: (id, epoch) => store.close(id, epoch),
    async append(write) {
      gate.held++;
      await opened;
      return store.append(write);
    },
  };
  return gate;
}
