import assert from "node:assert/strict";
import { connect, newGuest } from "../../client/index.ts";
import { tictactoe } from "../../games/index.ts";
import { auction } from "../rules/flow/games.ts";
import { testServer, type TestServer } from "../support/server.ts";
import { tempFolder } from "../support/temp-folder.ts";
import { until } from "../support/until.ts";

describe("over sockets", () => {
  let server: TestServer;
  let settings: any;
  const opened: any[] = [];
  beforeEach(async () => {
    server = await testServer((settings = { games: [auction, tictactoe], data: tempFolder() }));
  });
  afterEach(() => {
    for (const match of opened.splice(0)) match.leave();
    return server.stop();
  });

  async function seated(game: any, count: number, created = {}) {
    const seats: any[] = [];
    while (seats.length < count) {
      const { token } = await newGuest(server.url);
      const person = connect({ url: server.url, token });
      const match = await (seats[0]
        ? person.join(game, seats[0].id)
        : person.create(game, created));
      opened.push(Object.assign(match, { token }));
      seats.push(match);
    }
    await until(() => seats.every(({ phase }) => phase === "playing") && seats[0].canMove);
    return seats;
  }

  it("a flow asks each seat alone, and goes on in mid-round after a restart", async () => {
    const seats = await seated(auction, 3);
    assert.deepEqual(seats[0].question.labels, ["1 coins", "2 coins", "3 coins"]);
    assert.equal(await seats[1].move({ answer: 3 }), undefined);
    assert.equal(seats[1].question, undefined);
    await seats[0].move({ answer: 1 });
    await server.stop();
    server = await testServer({ ...settings, port: server.port });
    await until(() => seats.every(({ link }) => link === "online") && seats[2].question);
    await seats[2].move({ answer: 2 });
    await until(() => seats[0].question?.name === "veto" && seats[1].view.log);
    assert.deepEqual(seats[1].view.log, [{ number: 1, text: "1 bids most" }]);
    assert.equal(seats[1].question, undefined);

    const headers = { authorization: `Bearer ${seats[0].token}` };
    const turn = await fetch(`${server.url}/api/matches/${seats[0].id}/turn`, { headers });
    const { view, moves } = await turn.json();
    assert.deepEqual([view.question.name, moves], ["veto", [{ answer: "no" }, { pass: true }]]);
  });

  it("a stand-in answers for a leaver, who cannot", async () => {
    const seats = await seated(auction, 3);
    await seats[2].resign();
    assert.match(await seats[2].move({ answer: 1 }), /You are out/);
    await until(() => String(seats[0].awaited) === "0,1");
  });

  it("an unrated cube match takes moves back, once for a double tap, and a rated one does not", async () => {
    const [rated] = await seated(tictactoe, 2);
    await rated.move({ x: 0, y: 0, z: 0 });
    assert.deepEqual([rated.takeback, rated.codeOf(await rated.undo())], [{}, "noUndo"]);

    const [ann, bob] = await seated(tictactoe, 2, { private: true });
    const marks = () => ann.view.shared.cells.filter(Boolean).length;
    await ann.move({ x: 0, y: 0, z: 0 });
    assert.deepEqual(ann.takeback, { undo: "free" });
    const [first, second] = await Promise.all([ann.undo(), ann.undo()]);
    assert.deepEqual([first, ann.codeOf(second), marks()], [undefined, "staleMove", 0]);

    await ann.move({ x: 1, y: 0, z: 0 });
    await until(() => bob.canMove);
    await bob.move({ x: 2, y: 0, z: 0 });
    await until(() => ann.takeback.undo === "consent" && ann.canMove);
    await ann.undo();
    await until(() => bob.takeback.mustAnswer);
    assert.equal(await bob.undo(true), undefined);
    await until(() => marks() === 0 && ann.canMove);
  });
});
