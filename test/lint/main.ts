// Part of `npm run lint`. It covers the folders of tsconfig.json, and so not the template and the
// examples: a game in one file names its view, which takes its types from that file.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { circlesAmong } from "./circles.ts";

const FOLDERS = "games rules match bots schema rooms store server tools client loadtest".split(" ");

const files = FOLDERS.flatMap((folder) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).map((file) => join(folder, file)),
);
for (const circle of circlesAmong(files.filter((file) => /\.tsx?$/.test(file)))) {
  console.error(`These files import each other in a circle: ${circle.join(" → ")}`);
  process.exitCode = 1;
}
