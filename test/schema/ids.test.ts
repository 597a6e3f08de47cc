import assert from "node:assert/strict";
import { schema, t } from "@colyseus/schema";
import { audience } from "./audience.ts";

describe("the ids of structures", () => {
  it("do not pass from the view to the envelope within one patch", () => {
    const Piece = schema({ x: t.uint8() }, "Piece");
    const table = audience({ shared: schema({ pieces: t.map(Piece) }, "Board") });
    const { state } = table.join(0);
    table.show({ pieces: { a: { x: 1 }, b: { x: 2 } } });
    table.envelope.outcome = { ...table.envelope.outcome, ranks: { 0: 2, 1: 1 } };
    table.show({ pieces: { a: { x: 1 } } });
    assert.deepEqual(state.outcome.ranks.toJSON(), { 0: 2, 1: 1 });
  });
});
