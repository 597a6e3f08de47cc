import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { serve, type Hooks } from "roomwright";
import { nuggets } from "../game.ts";
import { writeMap } from "../rules/map.ts";
import { prepare } from "../rules/prepare.ts";
import { addressFilter } from "./address-filter.ts";
import { bindUdp, Gateway, JOINS_PER_SECOND, type ClassicPlayer } from "./gateway.ts";
import { readHosting, writeHosting } from "./hosting-file.ts";
import { loadMap } from "./map-file.ts";
import { QUIT, scoreboardOf } from "./protocol.ts";

interface NuggetsFlags {
  udpPort?: number;
  port?: number;
  host: string;
  udpAllow?: string[];
  data?: string;
  site?: string;
}

type Ending = Parameters<NonNullable<Hooks["onMatchEnd"]>>[0];

/** Time for the last patch to reach every client, and for browsers to fetch the replay. */
const LINGER_MS = 1500;

/** Hosts one match to its end, and exits. */
export async function host(
  mapName: string,
  seed: string | undefined,
  flags: NuggetsFlags,
): Promise<void> {
  const { data } = flags;
  const allows = addressFilter(flags.udpAllow);
  const map = await loadMap(mapName, seed ?? randomUUID());
  for (const warning of map.warnings) console.error(`warning: ${warning.replace(/\p{C}/gu, "_")}`);
  const before = data === undefined ? undefined : readHosting(data);
  // First, so that a port which is taken leaves no match behind.
  const socket = await bindUdp(flags.host, flags.udpPort ?? before?.udpPort ?? 0);
  const udpPort = socket.address().port;

  const options = { map: "custom", mapText: writeMap(map) };
  // The host's own file is not held to the limits on a pasted map.
  const game: typeof nuggets = {
    ...nuggets,
    prepare: (given, maps) => (given.mapText === options.mapText ? options : prepare(given, maps)),
  };

  const endings = new EventEmitter<Record<string, [Ending]>>();
  const server = await serve({
    games: [game],
    logLevel: "warn",
    host: flags.host,
    port: flags.port ?? before?.port ?? 0,
    data: data ?? false,
    site: flags.site,
    // Every terminal becomes a guest from this one address.
    limits: { guestsPerMinute: 2 * 60 * JOINS_PER_SECOND },
    onMatchEnd: (ending) => endings.emit(ending.id, ending),
  });
  process.on("unhandledRejection", (error) => console.error(error));
  const { url, port } = server;

  const resumed = before && (await isUnderWay(url, before.match)) ? before : undefined;
  if (resumed) {
    console.error("Taking up the unfinished match, with the map and seed that it began with.");
  }
  const plan = { game: nuggets.name, players: [], private: false, start: true, standing: true };
  const match = resumed?.match ?? (await server.open({ ...plan, options, seed })).id;
  const ended = once(endings, match) as Promise<[Ending]>;

  function remember(players: ClassicPlayer[]): void {
    try {
      if (data !== undefined) writeHosting(data, { match, port, udpPort, players });
    } catch (error) {
      console.error(`Cannot save who is playing, so a restart may lose them: ${String(error)}`);
    }
  }

  const players = resumed?.players ?? [];
  const gateway = new Gateway(socket, { url, match, allows, players, remember });
  remember(players);

  let stopping: Promise<never> | undefined;
  async function stop(): Promise<never> {
    await gateway.close(data === undefined ? QUIT.stopped : undefined);
    await server.stop();
    process.exit(0);
  }
  for (const signal of ["SIGTERM", "SIGINT"]) process.once(signal, () => (stopping ??= stop()));

  const site = new URL(server.networkUrl ?? url);
  console.log(
    `Terminals: UDP port ${udpPort}, roomwright nuggets play ${site.hostname} ${udpPort} NAME\n` +
      `Browsers:  HTTP port ${port}, ${site.origin}/m/${match}`,
  );

  const [{ seats, outcome }] = await ended;
  const names = seats.map(({ name }) => name);
  if (outcome.scores) process.stdout.write(scoreboardOf(Object.values(outcome.scores), names));
  else console.log(`The match has ended with no result: ${outcome.reason}.`);
  await sleep(LINGER_MS);
  await (stopping ??= stop());
}

async function isUnderWay(url: string, match: string): Promise<boolean> {
  const response = await fetch(`${url}/api/matches/${encodeURIComponent(match)}`);
  return ((await response.json()) as { phase?: string }).phase === "playing";
}
