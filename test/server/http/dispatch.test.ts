import assert from "node:assert/strict";
import { SignJWT } from "jose";
import { useServer } from "../../support/rooms.ts";

describe("the API, which is served without Express", () => {
  const server = useServer();
  const ask = (path: string, init?: RequestInit) => fetch(server.url + path, init);

  it("gives each answer and each refusal the security headers of the site's pages", async () => {
    const guarded = (headers: Headers) =>
      [...headers].filter(([name]) => /^(x-(?!ratelimit)|.*-policy$)/.test(name));
    const expected = guarded((await ask("/healthz")).headers);
    assert.ok(expected.some(([name]) => name === "content-security-policy"));
    assert.ok(!expected.some(([name]) => name === "x-powered-by"));
    for (const path of ["/api/site", "/api/me", "/api/nothing", "/matchmake/nothing"]) {
      const { headers } = await ask(path);
      assert.deepEqual(guarded(headers), expected, path);
      assert.equal(headers.get("cache-control"), "no-store");
      assert.equal(headers.get("content-type"), "application/json; charset=utf-8");
    }
  });

  it("compresses only a long answer, and only for a client that takes that", async () => {
    const encoding = async (path: string, accepted: string) => {
      const response = await ask(path, { headers: { "accept-encoding": accepted } });
      await response.json();
      return response.headers.get("content-encoding");
    };
    assert.equal(await encoding("/api/site", "gzip"), null);
    assert.equal(await encoding("/api/openapi.json", "gzip"), "gzip");
    assert.equal(await encoding("/api/openapi.json", "br"), "br");
    assert.equal(await encoding("/api/openapi.json", "identity"), null);
  });

  it("takes HEAD, a query and a final slash, and refuses a wrong method or escape", async () => {
    assert.equal((await ask("/api/site", { method: "HEAD" })).status, 200);
    assert.equal((await ask("/api/matches/?game=race&a=?")).status, 200);
    assert.equal((await ask("/api/site", { method: "DELETE" })).status, 404);
    assert.equal((await ask("/api/matches/%E0")).status, 400);
  });

  it("takes a token that another library signs with its key, and no other algorithm", async () => {
    async function statusOf(alg: string, key = server.service.store.tokenKey) {
      const token = await new SignJWT({ name: "Ann", sub: "ann" })
        .setProtectedHeader({ alg })
        .sign(key);
      return (await ask("/api/me", { headers: { authorization: `Bearer ${token}` } })).status;
    }
    assert.equal(await statusOf("HS256"), 200);
    assert.equal(await statusOf("HS512"), 401);
    assert.equal(await statusOf("HS256", new Uint8Array(32)), 401);
  });
});
