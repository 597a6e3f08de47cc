import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FairQueue } from "../../../server/bots/queue.ts";
import { ADMIN, adminAt } from "../../support/admin.ts";
import { sdkGuest } from "../../support/sdk.ts";
import { testServer } from "../../support/server.ts";
import { tempFolder } from "../../support/temp-folder.ts";
import { until } from "../../support/until.ts";

const THINKER_URL = new URL("../../fixtures/thinking-games.ts", import.meta.url);
const among = (...players) => ({ present: () => players, creator: "creator" });

describe("the queue for bot threads", () => {
  /** Serves so many jobs. Each is its own cost in milliseconds. */
  function payers(queue, count) {
    return Array.from({ length: count }, () => {
      const { item, payer } = queue.next(() => true);
      queue.charge(payer, item);
      return payer;
    });
  }

  it("gives players equal time, however many jobs each has and however long they take", () => {
    const queue = new FairQueue(() => 256);
    for (let job = 0; job < 100; job++) queue.add(300, "easy", among("many"));
    for (let job = 0; job < 30; job++) queue.add(100, "hard", among("few"));
    const served = payers(queue, 40);
    assert.equal(served.filter((payer) => payer === "many").length, 10);
    assert.deepEqual(served.slice(0, 2), ["many", "few"]);
  });

  it("lets a newcomer go next, and does not hold a fellow player's debts against them", () => {
    const queue = new FairQueue(() => 256);
    for (let job = 0; job < 100; job++) queue.add(300, "hard", among("many"));
    payers(queue, 5);
    queue.add(300, "hard", among("many", "friend"));
    assert.deepEqual(payers(queue, 2), ["friend", "many"]);
  });

  it("puts a match behind the others once everybody has left it", () => {
    const queue = new FairQueue(() => 256);
    const present = ["leaver"];
    queue.add(1, "easy", { present: () => present, creator: "leaver" });
    queue.add(1, "hard", among("stayer"));
    queue.charge("stayer", 1000);
    present.pop();
    assert.deepEqual(payers(queue, 2), ["stayer", "leaver"]);
  });

  it("lets neither one player nor the unattended matches fill it for others", () => {
    const queue = new FairQueue(() => 2);
    const added = (patrons) => [1, 2, 3].map(() => queue.add(1, "hard", patrons));
    for (const patrons of [among(), among("one"), among("other")]) {
      assert.deepEqual(added(patrons), [true, true, false]);
    }
  });
});

describe("a guest who leaves matches of bots behind", () => {
  let server;
  const gate = join(tempFolder(), "gate");
  before(async () => (server = await testServer({ ...ADMIN, games: [THINKER_URL] })));
  after(() => server.stop());

  async function botsOnly(guest) {
    const room = await guest.create("thinker", { options: { gate }, spectate: true });
    for (const _ of [0, 1]) await room.request("addBot", { level: "hard" });
    return room;
  }
  const outcomeOf = (id) =>
    server.service.roomServices.rooms.get(id)?.driver.match.machine.state.outcome;

  it("delays no stranger's bot, and a ban ends those matches alone", async () => {
    const [leaver, stranger] = [await sdkGuest(server.url), await sdkGuest(server.url)];
    const left = [];
    for (let match = 0; match < 100; match++) {
      const room = await botsOnly(leaver);
      left.push(room.roomId);
      await room.leave();
    }
    await until(() => existsSync(`${gate}.reached`));

    const room = await stranger.create("thinker");
    await room.request("addBot", { level: "hard" });
    await until(() => room.state.phase === "over");
    assert.equal(room.state.outcome.reason, "moved");
    assert.ok(left.every((id) => outcomeOf(id) === undefined));

    const { roomId: bystander } = await botsOnly(stranger);
    const player = server.service.roomServices.rooms.get(left[0]).driver.match.record.creator;
    assert.ok((await adminAt(server.adminUrl).act("ban", { player, reason: "" })).ok);
    await until(() => left.every((id) => outcomeOf(id)?.reason === "stopped"));
    writeFileSync(gate, "");
    await until(() => outcomeOf(bystander)?.reason === "moved");
  });
});
