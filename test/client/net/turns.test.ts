import assert from "node:assert/strict";
import { connect, newGuest } from "../../../client/net/connection.ts";
import { outlineOf, shownTo } from "../../../rules/replay/film.ts";
import { ReplayPlayer } from "../../../rules/replay/player.ts";
import { localMatch } from "../../../rules/testing.ts";
import { stall } from "../../fixtures/stall.ts";
import { httpDuel } from "../../support/http.ts";
import { testServer } from "../../support/server.ts";
import { tempFolder } from "../../support/temp-folder.ts";
import { until } from "../../support/until.ts";

const names = (actions) => actions.map(({ name }) => name).join(" ");

describe("a turn of many actions, from outside", () => {
  let server;
  const opened: any[] = [];
  afterEach(async () => {
    for (const match of opened.splice(0)) match.leave();
    await server?.stop();
  });

  async function enter(id?: string, seed?: string) {
    const connection = connect({ url: server.url, token: (await newGuest(server.url)).token });
    const match: any = await (id
      ? connection.join("stall", id)
      : connection.create("stall", { seed }));
    opened.push(match);
    return match;
  }

  async function duel() {
    server = await testServer({ games: [stall] });
    const ann = await enter();
    const bob = await enter(ann.id);
    await until(() => ann.canMove && bob.view);
    return [ann, bob];
  }

  /** Notes the steps, and holds each until it is released. */
  function held(match) {
    const steps: any[] = [];
    const releases: (() => void)[] = [];
    match.onStep((step) => new Promise<void>((go) => void (steps.push(step), releases.push(go))));
    const release = () => until(() => (releases.shift()?.(), match.caughtUp));
    return { steps, release };
  }

  it("gives each seat its own sight of the steps, in order, and nothing undeclared", async () => {
    const seats = await duel();
    const heard = seats.map((match) => {
      const lines: string[] = [];
      match.onStep(({ label, from, to }) => {
        lines.push(`${label} ${from.shared.bought}-${to.shared.bought} ${JSON.stringify(to.own)}`);
      });
      return lines;
    });
    await seats[0].move({ action: "buy", answer: 2 });
    await until(() => heard[1].length === 2);
    assert.deepEqual(heard, [
      ['bought 0-2 {"hand":0}', 'pocketed 2-2 {"hand":2}', 'undefined 2-2 {"hand":2}'],
      ['bought 0-2 {"hand":0}', 'undefined 2-2 {"hand":0}'],
    ]);
  });

  it("holds a new question, new actions and the result for a view, but not what it had shown", async () => {
    const [ann, bob] = await duel();
    const [own, other] = [held(ann), held(bob)];
    await ann.move({ action: "buy", answer: 1 });
    assert.deepEqual([own.steps.length, names(ann.actions)], [1, "end buy tax offer"]);
    await ann.move({ action: "tax" });
    await until(() => bob.view.question);
    assert.deepEqual([bob.question, bob.canMove, bob.moves()], [undefined, false, []]);
    await other.release();
    assert.equal(bob.question.name, "pay");
    await bob.move({ answer: 1 });
    await other.release();

    await ann.move({ action: "offer", answer: { price: 1 } });
    await until(() => bob.view.actions);
    assert.equal(names(bob.actions), "");
    await other.release();
    assert.equal(names(bob.actions), "accept");

    await ann.move({ action: "end" });
    await other.release();
    await until(() => bob.view.shared.seat === 1);
    await bob.move({ action: "end" });
    assert.deepEqual([bob.phase, bob.outcome], ["playing", undefined]);
    await other.release();
    assert.deepEqual([bob.phase, bob.outcome.winners], ["over", [0]]);
  });

  it("stops awaiting a seat whose turn has ended, though a view still plays its steps", async () => {
    const [ann, bob] = await duel();
    const { release } = held(bob);
    await ann.move({ action: "buy", answer: 1 });
    await until(() => !bob.caughtUp);
    assert.deepEqual(bob.awaited, [0]);
    await ann.move({ action: "end" });
    await until(() => bob.view.shared.seat === 1);
    assert.deepEqual(bob.awaited, []);
    await release();
    assert.deepEqual(bob.awaited, [1]);
  });

  it("has a bot search out of turn: it takes a gift, and lets a bad offer stand", async () => {
    server = await testServer({ games: [stall] });
    const ann = await enter(undefined, "1");
    // An easy bot's few playouts miss this gift in one match of six.
    await ann.hosting.addBot("medium");
    await until(() => ann.canMove);
    await ann.move({ action: "offer", answer: { price: 5 } });
    await ann.move({ action: "offer", answer: { price: -3 } });
    await until(() => ann.view.shared.price === 0);
    assert.deepEqual(ann.view.shared.coins, [9, 12]);
  });

  it("is played over HTTP, and goes on within an action after a restart", async () => {
    const data = tempFolder();
    server = await testServer({ games: [stall], data });
    const { id, ann, bob } = await httpDuel(server.url, "stall");
    const first = await ann.turn(id, 5);
    assert.equal(names(first.view.actions), "end buy tax offer");
    await ann.move(id, { action: "offer", answer: { price: 2 } });
    await bob.turn(id);
    assert.equal((await ann.move(id, { action: "tax" }, { wait: first.wait })).status, 200);

    const { port } = server;
    await server.stop();
    server = await testServer({ games: [stall], data, port });
    assert.equal((await bob.turn(id, 5)).view.question.name, "pay");
    assert.equal((await bob.move(id, { answer: 1 })).status, 200);
    const offered = await bob.turn(id);
    assert.deepEqual([offered.canMove, offered.moves], [false, [{ action: "accept", answer: 2 }]]);
    assert.equal((await bob.move(id, offered.moves[0])).status, 200);
    const { view, msLeft } = await ann.turn(id, 5);
    assert.deepEqual(view.shared.coins, [9, 6]);
    assert.ok(msLeft > 0 && msLeft <= 600_000);
  });

  it("is replayed with its steps, and its moves by their labels", () => {
    const match = localMatch(stall);
    match.move(0, { action: "buy", answer: 2 });
    match.move(0, { action: "end" });
    const player = new ReplayPlayer(stall.rules, match.journal);
    assert.deepEqual(
      outlineOf(player).played.map(({ labelled }) => labelled),
      [{ action: "buy", answer: "Two apples" }, { action: "Shut the stall" }],
    );
    player.step();
    const labels = (eyes) => shownTo(player, eyes).map(({ label }) => label);
    assert.deepEqual([labels(0), labels(1)], [["bought", "pocketed"], ["bought"]]);
  });
});
