import { schema, t } from "roomwright";

export const TicTacToeBoard = schema(
  {
    size: t.uint8().default(0),
    cells: t.array("uint8"),
    // A `number` below 128 takes one byte, where an `int16` always takes two.
    last: t.number().default(-1),
    seats: t.array("uint8"),
    drawOffers: t.array("uint8").optional(),
  },
  "TicTacToeBoard",
);
