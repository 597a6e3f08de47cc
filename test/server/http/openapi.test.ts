import assert from "node:assert/strict";
import { mock } from "node:test";
import SwaggerParser from "@apidevtools/swagger-parser";
import { z } from "zod";
import { httpDuel } from "../../support/http.ts";
import { useServer } from "../../support/rooms.ts";

describe("the OpenAPI description", () => {
  const server = useServer();
  let api: any;
  before(async () => {
    const served = await (await fetch(`${server.url}/api/openapi.json`)).json();
    api = await SwaggerParser.validate(served, { resolve: { external: false } });
  });
  const schemaOf = ({ content }: any) => content["application/json"]?.schema;

  it("is valid, names each operation once, and has the bodies that are checked", () => {
    const names = Object.values(api.paths).flatMap((path: any) =>
      Object.values(path).map(({ operationId }: any) => operationId),
    );
    assert.equal(new Set(names).size, names.length);
    const move = api.paths["/api/matches/{id}/moves"].post;
    assert.deepEqual(Object.keys(schemaOf(move.requestBody).properties), ["move", "id", "wait"]);
    assert.deepEqual([move.security, move.requestBody.required], [[{ token: [] }], true]);
    const { parameters } = api.paths["/api/matches/{id}/turn"].get;
    assert.deepEqual(
      parameters.map(({ name, required }) => [name, required]),
      [
        ["id", true],
        ["seconds", false],
      ],
    );
  });

  it("has a base address to which a path is simply appended, also behind a proxy", async () => {
    assert.deepEqual(api.servers, [{ url: server.url }]);
    const headers = {
      "x-forwarded-proto": "https",
      "x-forwarded-host": "play.example, inner.example",
      "x-forwarded-prefix": "/games/",
    };
    const proxied = await (await fetch(`${server.url}/api/openapi.json`, { headers })).json();
    assert.deepEqual(proxied.servers, [{ url: "https://play.example/games" }]);
  });

  it("describes what /healthz answers when the process is not well", async () => {
    const trouble = mock.method(server.service.roomServices, "trouble", () => "It rains.");
    const response = await fetch(`${server.url}/healthz`).finally(() => trouble.mock.restore());
    const shape = z.fromJSONSchema(schemaOf(api.paths["/healthz"].get.responses[503]));
    assert.equal(response.status, 503);
    assert.deepEqual(shape.parse(await response.json()), { ok: false, trouble: "It rains." });
  });

  it("describes what every GET really answers, during a match and after it", async () => {
    const { id, ann, bob } = await httpDuel(server.url, "race");
    const gets = Object.entries<any>(api.paths).filter(([, { get }]) => get);
    assert.ok(gets.length >= 10);
    for (const over of [false, true]) {
      if (over) {
        await ann.move(id, { add: 1 });
        await bob.move(id, { add: 1 });
        await ann.call("POST", `/matches/${id}/resign`);
      }
      for (const [path, { get }] of gets) {
        const filled = path
          .replace("{game}", "race")
          .replace("{id}", path.includes("players") ? ann.id : id);
        const headers = { authorization: `Bearer ${ann.token}` };
        const response = await fetch(api.servers[0].url + filled, { headers });
        // Only a built game has a film.
        assert.ok(response.ok || !over || path.endsWith("/film"), path);
        const schema = schemaOf(get.responses[response.status]);
        const text = await response.text();
        if (schema) z.fromJSONSchema(schema).parse(JSON.parse(text));
      }
    }
  });
});
