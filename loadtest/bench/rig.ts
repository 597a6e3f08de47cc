import { fork, type ChildProcess } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client, type Room } from "@colyseus/sdk";
import { newGuest } from "../../client/net/connection.ts";
import { siblingModule } from "../../server/package.ts";
import { countBytes } from "../wire.ts";
import type { Answers, Kind, RigSettings } from "./rig-server.ts";

export type { Kind };
import type { Settings } from "./rows.ts";

/** Roomwright with its journal on disk, or Colyseus with the rooms of `bare/`. */

interface Cost {
  /** The server's, user and system, over all its threads. */
  cpuUs: number;
  wallMs: number;
  /** What all clients received. */
  bytes: number;
}

const folders: string[] = [];
process.on("exit", () => folders.forEach((each) => rmSync(each, { recursive: true, force: true })));

/** It is removed when the process ends. */
export function dataFolder(): string {
  folders.push(mkdtempSync(join(tmpdir(), "roomwright-bench-")));
  return folders.at(-1)!;
}

/** The URL of a file of the project, from whose root the benchmarks are run. */
export function sourceOf(path: string): string {
  return pathToFileURL(path).href;
}

/** A server in a process of its own, so that its processor time and its memory are its alone. */
export class Rig {
  readonly kind: Kind;
  url = "";

  readonly #child: ChildProcess;
  readonly #ended: Promise<unknown>;
  #bytes = 0;

  private constructor(settings: RigSettings) {
    this.kind = settings.kind;
    const module = new URL(siblingModule("./rig-server", import.meta.url));
    const execArgv = [...process.execArgv, "--expose-gc"];
    this.#child = fork(module, [JSON.stringify(settings)], { execArgv, stdio: [0, 2, 2, "ipc"] });
    this.#ended = new Promise((resolve) => this.#child.once("exit", resolve));
  }

  static async start(
    kind: Kind,
    { fsync, profile }: Settings,
    data = dataFolder(),
    server: RigSettings["server"] = {},
  ): Promise<Rig> {
    const rig = new Rig({ kind, data, fsync, profile, server });
    rig.url = await rig.#answer<string>();
    return rig;
  }

  /** One question at a time. */
  ask<Name extends keyof Answers>(name: Name): Promise<Awaited<ReturnType<Answers[Name]>>> {
    this.#child.send(name);
    return this.#answer();
  }

  async measure(work: () => Promise<unknown>): Promise<Cost> {
    const cpuUs = await this.ask("begin");
    const [began, bytes] = [performance.now(), this.#bytes];
    await work();
    const rest = { wallMs: performance.now() - began, bytes: this.#bytes - bytes };
    return { cpuUs: (await this.ask("end")) - cpuUs, ...rest };
  }

  /** A new match: a room of the stock SDK for each player, with its state. */
  async enter(game: string, players: number, settings: object): Promise<Room[]> {
    const rooms = [await this.#enter((client) => client.create(game, settings))];
    while (rooms.length < players) rooms.push(await this.join(rooms[0].roomId));
    return rooms;
  }

  join(id: string): Promise<Room> {
    return this.#enter((client) => client.joinById(id));
  }

  /** The same as `enter`, and started. */
  async match(game: string, players: number, settings: object): Promise<Room[]> {
    const rooms = await this.enter(game, players, settings);
    const [host] = rooms;
    const { maxSeats = 0, phase } = host.state as { maxSeats?: number; phase?: string };
    if (players < maxSeats && phase === "lobby") await host.request("start");
    return rooms;
  }

  async stop(): Promise<void> {
    if (this.#child.connected) this.#child.disconnect();
    await this.#ended;
  }

  async #enter(enter: (client: Client) => Promise<Room>): Promise<Room> {
    const guest = this.kind === "roomwright" ? await newGuest(this.url) : undefined;
    const client = new Client(
      this.url,
      guest && { headers: { Authorization: `Bearer ${guest.token}` } },
    );
    const room = await enter(client);
    room.reconnection.enabled = false;
    room.onMessage("*", () => {});
    countBytes(room, { received: (bytes) => (this.#bytes += bytes) });
    await new Promise((resolve) => room.onStateChange.once(resolve));
    return room;
  }

  #answer<Answer>(): Promise<Answer> {
    return Promise.race([
      new Promise<Answer>((resolve) => this.#child.once("message", resolve)),
      this.#ended.then(() => Promise.reject(new Error(`The ${this.kind} server has ended.`))),
    ]);
  }
}

/** Stops the rigs once `use` is done, however it ends. */
export async function withRigs<Result>(
  starting: Promise<Rig>[],
  use: (rigs: Rig[]) => Promise<Result>,
): Promise<Result> {
  const rigs = await Promise.all(starting);
  try {
    return await use(rigs);
  } finally {
    for (const rig of rigs) await rig.stop();
  }
}

/** Roomwright, then its baseline. */
export function bothRigs(settings: Settings): Promise<Rig>[] {
  return [Rig.start("roomwright", settings), Rig.start("bare", settings)];
}

/** Calls `work` for 0 to `count` − 1, with `atOnce` calls under way. */
export async function inFlight<Result>(
  count: number,
  atOnce: number,
  work: (index: number) => Promise<Result>,
): Promise<Result[]> {
  const results = new Array<Result>(count);
  let next = 0;
  const lane = async (): Promise<void> => {
    for (let index; (index = next++) < count;) results[index] = await work(index);
  };
  await Promise.all(Array.from({ length: atOnce }, lane));
  return results;
}

export async function leaveAll(matches: Room[][]): Promise<void> {
  await Promise.all(matches.flat().map((room) => room.leave()));
}
