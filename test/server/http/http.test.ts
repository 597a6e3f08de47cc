import assert from "node:assert/strict";
import { useServer } from "../../support/rooms.ts";
import { startedMatch } from "../../support/sdk.ts";

describe("the HTTP routes", () => {
  const server = useServer({ allowOrigin: ["https://friend.example"] });

  async function ask(path: string, body?: string, headers = {}) {
    const response = await fetch(server.url + path, {
      method: body ? "POST" : "GET",
      body,
      headers,
    });
    return { status: response.status, ...(await response.json()) };
  }

  it("say that the server is healthy", async () => {
    const { status, ok } = await ask("/healthz");
    assert.deepEqual([status, ok], [200, true]);
  });

  it("give a guest an id and a token that names them", async () => {
    const { id, token } = await ask("/api/guests", '{"name":" Zoë 🎲 "}');
    const me = await ask("/api/me", undefined, { authorization: `Bearer ${token}` });
    assert.deepEqual([me.id, me.name], [id, "Zoë 🎲"]);
    assert.equal((await ask("/api/me")).status, 401);
  });

  it("name what is wrong with a body", async () => {
    for (const [path, body, status, cause] of [
      ["/api/guests", '{"name":""}', 400, /^Enter a name\.$/],
      ["/api/guests", `{"name":"${"x".repeat(51)}"}`, 400, /at most 50 characters/],
      ["/api/guests", '{"name":"a\\u202eb"}', 400, /control characters/],
      ["/api/guests", '{"name":["a"]}', 400, /name: .*expected string/],
      ["/api/guests", '{"name":', 400, /not a JSON object/],
      ["/api/guests", `"${"x".repeat(5000)}"`, 413, /larger than 4096 bytes/],
      ["/matchmake/create/race", "{oops", 400, /not a JSON object/],
      ["/matchmake/create/race", `"${"x".repeat(300_000)}"`, 413, /larger than 262144 bytes/],
    ]) {
      const answer = await ask(path, body);
      assert.equal(answer.status, status);
      assert.match(answer.error, cause);
    }
  });

  it("give a replay, as JSON Lines, only once the match is over", async () => {
    const { id, rooms } = await startedMatch(server.url, "race", 2, { options: { goal: 1 } });
    assert.equal((await ask(`/api/matches/${id}/replay`)).status, 409);
    assert.equal((await ask("/api/matches/nothing/replay")).status, 404);
    assert.equal((await ask("/api/matches/%00/replay")).status, 404);
    await rooms[0].request("move", { move: { add: 1 } });
    const text = await (await fetch(`${server.url}/api/matches/${id}/replay`)).text();
    const lines = text
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
    const types = lines.map(({ type, roomwright }) => type ?? roomwright);
    assert.deepEqual(types, [2, "join", "join", "start", "move", "result"]);
  });

  it("let only listed origins read their answers", async () => {
    const allowed = async (origin: string) => {
      const request = { method: "OPTIONS", headers: { origin } };
      const { headers } = await fetch(`${server.url}/matchmake/create/race`, request);
      return headers.get("access-control-allow-origin");
    };
    assert.equal(await allowed("https://friend.example"), "https://friend.example");
    assert.equal(await allowed("https://other.example"), null);
  });
});
