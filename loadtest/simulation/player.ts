import { sleep } from "../../match/services.ts";
import type { MoveRequest } from "../../match/move-request.ts";
import type { Driver } from "../../match/driver.ts";
import type { Seat } from "../../rules/contract.ts";
import type { Transcript } from "../faults/checker.ts";
import type { SimulatedProcess, World } from "./process.ts";
import type { Guest } from "./table.ts";

const ANSWER_MS = 2500;
const LEAVES_ONE_IN = 5;
/** Long enough for a deadline to pass while the match sleeps. */
const AWAY_MS = 4000;
const NO_ANSWER = Symbol();

export interface Network {
  processes: SimulatedProcess[];
  /** How many of the next moves are sent again after their answer. */
  repeats: number;
  /** False leaves the ids out, so that nothing tells a repeat from a new move. */
  sendsIds: boolean;
  moves: number;
}

interface Connection {
  process: SimulatedProcess;
  room: Driver;
  guest: Guest;
}

/** Plays one seat as the client library does: one move at a time, repeated until it is answered. */
export async function play(
  world: World,
  network: Network,
  told: Transcript,
  seat: Seat,
): Promise<void> {
  const { time, random, database } = world;
  // A client written for 1.0.0 names no wait.
  const namesWaits = random.int(2) === 0;
  let connection: Connection | undefined;
  const isUp = (link = connection): boolean =>
    link !== undefined && !link.guest.isGone && !link.room.stopped;
  function hangUp({ room, guest }: Connection): void {
    guest.isGone = true;
    room.send({ type: "leave", visitor: guest });
  }

  /** Undefined once the match is over and no room has it. */
  async function connected(): Promise<Connection | undefined> {
    while (!isUp()) {
      await sleep(time, 50 + random.int(400));
      const process = network.processes.find(
        (each) => each.holdsLease && each.rooms.has(told.match),
      );
      const room = process?.rooms.get(told.match);
      if (!room && database.isOver(told.match)) return undefined;
      if (room?.match.closing) world.counts.racedSleep++;
      // Through any process, and now and then from two tabs at once.
      if (!room || room.match.closing) {
        for (let tabs = 1 + random.int(2); tabs > 0; tabs--)
          void random.pick(network.processes).wake(told.match);
      }
      if (!room?.match.created || room.match.stalled || room.match.closing) continue;
      if (connection) hangUp(connection);
      const guest: Guest = { player: { id: told.player, name: told.player }, spectating: false };
      connection = { process: process!, room, guest };
      const arriving = room.ask({ type: "arrive", visitor: guest });
      await Promise.race([arriving, sleep(time, ANSWER_MS)]);
      if (!guest.shown) hangUp(connection);
    }
    return connection;
  }

  function send(link: Connection, request: MoveRequest): Promise<string | undefined | symbol> {
    return new Promise((resolve) => {
      const cancel = time.after(ANSWER_MS, () => {
        hangUp(link);
        resolve(NO_ANSWER);
      });
      link.process.clock.after(random.int(40), async () => {
        if (!isUp(link)) return;
        const { refusal } = await link.room.ask({
          type: "ask",
          visitor: link.guest,
          name: "move",
          body: request,
        });
        if (!isUp(link)) return;
        cancel();
        resolve(refusal?.message);
      });
    });
  }

  for (let link; (link = await connected());) {
    const {
      sight: { wait },
      outcome,
    } = link.guest.shown!;
    if (outcome) return void (hangUp(link), told.outcomes.push(outcome));
    const awaited = wait.awaited === "anyone" || wait.awaited.includes(seat);
    await sleep(time, 50 + random.int(400));
    if (random.int(LEAVES_ONE_IN) === 0) {
      hangUp(link);
      await sleep(time, random.int(2) * random.int(AWAY_MS));
      continue;
    }
    if (!awaited || link.room.match.isRealTime) continue;

    const serial = ++network.moves;
    const request: MoveRequest = { move: { serial } };
    if (network.sendsIds) request.id = serial;
    if (namesWaits) request.wait = wait.number;
    told.unanswered = request.move;
    let answer: string | undefined | symbol = NO_ANSWER;
    while (answer === NO_ANSWER && (link = await connected())) answer = await send(link, request);
    if (!link) return;
    delete told.unanswered;
    if (answer !== undefined) continue;
    told.moves.push(request.move);
    if (network.repeats > 0) {
      network.repeats--;
      await send(link, request);
    }
  }
}
