import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { mock } from "node:test";
import { useServer } from "../../support/rooms.ts";
import { until } from "../../support/until.ts";

describe("an HTTP connection", () => {
  const server = useServer({ limits: { silentMs: 1000 } });
  afterEach(() => mock.restoreAll());

  function pipeline(count: number) {
    const socket = connect(server.port, "127.0.0.1").on("error", () => {});
    socket.write("GET /api/leaderboards/race HTTP/1.1\r\nHost: here\r\n\r\n".repeat(count));
    return socket;
  }

  it("is kept for longer than a load balancer's minute", async () => {
    const { headers } = await fetch(`${server.url}/healthz`);
    assert.ok(Number(/timeout=(\d+)/.exec(headers.get("keep-alive")!)![1]) > 60);
  });

  it("gets an answer to each pipelined request", async () => {
    let text = "";
    const socket = pipeline(60).on("data", (data) => (text += String(data)));
    await until(() => text.match(/200 OK/g)?.length === 60);
    socket.destroy();
  });

  it("is closed if too many requests wait on it", async () => {
    const reads = mock.method(server.service.store, "leaderboard");
    await once(pipeline(200).resume(), "close");
    assert.ok(reads.mock.callCount() <= 1);
  });

  it("has one answer held for it while it reads nothing, and is then closed", async () => {
    // More than the system's buffers take.
    const answer = ["x".repeat(20_000_000)];
    const reads = mock.method(server.service.store, "leaderboard", async () => answer);
    const http = server.colyseus.transport.server!;
    const accepted = once(http, "connection");
    const socket = pipeline(30).pause();
    const [ours] = await accepted;
    await once(ours, "close");
    assert.equal(reads.mock.callCount(), 1);
    socket.destroy();
  });
});
