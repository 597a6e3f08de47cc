import type { Player } from "../../match/match.ts";
import { sleep } from "../../match/services.ts";
import type { SeatReply, SeatRequest } from "../../rooms/services.ts";
import type { FinalOutcome } from "../../rules/state.ts";
import { pictureOf } from "./checks.ts";
import { makeMove, transcriptOf } from "./moves.ts";
import { reach, send, type Network } from "./network.ts";
import { witnessed } from "./world.ts";

/** Plays a match over HTTP: it polls for its turn, and now and then stays away for a while. */
export async function playOverHttp(network: Network, id: string, player: Player): Promise<void> {
  const { world } = network;
  const { time, random, counts } = world;

  async function ask(request: Omit<SeatRequest, "player">): Promise<SeatReply | "closed"> {
    const route = await reach(network, id);
    if (!route) return "closed";
    const { process, room } = route;
    async function answer(): Promise<SeatReply> {
      const reply = await room.http.answer({ ...request, player });
      if ("turn" in reply && reply.turn) {
        const { seat: viewer, view, wait } = reply.turn;
        const sighting = { entries: room.shownAt, viewer, picture: pictureOf(view, wait) };
        witnessed(world, id).sightings.push(sighting);
      }
      return reply;
    }
    return (await send(world, process, answer)) ?? { gone: true };
  }

  for (let type: "join" | "turn" = "join"; ;) {
    if (random.int(8) === 0) await sleep(time, random.int(6000));
    const reply = await ask({ type, waitMs: 1000 });
    if (reply === "closed") return;
    if ("gone" in reply) continue;
    if ("refusal" in reply) {
      const { code } = reply.refusal;
      if (code === "noSeat") type = "join";
      else if (code !== "stalled" && code !== "matchMoved") return;
      continue;
    }
    type = "turn";
    const turn = reply.turn!;
    if (turn.phase === "lobby" && random.int(10) === 0) await ask({ type: "addBot" });
    if (!turn.view) {
      if (turn.outcome) return;
      continue;
    }
    const told = transcriptOf(network, id, player.id);
    if (turn.outcome) return void told.outcomes.push(turn.outcome as FinalOutcome);
    if (!turn.canMove) continue;
    const counted = await makeMove(network, told, turn, async (body) => {
      const answer = await ask({ type: "move", body });
      if (answer === "closed" || "refusal" in answer) return answer;
      return "gone" in answer ? "again" : {};
    });
    counts.movesOverHttp += Number(counted);
  }
}
