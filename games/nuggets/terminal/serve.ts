import { setTimeout as sleep } from "node:timers/promises";
import { matchMaker } from "@colyseus/core";
import { newId } from "../../../rooms/match/record.ts";
import type { MatchRoom } from "../../../rooms/match-room.ts";
import { nuggets } from "../game.ts";
import { MAX_PLAYERS, writeMap } from "../rules/map.ts";
import type { Options, Shared } from "../rules/rules.ts";
import { messageOf, printable, Refusal } from "../../../rules/refusal.ts";
import { createLog } from "../../../server/log.ts";
import { onStopSignal } from "../../../server/cli/serve.ts";
import { startServer } from "../../../server/server.ts";
import { addressFilter } from "./address-filter.ts";
import { Gateway, type ClassicPlayer } from "./gateway.ts";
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

const POLL_MS = 100;
/** Time for the last patch to reach every client, and for browsers to fetch the replay. */
const LINGER_MS = 1500;

/** Hosts one match to its end, and exits. */
export async function serve(
  mapName: string,
  seed: string | undefined,
  flags: NuggetsFlags,
): Promise<void> {
  const { host, data } = flags;
  const allows = addressFilter(flags.udpAllow);
  const map = await loadMap(mapName, seed ?? newId());
  for (const warning of map.warnings) console.error(`warning: ${printable(warning)}`);
  const options: Partial<Options> = { mapText: writeMap(map) };

  const before = data === undefined ? undefined : readHosting(data);
  const log = createLog("warn");
  const server = await startServer({
    games: [nuggets],
    log,
    host,
    data,
    site: flags.site,
    port: flags.port ?? before?.port ?? 0,
  });
  process.on("unhandledRejection", (error) => log.error({ err: error }, "unhandled rejection"));
  const resumed = before && roomOf(before.match)?.state.phase === "playing" ? before : undefined;
  if (resumed)
    console.error("Taking up the unfinished match, with the map and seed that it began with.");
  const match =
    resumed?.match ??
    (await server.openMatch(nuggets.name, { options, seed, standing: true, start: true }));
  const room = roomOf(match)!;

  let udpPort = flags.udpPort ?? before?.udpPort ?? 0;
  function remember(players: ClassicPlayer[]): void {
    try {
      if (data !== undefined) writeHosting(data, { match, port: server.port, udpPort, players });
    } catch (error) {
      log.error({ err: error }, "could not save who is playing; a restart may lose them");
    }
  }

  const players = resumed?.players ?? [];
  const { url, issueGuest } = server;
  const gateway = await Gateway.open({
    host,
    port: udpPort,
    url,
    match,
    issueGuest,
    allows,
    isFull: () =>
      room.state.seats.length >= MAX_PLAYERS || room.runner.machine.whyNoSeat() !== undefined,
    players,
    remember,
  }).catch(async (error: unknown) => {
    if (!resumed) await room.halt("stopped");
    await server.stop();
    throw new Refusal(
      `Cannot listen on UDP port ${udpPort} (${messageOf(error)}). Choose another with --udp-port.`,
    );
  });
  udpPort = gateway.port;
  remember(players);

  async function stop(): Promise<void> {
    await gateway.close(data === undefined ? QUIT.stopped : undefined);
    await server.stop();
  }
  let stopping: Promise<void> | undefined;
  onStopSignal(() => (stopping ??= stop()));

  const site = new URL(server.service.siteInfo.networkUrl ?? url);
  console.log(
    `Terminals: UDP port ${udpPort}, roomwright nuggets play ${site.hostname} ${udpPort} NAME\n` +
      `Browsers:  HTTP port ${server.port}, ${site.origin}/m/${match}`,
  );

  while (room.state.phase !== "over") await sleep(POLL_MS);
  const { seats, shared } = room.state as MatchRoom["state"] & { shared: Shared };
  process.stdout.write(
    scoreboardOf(
      shared.purses,
      seats.map(({ name }) => name),
    ),
  );
  await sleep(LINGER_MS);
  await (stopping ??= stop());
  process.exit(0);
}

function roomOf(match: string): MatchRoom | undefined {
  return matchMaker.getLocalRoomById(match) as MatchRoom | undefined;
}
