import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { tempFolder } from "../support/temp-folder.ts";
import { circlesAmong } from "./circles.ts";

describe("the check for circles of imports", () => {
  function circlesWith(lastFile: string) {
    const folder = tempFolder();
    writeFileSync(join(folder, "a.ts"), 'import "./b.tsx"; import "./c.ts";');
    writeFileSync(join(folder, "b.tsx"), 'import "./c.ts"; export const b = <b />;');
    writeFileSync(join(folder, "c.ts"), lastFile);
    const files = ["a.ts", "b.tsx", "c.ts"].map((name) => join(folder, name));
    return circlesAmong(files).map((circle) => circle.map((file) => basename(file)));
  }

  for (const line of [
    'import { a } from "./a.ts";',
    'import type { A } from "./a.ts";',
    'export type { A } from "./a.ts";',
    'export * from "./a.ts";',
    'export const later = () => import("./a.ts");',
    'export type A = typeof import("./a.ts");',
  ]) {
    it(`finds one that is closed by ${line}`, () => {
      assert.deepEqual(circlesWith(line), [["a.ts", "b.tsx", "c.ts", "a.ts"]]);
    });
  }

  it("takes neither two ways to one file nor a comment for a circle", () => {
    assert.deepEqual(circlesWith('// import "./a.ts";'), []);
  });
});
