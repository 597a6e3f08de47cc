import assert from "node:assert/strict";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { matchMaker, Room, Server } from "@colyseus/core";
import { Client } from "@colyseus/sdk";
import { WebSocketTransport } from "@colyseus/ws-transport";
import express from "express";
import { connect } from "../../client/index.ts";
import { tictactoe } from "../../games/index.ts";
import type { MountSettings } from "../../server/index.ts";
import { httpAs } from "../support/http.ts";
import { tempFolder } from "../support/temp-folder.ts";
import { until } from "../support/until.ts";

// With a top-level await, mocha imports this file. Required, it would get a second Colyseus.
const { mount, serve } = await import("../../server/index.ts");

class Echo extends Room {
  override onCreate() {
    this.onMessage("echo", (_client, text: string) => text);
  }
}

const identify: MountSettings["identify"] = ({ token, headers }) => {
  const user = token ?? /user=(\w+)/.exec(headers.get("cookie") ?? "")?.[1];
  if (user === "broken") throw new Error("the password of the database is hunter2");
  return user?.startsWith("u") ? { id: user, name: `Name of ${user}\n` } : undefined;
};

const ended: string[] = [];

async function application(data: string, port = 0) {
  const app = express().get("/hello", (_request, response) => void response.send("mine"));
  const http = createServer(app);
  const transport = new WebSocketTransport({ server: http });
  const server = new Server({ transport, greet: false, gracefullyShutdown: false });
  server.define("echo", Echo);
  const games = await mount({
    app,
    server,
    games: [tictactoe],
    data,
    identify,
    limits: { sleepMs: 50, matchesPerMinute: 20 },
    onMatchEnd: ({ id }) => ended.push(id),
    logLevel: "silent",
  });
  server.onShutdown(() => games.stop());
  await server.listen(port, "127.0.0.1");
  ({ port } = http.address() as AddressInfo);
  async function stop() {
    await server.gracefullyShutdown(false);
    http.closeAllConnections();
  }
  return { port, games, server, root: `http://127.0.0.1:${port}`, stop };
}

describe("mount()", () => {
  const data = tempFolder();
  let running: Awaited<ReturnType<typeof application>>;
  const me = (headers: Record<string, string>) =>
    fetch(`${running.root}/games/api/me`, { headers });
  before(async () => void (running = await application(data)));
  after(() => running.stop());

  it("leaves the application's routes and rooms alone", async () => {
    const response = await fetch(`${running.root}/hello`);
    assert.equal(await response.text(), "mine");
    assert.equal(response.headers.get("content-security-policy"), null);
    const room = await new Client(running.root).joinOrCreate("echo");
    assert.equal(await room.request("echo", "hi"), "hi");
    await room.leave();
    const headers = { authorization: "Bearer u1" };
    const listed = await fetch(`${running.root}/games/api/matches`, { headers });
    assert.deepEqual(await listed.json(), []);
  });

  it("wakes a sleeping match for a join through Colyseus's own route, but makes none", async () => {
    const [sdk, below] = ["", "/games"].map((path) => new Client(running.root + path));
    sdk.auth.token = below.auth.token = "usleeper";
    await assert.rejects(sdk.create("tictactoe"), /path at which the games are mounted/);
    const room = await below.create("tictactoe", { private: true });
    await room.leave();
    await until(() => !matchMaker.getLocalRoomById(room.roomId));
    await (await sdk.joinById(room.roomId)).leave();
  });

  it("asks the application's login, and has no guests", async () => {
    assert.equal((await (await me({ cookie: "user=u1" })).json()).name, "Name of u1");
    assert.equal((await me({})).status, 401);
    assert.equal((await fetch(`${running.root}/games/api/guests`, { method: "POST" })).status, 403);
    await assert.rejects(
      connect({ url: `${running.root}/games`, token: "x" }).create(tictactoe),
      /Sign in/,
    );
  });

  it("does not tell a client what the login threw", async () => {
    const joining = connect({ url: `${running.root}/games`, token: "broken" }).create(tictactoe);
    await assert.rejects(joining, { message: "The login could not be checked. Try again." });
  });

  it("ignores the cookies that another origin's page sends", async () => {
    assert.equal((await me({ cookie: "user=u1", origin: running.root })).status, 200);
    assert.equal((await me({ cookie: "user=u1", origin: "http://other.example" })).status, 401);
  });

  it("plays through its own path and the stock matchmaker, and recovers after a restart", async () => {
    const match = await connect({ url: `${running.root}/games`, token: "u1" }).create(tictactoe);
    try {
      const stock = new Client(running.root);
      stock.auth.token = "u2";
      const room = await stock.joinById(match.id);
      room.reconnection.enabled = false;
      await until(() => match.canMove);
      assert.equal(await match.rename("Admin"), "This site's own login gives you your name.");
      assert.equal(await match.move({ x: 1, y: 0, z: 0 }), undefined);

      await running.stop();
      await until(() => match.link === "reconnecting");
      running = await application(data, running.port);
      await until(() => match.link === "online");
      assert.equal(match.view!.shared.cells[1], 1);
      assert.deepEqual(
        match.seats.map(({ player }) => player),
        ["u1", "u2"],
      );
    } finally {
      match.leave();
    }
  });

  it("opens a match for its own users, seats them over HTTP, and hears of the end", async () => {
    const players = ["u3", "u4"].map((id) => ({ id, name: id }));
    const { id } = await running.games.open({ game: "tictactoe", players, start: true });
    const first = httpAs(`${running.root}/games`, "u3");
    assert.equal((await first.turn(id)).canMove, true);
    await first.call("POST", `/matches/${id}/resign`);
    await until(() => ended.includes(id));
  });

  it("keeps the limits that it is given, and names one that is wrong", async () => {
    const eager = httpAs(`${running.root}/games`, "u5");
    const answers = await Promise.all(Array.from({ length: 21 }, () => eager.create("tictactoe")));
    assert.ok(answers.some(({ status, error }) => status === 429 && /new matches/.test(error)));
    for (const [limits, cause] of [
      [{ sleepMS: 1 }, /limits\.sleepMS: there is no such limit/],
      [{ sleepMs: "5" }, /limits\.sleepMs: give a whole number/],
      [{ silentMs: 5 }, /connections are the application's/],
    ] as any) {
      const settings = { app: express(), server: running.server, games: [], limits };
      await assert.rejects(mount(settings), cause);
    }
    await assert.rejects(serve({ games: [], sleepMs: 1 } as any), /write limits: { sleepMs/);
    await assert.rejects(serve({ games: [], keepDays: null } as any), /keepDays must be a number/);
  });
});
