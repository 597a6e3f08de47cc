import assert from "node:assert/strict";
import { appendFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { mock } from "node:test";
import { fileURLToPath } from "node:url";
import { pino } from "pino";
import { build } from "rolldown";
import * as roomwright from "../../rooms/index.ts";
import { localMatch } from "../../rules/testing.ts";
import { loadHooks } from "../../server/application/hooks-file.ts";
import { readBuild, writeBuild } from "../../server/loader/build.ts";
import { requireBuilt } from "../../server/loader/catalog.ts";
import { compile } from "../../server/loader/compile.ts";
import { evaluate, traceOf } from "../../server/loader/evaluate.ts";
import { openGameFiles } from "../../server/loader/game-file.ts";
import { buildServerPart } from "../../tools/build/server-part.ts";
import { adding, writeFiles } from "../support/game-files.ts";
import { runCli } from "../support/server.ts";
import { tempFolder } from "../support/temp-folder.ts";
import { until } from "../support/until.ts";
import { tictactoe } from "../../games/index.ts";

const partOf = (files: Record<string, string>) => buildServerPart(writeFiles(files));

/** Builds a game beside `code`, and gives the function `probe` that the code declares. */
async function probeOf(code: string, files = {}) {
  const part = await partOf({
    "game.ts": adding(1, { above: code, game: "view: probe" }),
    ...files,
  });
  return ((await evaluate(part)).games[0] as any).view;
}

const VIEW = { game: 'view: () => import("./view.ts")' };

describe("the server part of a build", () => {
  it("is named by its rules, and not by its folder, its comments or its view", async () => {
    const { id } = await partOf({ "game.ts": adding(1, VIEW), "view.ts": "export default 1" });
    const same = { "game.ts": `// Adds.\n${adding(1, VIEW)}`, "view.ts": "export default 2" };
    assert.equal((await partOf(same)).id, id);
    assert.notEqual((await partOf({ ...same, "game.ts": adding(2, VIEW) })).id, id);
  });

  it("bundles packages of both kinds and JSON, and may await as it loads", async () => {
    const probe = await probeOf(
      `import old from "old"; import { fresh } from "fresh"; import data from "./data.json";
       const late = await Promise.resolve(4); const probe = () => [old(), fresh, data.n, late];`,
      {
        "node_modules/old/index.js": 'module.exports = () => require("node:path").sep.length',
        "node_modules/fresh/index.js": "export const fresh = 2",
        "data.json": '{ "n": 3 }',
      },
    );
    assert.deepEqual(probe(), [1, 2, 3, 4]);
  });

  it("takes every power from Math.pow, in packages too, but for a BigInt's", async () => {
    const probe = await probeOf(
      `import cube from "cube";
       class Box { #n = 2; grow() { return (this.#n **= 3); } }
       function probe(two: number, big: bigint) {
         let [x, i] = [two, 0];
         const o = { n: two, list: [two, 7] };
         x **= two ** two; (o).n **= 3; o.list[i++] **= (5);
         return [x, o, i, two ** 3 ** two, (-two) ** two, big ** 70n, cube(two), new Box().grow()];
       }`,
      { "node_modules/cube/index.js": "module.exports = function(n){return(n)**3}" },
    );
    const pow = mock.method(Math, "pow");
    const values = probe(2, 2n);
    const calls = pow.mock.callCount();
    pow.mock.restore();
    assert.deepEqual(values, [16, { n: 8, list: [32, 7] }, 1, 512, 4, 2n ** 70n, 8, 8]);
    assert.equal(calls, 9);
  });

  it("counts the settings in every folder above it, and the bundlers, among its inputs", async () => {
    const file = writeFiles({ "src/rules/game.ts": adding(1) });
    const [{ inputs }] = await compile("rules", [file]);
    for (const name of ["tsconfig.json", "package.json"])
      assert.ok(inputs.includes(join(file, "../../..", name)), name);
    for (const name of ["rolldown", "vite"])
      assert.ok(
        inputs.some((each) => each.endsWith(join(name, "package.json"))),
        name,
      );
  });

  it("freezes the game's plain constants once all have loaded, and leaves caches alone", async () => {
    const probe = await probeOf(
      `import { CARDS } from "./cards.ts"; import data from "./data.json"; import { state } from "lib";
       CARDS.push({ cost: [1] });
       const NONE = [], memo = {}, shelves = { a: [] }, seen = new Map(), scratch = new Int8Array(1);
       const maths = Math, kit = { maths };
       const START = { board: Array(9).fill(null), moves: [] }, handed = {};
       const fill = (put) => { memo.a = 1; shelves.a.push(1); put(handed, Object.assign({}, START)); };
       const probe = () => ({ CARDS, card: CARDS[0].cost, list: data.list, NONE, memo, shelf: shelves.a,
         seen, scratch, maths: kit.maths, state, fill, handed, moves: START.moves });`,
      {
        "cards.ts": "export const CARDS: object[] = [];",
        "data.json": '{ "list": [1] }',
        "node_modules/lib/index.js": "export const state = { calls: 0 };",
      },
    );
    const frozen = Object.entries(probe()).filter(([, value]) => Object.isFrozen(value));
    assert.deepEqual(
      frozen.map(([name]) => name),
      ["CARDS", "card", "list", "NONE", "moves"],
    );
  });

  it("draws the same at each load, through packages too, and leaves Math.random as it was", async () => {
    const above = `import { roll, id } from "dice";
      const A = [Math.random(), Math.random()], B = roll(), C = [];
      for (var n = 0; n < 2; n++) C.push(Math.random())
      class Keys { static one = Math.random(); static { C.push(Math.random()); } }
      const probe = () => ({ drawn: [...A, B, ...C, Keys.one, n], own: [id, roll()] });`;
    const part = await partOf({
      "game.ts": adding(1, { above, game: "view: probe" }),
      "node_modules/dice/index.js":
        "var native = Math.random; exports.roll = () => native(); exports.id = native();",
    });
    const { random } = Math;
    const load = async () => ((await evaluate(part)).games[0] as any).view();
    const [first, second] = [await load(), await load()];
    assert.deepEqual(first.drawn, second.drawn);
    assert.equal(new Set([...first.drawn, ...first.own, ...second.own]).size, 12);
    assert.equal(Math.random, random);
  });

  it("throws where the shuffled copy of a constant is thrown away, with the author's line", async () => {
    const probe = await probeOf(`const DECK = [1, 2, 3];
      function probe(random, own) {
        random.shuffle(own ?? DECK);
      }`);
    const random = roomwright.seededRandom("a");
    const own = Array.from({ length: 20 }, (_, card) => card);
    probe(random, own);
    assert.notDeepEqual(
      own,
      own.toSorted((a, b) => a - b),
    );
    assert.throws(
      () => probe(random),
      (error) => /Keep the shuffled copy[^]*at .*\/game\.ts:5:/.test(traceOf(error)),
    );
  });

  it("gives games that play, and that name their build", async () => {
    const part = await partOf({ "game.ts": adding(3) });
    const [game] = (await evaluate(part)).games;
    const match = localMatch(game);
    match.move(0, "add");
    assert.deepEqual([match.world, game.build], [{ total: 3 }, part.id]);
  });

  it("is refused if it needs a newer interface", async () => {
    const part = await partOf({ "game.ts": adding(1) });
    await assert.rejects(evaluate({ ...part, interface: 2 }), /Upgrade Roomwright/);
  });

  it("finds all that interface 1 has promised", () => {
    const promised =
      "Refusal TICKS_PER_SECOND atan2 cos defineGame flowRules remember rewind schema seededRandom sin t tickRules timeControl turnRules withDrawOffers z";
    for (const name of promised.split(" ")) assert.ok(name in roomwright, name);
  });
});

describe("a game's import of roomwright", () => {
  it("leads a bundler into no part of the server", async () => {
    const input = fileURLToPath(new URL("../../server/index.ts", import.meta.url));
    const reached: string[] = [];
    const transform = (source: string, id: string) => {
      reached.push(id);
      return source.replace(/import\(\s*\/\* webpackIgnore: true \*\//g, "String(");
    };
    await build({ input, write: false, plugins: [{ name: "as webpack", transform }] });
    const ofServer = reached.filter((id) => id.startsWith(dirname(input)) || /express/.test(id));
    assert.deepEqual(
      ofServer.map((id) => basename(id)),
      ["index.ts", "mount.ts"],
    );
  });
});

describe("a build", function () {
  this.timeout(300_000);

  it("is made again only when something that it read has changed", async () => {
    const file = writeFiles({
      "game.ts": adding(1, VIEW),
      "view.ts": `import "./view.css"; export default { mount: (n) => Math.pow(n, 2) };
        new Worker(new URL("./w.ts", import.meta.url), { type: "module" });
        export const card = (suit, n) => new URL(\`./cards/\${suit}/\${n}.svg\`, import.meta.url);`,
      "w.ts": "postMessage(1)",
      "cards/clubs/one.svg": "<svg/>",
      "view.css": '@import "./colors.css";',
      "colors.css": "p { color: red }",
      "notes.ts": "",
    });
    const beside = (name: string) => join(dirname(file), name);
    const made = async () => ((await compile("game", [file]))[0] as any).product;
    const text = ({ browser }) => [...browser.files.values()].join();
    // What is saved in the very millisecond in which a build begins is not taken to be in it.
    await until(() => Date.now() > statSync(beside("notes.ts")).ctimeMs + 1);
    const first = await made();
    assert.match(text(first), /Math\.pow/);

    writeFileSync(beside("notes.ts"), "unrelated");
    // A compiler that was started would fail on this.
    process.env.NODE_OPTIONS = "--no-such-flag";
    const again = await made().finally(() => delete process.env.NODE_OPTIONS);
    assert.equal(again.browser.entry, first.browser.entry);

    writeFileSync(beside("colors.css"), "p { color: tan }");
    const redrawn = await made();
    assert.equal(redrawn.id, first.id);
    assert.match(text(redrawn), /tan/);
    assert.ok((await compile("game", [file]))[0].inputs.includes(beside("w.ts")));

    writeFileSync(beside("cards/clubs/two.svg"), "<svg>deuce</svg>");
    assert.match(text(await made()), /deuce/);
  });

  it("is refused if it draws as it loads in a way that would not repeat", async () => {
    const above = `import "salt"; const SAME = Math.random();
      const LATE = await Promise.resolve().then(() => Math.random());`;
    const file = writeFiles({
      "game.ts": adding("SAME + LATE", { above }),
      "node_modules/salt/index.js": "exports.salt = Math.random();",
    });
    const [{ fault }] = await compile("game", [file]);
    assert.match(fault!, /game\.ts:4:\d+ draws .* in setup/);
  });

  it("is read back from its folder, replaces only a build, and is refused once edited", async () => {
    const browser = { entry: "games/a.js", files: new Map([["games/a.js", Buffer.from("a")]]) };
    const build = { ...(await partOf({ "game.ts": adding(1) })), browser };
    const folder = tempFolder();
    writeBuild(folder, { ...build, browser: { entry: "", files: new Map([["games/b.js", ""]]) } });
    writeBuild(folder, build);
    assert.deepEqual(readdirSync(join(folder, "games")), ["a.js"]);
    const [opened] = await openGameFiles([folder], true);
    assert.deepEqual([opened.games[0].build, opened.build.browser], [build.id, browser]);

    assert.throws(() => writeBuild(dirname(build.file!), build), /it holds game\.ts/);
    appendFileSync(join(folder, "rules.js"), ";");
    assert.throws(() => readBuild(folder), /rules\.js has changed/);
  });

  it("is written by the command, and then needs none of its sources", async () => {
    const file = writeFiles({ "game.ts": adding(3) });
    const out = tempFolder();
    const { stdout } = await runCli(["build", file, "--out", out]);
    rmSync(file);
    const [{ build, games }] = await openGameFiles([out], true);
    assert.ok(stdout.startsWith(`Built adding as ${build.id}.`), stdout);
    assert.equal(games[0].name, "adding");
  });

  it("is what mount() and serve() need, unless the game is built in", async () => {
    await requireBuilt([tictactoe, { ...tictactoe, title: "Cube" }, "game.ts"], "serve()");
    const changed = { ...tictactoe, rules: { ...tictactoe.rules } };
    await assert.rejects(
      requireBuilt([changed], "serve()"),
      /"tictactoe" is not built\. Give its file/,
    );
  });

  it("of hooks leaves packages to Node, freezes nothing, and names the author's lines", async () => {
    const file = writeFiles({
      "hooks.ts": `import { Refusal } from "roomwright"; import where from "where";
        import { here } from "./lib/here.ts";
        const calls: number[] = [0];
        export const onTurn = () => [calls.push(1), where, here];
        export function seatData(): never { throw new Refusal("No deck."); }`,
      "lib/here.ts": "export const here = import.meta.url;",
      "node_modules/where/index.js": "module.exports = __filename",
    });
    const hooks: any = await loadHooks(file, pino({ level: "silent" }));
    assert.match(hooks.onTurn().join(), /^2,.*where\/index\.js,file:.*lib\/here\.ts$/);
    assert.throws(hooks.seatData, (error: Error) => {
      assert.match(error.stack!, /hooks\.ts:5:/);
      return error instanceof roomwright.Refusal;
    });
  });
});
