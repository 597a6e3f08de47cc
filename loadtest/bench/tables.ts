// Two-player matches in which the seats take turns, by socket or over HTTP.
import type { Room } from "@colyseus/sdk";
import { newGuest } from "../../client/net/connection.ts";
import type { Turn } from "../../schema/api.ts";
import { MOVES_IN_FLIGHT } from "./cubes.ts";
import { inFlight, type Rig } from "./rig.ts";

/** Makes a match's next move. */
export type Table = (move: unknown) => Promise<unknown>;

export function socketTable(rooms: Room[]): Table {
  let moves = 0;
  return (move) => rooms[moves % 2].request("move", { move, id: moves++ });
}

/** Each move is two requests: for the turn, and then the move. */
export async function httpTable(rig: Rig, game: string, settings: object): Promise<Table> {
  const tokens = [(await newGuest(rig.url)).token, (await newGuest(rig.url)).token];
  async function call<Answer>(seat: number, path: string, body?: object): Promise<Answer> {
    const response = await fetch(`${rig.url}/api/matches${path}`, {
      headers: { authorization: `Bearer ${tokens[seat]}`, "content-type": "application/json" },
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return (await response.json()) as Answer;
  }
  const { id } = await call<{ id: string }>(0, "", { game, ...settings });
  await call(1, `/${id}/join`, {});
  let moves = 0;
  return async (move) => {
    const seat = moves++ % 2;
    const { wait } = await call<Turn>(seat, `/${id}/turn`);
    return call(seat, `/${id}/moves`, { move, wait, id: moves });
  };
}

/** Plays each table to the end, so many at once, and gives the server's cost of one move. */
export async function playAt(
  rig: Rig,
  tables: Table[],
  moves: unknown[],
): Promise<Record<"us" | "bytes", number>> {
  const play = async (table: Table): Promise<void> => {
    for (const move of moves) await table(move);
  };
  const { cpuUs, bytes } = await rig.measure(() =>
    inFlight(tables.length, MOVES_IN_FLIGHT, (index) => play(tables[index])),
  );
  const count = tables.length * moves.length;
  return { us: cpuUs / count, bytes: bytes / count / 2 };
}
