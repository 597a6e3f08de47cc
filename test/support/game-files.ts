import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { tempFolder } from "./temp-folder.ts";

/** By default in a folder with no package.json and no node_modules. Returns the first file's path. */
export function writeFiles(files: Record<string, string>, folder = tempFolder()) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return join(folder, Object.keys(files)[0]);
}

/** A game for one, in which each move adds `step`, and 6 wins. */
export const adding = (step: number | string, { rules = "", game = "", above = "" } = {}) => `
  import { defineGame, turnRules, z } from "roomwright";
  ${above}
  export const game = defineGame({
    name: "adding",
    rules: turnRules({
      seats: 1,
      move: z.literal("add"),
      setup: () => ({ total: 0 }),
      shared: (world: { total: number }) => world,
      moves: () => ["add"],
      play: (world, _seat, _move, match) => void (world.total += ${step}),
      next: ({ total }) => (total >= 6 ? { winners: [0] } : { wait: [0] }),
      ${rules}
    }),
    ${game}
  });`;
