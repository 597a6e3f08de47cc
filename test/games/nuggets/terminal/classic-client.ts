import { createSocket, type Socket } from "node:dgram";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { spawnCli } from "../../../support/server.ts";
import { tempFolder } from "../../../support/temp-folder.ts";
import { until } from "../../../support/until.ts";

/** Call it in a `describe`. Its clients talk to loopback only, and close after each test. */
export function useClassicClients() {
  const sockets: Socket[] = [];
  afterEach(() => sockets.splice(0).forEach((socket) => socket.close()));

  return async (port: number, greeting?: string) => {
    const socket = createSocket({ type: "udp4", recvBufferSize: 1 << 20 });
    sockets.push(socket);
    await once(socket.bind(0, "127.0.0.1"), "listening");
    const client = {
      /** What has come and is yet to be read. */
      inbox: [] as string[],
      /** The latest `DISPLAY`, without its first line. */
      display: "",
      send: (message: string | Uint8Array) => socket.send(message, port, "127.0.0.1"),
      async read(count = 1) {
        await until(() => client.inbox.length >= count);
        return client.inbox.splice(0, count);
      },
      /** Reads up to the first message that begins so, and returns that one. */
      async skipTo(start: string) {
        const isIt = (message) => message.startsWith(start);
        await until(() => client.inbox.some(isIt));
        return client.inbox.splice(0, client.inbox.findIndex(isIt) + 1).pop()!;
      },
      press(key: string) {
        client.inbox.length = 0;
        client.send(`KEY ${key}`);
        return client.skipTo("DISPLAY");
      },
    };
    socket.on("message", (datagram) => {
      const message = datagram.toString("latin1");
      client.inbox.push(message);
      if (message.startsWith("DISPLAY\n")) client.display = message.slice(8);
    });
    if (greeting) client.send(greeting);
    return client;
  };
}

export function mapFile(content: string | Buffer) {
  const path = join(tempFolder(), "cave.txt");
  writeFileSync(path, content);
  return path;
}

/** `roomwright nuggets serve`, once it is ready. */
export async function spawnNuggets(...args: string[]) {
  const run = spawnCli(["nuggets", "serve", ...args]);
  const ready = await until(() => {
    if (!run.running) throw new Error(`the server ended: ${run.stderr}`);
    return /UDP port (\d+)[^]*(http:\S+)\/m\/([\w-]+)\n/.exec(run.stdout);
  }, 60_000);
  return Object.assign(run, { udpPort: Number(ready![1]), url: ready![2], match: ready![3] });
}
