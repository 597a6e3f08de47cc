import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { nuggets } from "../../../../games/nuggets/game.ts";
import { localMatch } from "../../../../rules/testing.ts";
import { bindUdp, Gateway } from "../../../../games/nuggets/terminal/gateway.ts";
import { roomwrightArguments } from "../../../../loadtest/faults/programs.ts";
import { needs } from "../../../support/programs.ts";
import { testServer, type TestServer } from "../../../support/server.ts";
import { tempFolder } from "../../../support/temp-folder.ts";
import { until } from "../../../support/until.ts";
import { useClassicClients } from "./classic-client.ts";

// Runs the client between two readings of the terminal's modes, and leaves its process id in a file.
const SCRIPT = `before=$(stty -g); sh -c 'echo $$ > pid; exec "$@"' sh "$@"; code=$?
[ "$before" = "$(stty -g)" ] && echo "restored, exit $code"; read line`;

describe("roomwright nuggets play", () => {
  needs("tmux");
  const classic = useClassicClients();
  let server: TestServer;
  let gateway: Gateway;
  let folder: string;

  async function tmux(...args: string[]) {
    return (
      await promisify(execFile)("tmux", ["-f", "/dev/null", "-S", join(folder, "tmux"), ...args])
    ).stdout;
  }

  function openTerminal(columns: number, rows: number, port: number, ...name: string[]) {
    const client = [
      process.execPath,
      "--redirect-warnings=warnings",
      ...roomwrightArguments(),
      "nuggets",
      "play",
      "127.0.0.1",
      String(port),
      ...name,
    ];
    return tmux(
      "new-session",
      "-d",
      "-c",
      folder,
      "-x",
      String(columns),
      "-y",
      String(rows),
      "sh",
      "-c",
      SCRIPT,
      "sh",
      ...client,
    );
  }

  async function screenWith(pattern: RegExp) {
    let screen = "";
    const shows = async () => pattern.test((screen = await tmux("capture-pane", "-p")));
    await until(shows).catch(() => assert.match(screen, pattern));
    return screen;
  }

  async function assertRestored(code: number) {
    const screen = await screenWith(new RegExp(`restored, exit ${code}`));
    assert.equal(
      await tmux("display", "-p", "#{alternate_on} #{cursor_flag} #{wrap_flag}"),
      "0 1 1\n",
    );
    // Node would write these over the map.
    const warnings = readFileSync(join(folder, "warnings"), { encoding: "utf8", flag: "a+" });
    assert.doesNotMatch(warnings, /MaxListeners/);
    return screen;
  }

  /** A server of another make, which gives each datagram the next of these answers. */
  async function foreignServer(...answers: string[][]) {
    const socket = createSocket("udp4").unref();
    const heard: string[] = [];
    socket.on("message", (datagram, { port }) => {
      heard.push(String(datagram));
      for (const reply of answers.shift() ?? []) socket.send(reply, port, "127.0.0.1");
    });
    await once(socket.bind(0, "127.0.0.1"), "listening");
    await openTerminal(80, 24, socket.address().port, "Ada");
    return { heard, close: () => void socket.close() };
  }

  before(async () => {
    server = await testServer({ games: [nuggets] });
  });
  beforeEach(async () => {
    folder = tempFolder();
    const mapText = `+${"-".repeat(50)}+\n|${".".repeat(50)}|\n+${"-".repeat(50)}+\n`;
    const seed = Array.from({ length: 50 }, (_, index) => String(index)).find((seed) => {
      const { players, piles } = localMatch(nuggets, { options: { mapText }, seed }).world;
      const goldOnLeft = piles.map(({ at }) => at < players[0].at);
      return goldOnLeft.includes(true) && goldOnLeft.includes(false);
    });
    const match = await server.openMatch("nuggets", {
      options: { mapText },
      seed,
      start: true,
      standing: true,
    });
    const socket = await bindUdp("127.0.0.1", 0);
    gateway = new Gateway(socket, { url: server.url, match, allows: () => true });
  });
  afterEach(() => Promise.all([tmux("kill-server"), gateway.close()]));
  after(() => server?.stop());

  it("waits for a large enough window, plays to the scoreboard and restores the terminal", async () => {
    await openTerminal(40, 10, gateway.port, "Ada");
    await screenWith(/too small[^]*4 rows and 52 columns/);
    await tmux("resize-window", "-x", "100", "-y", "10");
    await screenWith(
      /^Player A has 0 nuggets \(250 nuggets unclaimed\)\.\n\+-{50}\+\n\|[.*]*@[.*]*\|\n/,
    );
    await tmux("send-keys", "x");
    await screenWith(/unclaimed\)\. {2}unknown keystroke\n/);
    await tmux("send-keys", "S-Left");
    await screenWith(/unclaimed\)\. {2}GOLD received: \d+\n.*\n\|@/);
    await tmux("send-keys", "L");
    assert.match(await assertRestored(0), /^GAME OVER:\nA {8}250 Ada\n/);
  });

  it("watches without a name, and restores the terminal after a signal", async () => {
    await classic(gateway.port, "PLAY other");
    await openTerminal(80, 24, gateway.port);
    await screenWith(/^Spectator: 250 nuggets unclaimed\.\n.*\n\|.*A.*\|/);
    process.kill(Number(readFileSync(join(folder, "pid"), "utf8")), "SIGTERM");
    assert.match(await assertRestored(0), /^Thanks for watching!\n/);
  });

  it("plays although its first PLAY and the GRID are lost", async () => {
    const { close } = await foreignServer([], ["OK B", "GOLD 0 0 9", "DISPLAY\n|@.*|\n"]);
    await screenWith(/^Player B has 0 nuggets.*\n\|@\.\*\|\n/).finally(close);
  });

  it("asks a busy server again but never after OK, then gives its seat up and says why", async () => {
    const { heard, close } = await foreignServer(["ERROR busy, try again"], ["OK A"]);
    await until(() => heard.includes("KEY Q"), 30_000).finally(close);
    assert.deepEqual(heard, ["PLAY Ada", "PLAY Ada", "KEY Q"]);
    assert.match((await assertRestored(1)).replaceAll("\n", ""), /busy, try again/);
  });

  it("says so when the server is gone, and restores the terminal", async () => {
    const socket = createSocket("udp4");
    await once(socket.bind(0, "127.0.0.1"), "listening");
    // Connected elsewhere, it keeps the port from other programs and refuses the client.
    socket.unref().connect(gateway.port, "127.0.0.1");
    await openTerminal(80, 24, socket.address().port, "Ada");
    assert.match(await assertRestored(1), /No Nuggets server answers at 127\.0\.0\.1 port \d+/);
    socket.close();
  });
});
