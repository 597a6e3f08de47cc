import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { userInfo } from "node:os";
import { join, relative } from "node:path";
import { tempFolder } from "../support/temp-folder.ts";

/**
 * Carries out a project's Dockerfile without an engine: a folder stands for the image's root, and
 * this machine's Node and user for the image's. Gives what a container would then run.
 */
export function buildImage(project: string, machineEnv: NodeJS.ProcessEnv) {
  let [root, earlier] = ["", ""];
  const inImage = (text: string) => text.replace(/(^|[ =])\/(?=app\b|data\b)/g, `$1${root}/`);
  const read = (file: string) => readFileSync(join(project, file), "utf8");
  const ignored = read(".dockerignore").split("\n").filter(Boolean);
  const filter = (path: string) => !ignored.includes(relative(project, path));
  const image = { cwd: root, env: { ...machineEnv }, volume: "", command: [""], check: [""] };

  for (const line of read("Dockerfile").replaceAll("\\\n", "").split("\n")) {
    if (line.startsWith("FROM")) [root, earlier] = [tempFolder(), root];
    const [, word, rest] = /^([A-Z]+) (.*)/.exec(inImage(line)) ?? [];
    if (word === "WORKDIR") mkdirSync((image.cwd = rest));
    else if (word === "VOLUME") image.volume = rest;
    else if (word === "ENV") image.env[rest.split("=")[0]] = rest.split("=")[1];
    else if (word === "CMD") image.command = JSON.parse(rest);
    else if (word === "HEALTHCHECK") image.check = JSON.parse(rest.split(" CMD ")[1]);
    else if (word === "RUN") {
      const script = rest.replace("chown node", `chown ${userInfo().uid}`);
      execFileSync("sh", ["-c", script], { cwd: image.cwd, env: image.env, stdio: "pipe" });
    } else if (word === "COPY" && rest.startsWith("--from=")) {
      const [, from, to] = rest.split(" ");
      renameSync(from.replace(root, earlier), join(image.cwd, to));
    } else if (word === "COPY") {
      const [from, to] = rest.split(" ");
      const pattern = new RegExp(`^${from.replace("*", ".*")}$`);
      const names = from.includes("*") ? readdirSync(project).filter((n) => pattern.test(n)) : [];
      for (const name of names) cpSync(join(project, name), join(image.cwd, to, name));
      if (names.length === 0) {
        cpSync(join(project, from), join(image.cwd, to), { recursive: true, filter });
      }
    } else assert.ok([undefined, "FROM", "USER", "EXPOSE"].includes(word), line);
  }
  return image;
}
