import { Room, type Client } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { cellAt, fullLines, type Point } from "../../../games/tictactoe/rules/cube.ts";
import { NO_TIMED_PATCHES } from "./room.ts";

const SIZE = 4;

const State = schema(
  {
    players: t.array("string"),
    cells: t.array("uint8"),
    turn: t.uint8().default(0),
    winner: t.int8().default(-1),
  },
  "BareTicTacToe",
);

/** Checks a move, marks it, looks for a line and patches. It has no turn clock. */
export class TicTacToeRoom extends Room<{ state: InstanceType<typeof State> }> {
  override maxClients = 2;
  override patchRate = NO_TIMED_PATCHES;
  /** Plain arrays are much faster to read than the schema's. */
  readonly #cells = new Array<number>(SIZE ** 3).fill(0);

  override onCreate(): void {
    const state = (this.state = new State());
    state.cells.push(...this.#cells);
    this.onMessage("move", (client, { move }: { move: Point }, context) => {
      if (state.winner >= 0 || state.players[state.turn] !== client.sessionId) {
        return context.reject("It is not your turn.");
      }
      const inside = [move.x, move.y, move.z].every(
        (n) => Number.isInteger(n) && n >= 0 && n < SIZE,
      );
      const cell = cellAt(SIZE, move);
      if (!inside || this.#cells[cell] !== 0) return context.reject("Pick an empty cell.");
      state.cells[cell] = this.#cells[cell] = state.turn + 1;
      if (fullLines(SIZE, this.#cells, cell).length > 0) state.winner = state.turn;
      else state.turn = 1 - state.turn;
      return this.show(move);
    });
  }

  protected show(_move: Point): Promise<void> | void {
    this.broadcastPatch();
  }

  override onJoin(client: Client): void {
    this.state.players.push(client.sessionId);
    this.broadcastPatch();
  }
}
