import type { Envelope } from "../schema/envelope.ts";
import type { MatchRoom } from "./match-room.ts";

/** A match as an operator sees it: no more than any spectator knows, and who is connected. */
export interface Inspection {
  clients: {
    sessionId: string;
    player: string;
    name: string;
    spectating: boolean;
    elapsedTime: number;
  }[];
  state: ReturnType<Envelope["toJSON"]>;
}

export function inspectionOf({ sockets, state }: MatchRoom): Inspection {
  const { own: _secrets, ...open } = state.toJSON() as Inspection["state"] & { own: unknown };
  return {
    clients: sockets.map(
      ({ client: { sessionId }, player: { id, name }, spectating, openedAt }) => ({
        sessionId,
        player: id,
        name,
        spectating,
        elapsedTime: Date.now() - openedAt,
      }),
    ),
    state: open,
  };
}
