import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildSite } from "../support/browser.ts";
import { adding, writeFiles } from "../support/game-files.ts";
import { spawnServer } from "../support/server.ts";
import { until } from "../support/until.ts";

describe("serve --dev", function () {
  this.timeout(600_000);

  it("follows what the build imports, and restarts only for the rules", async () => {
    const game = 'view: () => import("./view.ts")';
    const file = writeFiles({
      "app/game.ts": adding("STEP", { game, above: 'import { STEP } from "../lib/step.ts";' }),
      "app/view.ts": `import text from "./glow.glsl?raw";
        export default { mount: (name) => [text, new URL(\`./cards/\${name}.svg\`, import.meta.url)] };`,
      "app/cards/one.svg": "<svg/>",
      "app/glow.glsl": "dim",
      "app/notes.ts": "",
      "app/site.css": "",
      "lib/step.ts": "export const STEP = 1;",
    });
    const save = (name: string, text: string) => writeFileSync(join(dirname(file), name), text);
    const flags = ["--dev", "--no-built-in-games", "--game", file, "--site", await buildSite()];
    flags.push("--site-style", join(dirname(file), "site.css"));
    const server = await spawnServer({ flags });
    const starts = () => server.stdout.split("Roomwright is at").length - 1;
    const get = (path: string) => fetch(`${server.url}/${path}`).then((answer) => answer.text());
    const info = async () => JSON.parse(await get("api/games"))[0];
    try {
      const [first, boot] = [await info(), await get("dev/boot.txt")];
      save("notes.ts", "unrelated");
      save("glow.glsl", "bright");
      await until(async () => (await get("dev/boot.txt")) !== boot, 120_000);
      const redrawn = await info();
      assert.deepEqual([redrawn.build, starts()], [first.build, 1]);
      assert.notEqual(redrawn.module, first.module);
      assert.match(await get(redrawn.module), /view-/);
      assert.doesNotMatch(server.stdout, /notes\.ts/);

      const lacking = await get("dev/boot.txt");
      save("cards/two.svg", "<svg></svg>");
      await until(async () => (await get("dev/boot.txt")) !== lacking, 120_000);
      assert.notEqual((await info()).module, redrawn.module);

      const drawn = await get("dev/boot.txt");
      save("site.css", "body { color: red }");
      await until(async () => (await get("dev/boot.txt")) !== drawn, 120_000);
      assert.equal(starts(), 1);

      save("../lib/step.ts", 'export { STEP } from "./new.ts";');
      await until(async () => /Could not resolve/.test(await get("").catch(String)), 120_000);
      save("../lib/new.ts", "export const STEP = 2;");
      await until(() => starts() === 2, 120_000);
      assert.notEqual((await info()).build, first.build);
    } finally {
      await server.stop();
    }
  });
});
