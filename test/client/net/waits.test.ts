import assert from "node:assert/strict";
import { mock } from "node:test";
import { connect, newGuest } from "../../../client/index.ts";
import { race } from "../../support/games.ts";
import { roomOf, take, useServer } from "../../support/rooms.ts";
import { startedMatch } from "../../support/sdk.ts";
import { until } from "../../support/until.ts";

describe("a client's move and its wait", () => {
  const server = useServer();
  afterEach(() => mock.restoreAll());

  async function pair() {
    const person = async () => connect({ url: server.url, ...(await newGuest(server.url)) });
    const first = await (await person()).create(race, { options: { ms: 600_000 } });
    const second = await (await person()).join(race, first.id);
    await until(() => first.canMove && second.phase === "playing");
    return { first, second, room: roomOf(first.id) };
  }

  it("is refused, with its code, if the network held it up until a later wait", async () => {
    const { first, second, room } = await pair();
    const { roomServices } = server.service;
    let reconnect!: () => void;
    const away = new Promise<void>((resolve) => (reconnect = resolve));
    const { identify } = roomServices;
    mock.method(roomServices, "identify", (token, context) =>
      away.then(() => identify(token, context)),
    );
    (room.driver.match.visitors[0].client.ref as any).terminate();
    const late = first.move({ add: 3 });

    await take(room.driver, { type: "timeout" });
    await until(() => second.canMove);
    await second.move({ add: 1 });
    reconnect();
    const refusal = await late;
    assert.equal(first.codeOf(refusal!), "staleMove");
    assert.deepEqual([first.view!.shared.total, first.canMove], [2, true]);
    assert.equal(first.codeOf((await first.move({ add: 9 }))!), "refused");
    assert.equal(second.codeOf((await second.move({ add: 1 }))!), "notYourTurn");
  });

  it("gets a code and a sentence as its refusal, with the stock SDK too", async () => {
    const { rooms } = await startedMatch(server.url, "race", 2);
    const { reason } = await rooms[1].request("move", { move: { add: 1 } }).catch((error) => error);
    assert.deepEqual(reason, { code: "notYourTurn", message: "It is not your turn." });
  });

  it("has a countdown that no step of the date moves, here or on the server", async () => {
    const { first, second } = await pair();
    const date = Date.now;
    mock.method(Date, "now", () => date() - 3_600_000);
    assert.ok(first.msLeft()! < 660_000);
    await first.move({ add: 1 });
    await until(() => second.canMove);
    assert.ok(second.msLeft()! > 500_000 && second.msLeft()! < 660_000);
  });
});
