import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { findProgram, roomwrightArguments } from "../../loadtest/faults/programs.ts";
import { writeFiles } from "../support/game-files.ts";
import { httpAs } from "../support/http.ts";
import { needs } from "../support/programs.ts";
import { sdkGuest } from "../support/sdk.ts";
import { until } from "../support/until.ts";
import { blocks, ROOT } from "./manual.ts";

const NIM = blocks.find(({ file }) => file === "nim.ts")!.code;
const HOOKS = 'export const onMatchEnd = ({ id }: { id: string }) => console.log("ended", id);';

const ids = new Set<string>();

// `.ci/run` installs each, and names it in a variable such as NODE22_BIN.
for (const version of [20, 22, 24]) {
  describe(`Node ${version}`, function () {
    this.timeout(300_000);
    needs(`node${version}`);

    it("builds the README's game as the others do, and plays it against a bot", async () => {
      const node = findProgram(`node${version}`)!;
      assert.match(String(execFileSync(node, ["--version"])), new RegExp(`^v${version}\\.`));
      const file = writeFiles({ "nim.ts": NIM, "hooks.ts": HOOKS });
      const beside = (name: string) => join(dirname(file), name);
      const flags = ["--game", file, "--hooks", beside("hooks.ts"), "--data", beside("data")];
      const command = ["serve", "--no-built-in-games", "--port", "0", ...flags];
      const server = spawn(node, [...roomwrightArguments(), ...command], { cwd: ROOT });
      const ended = once(server, "close");
      let output = "";
      for (const stream of [server.stdout, server.stderr])
        stream.on("data", (text) => (output += text));
      const said = (pattern: RegExp) =>
        until(() => (assert.equal(server.exitCode, null, output), pattern.exec(output)), 120_000);
      try {
        const url = (await said(/Roomwright is at (\S+)/))![1];
        const [{ build }] = await (await fetch(`${url}/api/games`)).json();
        assert.equal(ids.add(build).size, 1);
        const guest = await sdkGuest(url);
        const room = await guest.create("nim");
        await room.request("addBot", { level: "easy" });
        const turn = () => httpAs(url, guest.token).turn(room.roomId, 30);
        const { moves } = await turn();
        await httpAs(url, guest.token).move(room.roomId, moves[0]);
        assert.ok((await turn()).view.shared.sticks < 20);
        await httpAs(url, guest.token).call("POST", `/matches/${room.roomId}/resign`);
        await said(new RegExp(`ended ${room.roomId}`));
      } finally {
        server.kill();
        await ended;
      }
    });
  });
}
