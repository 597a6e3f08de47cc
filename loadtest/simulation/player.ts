import { sleep } from "../../rooms/system-time.ts";
import type { MoveRequest } from "../../match/move-request.ts";
import { isRealTime, type Seat } from "../../rules/contract.ts";
import type { Transcript } from "../faults/checker.ts";
import type { SimulatedProcess, World } from "./process.ts";
import type { SimulatedRoom } from "./room.ts";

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
  room: SimulatedRoom;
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
    link !== undefined && link.room.connections.get(told.player) === link;

  /** Undefined once the match is over and no room has it. */
  async function connected(): Promise<Connection | undefined> {
    while (!isUp()) {
      await sleep(time, 50 + random.int(400));
      const process = network.processes.find(
        (each) => each.holdsLease && each.rooms.has(told.match),
      );
      const room = process?.rooms.get(told.match);
      if (!room && database.isOver(told.match)) return undefined;
      if (room?.runner.stopped) world.counts.racedSleep++;
      // Through any process, and now and then from two tabs at once.
      if (!room || room.runner.stopped) {
        for (let tabs = 1 + random.int(2); tabs > 0; tabs--)
          void random.pick(network.processes).wake(told.match);
      }
      if (!room?.shown || room.runner.stalled || room.runner.stopped) continue;
      connection?.room.connect(told.player);
      room.connect(told.player, (connection = { process: process!, room }));
    }
    return connection;
  }

  function send(link: Connection, request: MoveRequest): Promise<string | undefined | symbol> {
    return new Promise((resolve) => {
      const cancel = time.after(ANSWER_MS, () => {
        link.room.connect(told.player);
        resolve(NO_ANSWER);
      });
      link.process.clock.after(random.int(40), async () => {
        if (!isUp(link)) return;
        const refusal = await link.room.runner.move(told.player, request);
        if (!isUp(link)) return;
        cancel();
        resolve(refusal);
      });
    });
  }

  for (let link; (link = await connected());) {
    const { wait, outcome } = link.room.shown!;
    if (outcome) return void told.outcomes.push(outcome);
    const awaited = wait.awaited === "anyone" || wait.awaited.includes(seat);
    await sleep(time, 50 + random.int(400));
    if (random.int(LEAVES_ONE_IN) === 0) {
      link.room.connect(told.player);
      await sleep(time, random.int(2) * random.int(AWAY_MS));
      continue;
    }
    if (!awaited || isRealTime(link.room.runner.game.rules)) continue;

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
