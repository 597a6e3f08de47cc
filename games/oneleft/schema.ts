import { schema, t } from "roomwright";

export const OneLeftBoard = schema(
  {
    players: t.uint8().default(0),
    pegs: t.array("boolean"),
    lastFrom: t.int8().default(-1),
    lastTo: t.int8().default(-1),
    drawOffers: t.array("uint8").optional(),
  },
  "OneLeftBoard",
);
