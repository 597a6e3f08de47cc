import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pino } from "pino";
import { startPostgres, startRedis } from "../../../loadtest/faults/services.ts";
import { loadHooks } from "../../../server/application/hooks-file.ts";
import { httpAs, httpDuel } from "../../support/http.ts";
import { needs } from "../../support/programs.ts";
import { spawnServer } from "../../support/server.ts";
import { tempFolder } from "../../support/temp-folder.ts";
import { until } from "../../support/until.ts";

const OPTIONS = { options: { size: 3 } };

/** Its `onMatchEnd` notes each call in a file, and hangs until it is mended. */
function hooksFile() {
  const folder = tempFolder();
  const [file, calls, mended] = ["hooks.ts", "calls", "mended"].map((name) => join(folder, name));
  writeFileSync(calls, "");
  writeFileSync(
    file,
    `import { appendFileSync, existsSync } from "node:fs";
     export function onMatchEnd({ id }: { id: string }) {
       const works = existsSync(${JSON.stringify(mended)});
       appendFileSync(${JSON.stringify(calls)}, (works ? "ok " : "hang ") + id + "\\n");
       if (!works) return new Promise(() => {});
     }`,
  );
  return {
    flags: ["--hooks", file],
    calls: () => readFileSync(calls, "utf8").split("\n").filter(Boolean),
    mend: () => writeFileSync(mended, ""),
  };
}

describe("serve --hooks", function () {
  this.timeout(240_000);

  it("names what is wrong with its file", async () => {
    const warnings: string[] = [];
    const log = pino({}, { write: (line) => void warnings.push(line) });
    const load = (text: string) => {
      const file = join(tempFolder(), "hooks.mjs");
      writeFileSync(file, text);
      return loadHooks(file, log);
    };
    await assert.rejects(loadHooks("nowhere.ts", log), /nowhere\.ts: there is no such file/);
    await assert.rejects(load("export function onEnd() {}"), /no hook \(it exports onEnd\)/);
    await assert.rejects(load("export const onTurn = 1"), /hooks\.mjs: onTurn must be a function/);
    const hooks = await load("export default { onTurn() {}, onMatchEnded() {} }");
    assert.deepEqual(Object.keys(hooks), ["onTurn"]);
    assert.match(warnings.join(), /onMatchEnded is no hook/);
  });

  it("tells of a match's end after the process that was telling has been killed", async () => {
    const hooks = hooksFile();
    const first = await spawnServer({ flags: hooks.flags });
    const { id, ann } = await httpDuel(first.url, "tictactoe", OPTIONS);
    await ann.call("POST", `/matches/${id}/resign`);
    await until(() => hooks.calls().length > 0);
    await first.stop("SIGKILL");
    hooks.mend();
    const second = await first.again();
    await until(() => hooks.calls().includes(`ok ${id}`)).finally(() => second.stop());
  });

  describe("in a cluster", () => {
    needs("redis-server", "postgres", "initdb");

    it("takes a seat's requests on any process, through a takeover, and tells of the end", async () => {
      const [postgres, redis] = await Promise.all([startPostgres(), startRedis()]);
      const hooks = hooksFile();
      const flags = [...hooks.flags, "--database", postgres.url, "--redis", redis.url];
      flags.push("--limit", "hookMs=1000");
      const [owner, other] = await Promise.all([spawnServer({ flags }), spawnServer({ flags })]);
      try {
        const ended = await httpDuel(owner.url, "tictactoe", OPTIONS);
        const { id, ...there } = await httpDuel(owner.url, "tictactoe", OPTIONS);
        const [ann, bob] = [there.ann, there.bob].map(({ token }) => httpAs(other.url, token));
        const cell = (x: number) => ({ x, y: 0, z: 0 });
        assert.equal((await bob.move(id, cell(0))).reason, "notYourTurn");
        const bobs = bob.turn(id, 60);
        assert.equal((await ann.move(id, cell(0), { id: "first" })).status, 200);
        assert.equal((await bobs).canMove, true);
        await ended.ann.call("POST", `/matches/${ended.id}/resign`);
        await until(() => hooks.calls().length > 0);

        const anns = ann.turn(id, 60);
        await owner.stop("SIGKILL");
        hooks.mend();
        await until(async () => (await bob.move(id, cell(1), { id: 1 })).status === 200, 90_000);
        const { view, canMove } = await anns;
        assert.deepEqual([view.shared.cells.slice(0, 3), canMove], [[1, 2, 0], true]);
        assert.equal((await ann.move(id, cell(0), { id: "first" })).status, 200);
        await until(() => hooks.calls().includes(`ok ${ended.id}`));
      } finally {
        await Promise.all([owner.stop(), other.stop()]);
        await Promise.all([postgres.remove(), redis.remove()]);
      }
    });
  });
});
