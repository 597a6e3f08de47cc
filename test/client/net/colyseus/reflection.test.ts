import assert from "node:assert/strict";
import { TypeContext } from "@colyseus/schema";
import { connect, newGuest } from "../../../../client/net/connection.ts";
import { wolf } from "../../../../games/wolf/game.ts";
import { useServer } from "../../../support/rooms.ts";
import { until } from "../../../support/until.ts";

describe("the schema classes that the SDK makes at a join", () => {
  const server = useServer({ games: [wolf] });
  const registered = () => [
    ...TypeContext.inheritedTypes.keys(),
    ...TypeContext.cachedContexts.keys(),
  ];

  it("are not kept, while those of a server in the same process are", async () => {
    const connection = connect({ url: server.url, token: (await newGuest(server.url)).token });
    const first = await connection.create(wolf, { options: { practice: true } });
    await first.hosting!.start();
    first.leave();
    const before = registered();
    assert.ok(before.length > 0);

    const again = await connection.join(wolf, first.id);
    try {
      const input = { forward: 1, strafe: 0, turn: 0, fire: false };
      again.steer(input);
      await until(() => again.inputs!.confirmed > 0);
      assert.deepEqual(registered(), before);
    } finally {
      again.leave();
    }
  });
});
