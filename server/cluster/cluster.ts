import { matchMaker, type ServerOptions } from "@colyseus/core";
import { PROCESS_CHANNEL } from "../../rooms/colyseus/matchmaker.ts";
import { newId } from "../../match/ids.ts";
import { openingOf } from "../../rooms/opening.ts";
import { refusingAsBad, type Admitted } from "../../rooms/admission.ts";
import { messageOf } from "../../rules/text/refusal.ts";
import { repeat } from "../jobs/background-jobs.ts";
import { isStopping } from "../jobs/recovery.ts";
import type { Service } from "../service.ts";
import { watchRedis } from "./health.ts";
import { Listings } from "./listings.ts";
import { connectRedis, isRefusedByRedis } from "./redis.ts";

const BEAT_MS = 1000;
/** Listings are checked for this many beats after anything has happened, */
const BEATS_AFTER_CHANGE = 3;
/** and regardless after this many, or one for every so many listings if that is more. */
const BEATS_BETWEEN_CHECKS = 10;
const LISTINGS_PER_BEAT = 100;

/** This process's part in a cluster. The store decides who owns a match; Redis only says where. */
interface Cluster {
  colyseus: Pick<ServerOptions, "presence" | "driver" | "selectProcessIdToCreateRoom">;
  /** This process's name in the store: new at each start, and with Colyseus's id in front. */
  owner: string;
  /** Why Redis cannot be used, while it cannot. */
  trouble(): string | undefined;
  /** The owners that have a lease, but have left Redis. */
  suspects(): readonly string[];
  newestListings: Listings["newest"];
  census: Listings["census"];
  /** Call it once the matchmaker accepts rooms. */
  start(service: Service): Promise<void>;
  /** Call it once Colyseus has closed the rooms. */
  stop(): Promise<void>;
}

export async function joinCluster(url: string): Promise<Cluster> {
  const { redis, presence } = await connectRedis(url);
  let services: Service["roomServices"];
  let store: Service["store"];
  let catalog: Service["catalog"];
  const listings = new Listings(redis, () => store.holdsLease());
  // Early, for the process id.
  await matchMaker.setup(presence, listings);
  /** How many rooms each other process has, counting those sent to it since it last said. */
  let loads = new Map<string, number>();
  let members = "";
  let suspects: string[] = [];
  let beats = 0;
  let checkUntil = 0;
  let checkedAt = 0;
  /** What Redis refused in the last upkeep. */
  let refusal: string | undefined;
  let reported = false;
  let stopBeats: (() => Promise<void>) | undefined;

  redis.on("ready", () => (checkUntil = beats + BEATS_AFTER_CHANGE));
  const health = await watchRedis(redis, presence, matchMaker.processId, () => listings.probe());
  const trouble = (): string | undefined => (health.trouble() ?? refusal)?.replace(/\.$/, "");

  /** A killed process leaves Redis at once, and a paused one loses its lease. */
  async function living(): Promise<Set<string>> {
    const [owners, channels] = await Promise.all([
      store.owners(),
      presence.channels(`${PROCESS_CHANNEL}*`),
    ]);
    const idOf = (owner: string): string => owner.split(".")[0];
    const listens = (owner: string): boolean => channels.includes(PROCESS_CHANNEL + idOf(owner));
    suspects = owners.filter((owner) => !listens(owner));
    return new Set(owners.filter(listens).map(idOf));
  }

  async function beat(): Promise<void> {
    if (isStopping()) return;
    await health.check();
    if (isStopping()) return;
    try {
      if (health.trouble() === undefined && store.holdsLease()) await keepUp();
      else members = "";
      refusal = undefined;
    } catch (error) {
      if (!isRefusedByRedis(error)) throw error;
      refusal = messageOf(error);
    } finally {
      const cause = trouble();
      if (cause !== undefined && !reported) services.log.error({ cause }, "Redis is away");
      if (cause === undefined && reported) services.log.info({}, "Redis is back");
      reported = cause !== undefined;
    }
  }

  /** Learns who lives and how busy they are, and now and then sets the listings right. */
  async function keepUp(): Promise<void> {
    const self = matchMaker.processId;
    await matchMaker.stats.persist(true);
    const counted = await matchMaker.stats.fetchAll();
    const processes = await living();
    loads = new Map();
    for (const { processId, roomCount } of counted) {
      if (processId === self) continue;
      if (processes.has(processId)) loads.set(processId, roomCount);
      else await matchMaker.stats.excludeProcess(processId);
    }

    const now = [...processes].sort().join();
    if (now !== members) checkUntil = beats + BEATS_AFTER_CHANGE;
    members = now;
    const between = Math.max(BEATS_BETWEEN_CHECKS, listings.size / LISTINGS_PER_BEAT);
    const due = beats < checkUntil || beats - checkedAt >= between;
    beats++;
    await listings.spotCheck();
    if (!due && !listings.behind) return;
    checkedAt = beats;
    await listings.reconcile(self, living);
  }

  /** The process with the fewest rooms. */
  async function choose(game: string, settings: Admitted): Promise<string> {
    let [chosen, least] = [matchMaker.processId, services.rooms.size];
    for (const [id, load] of loads) if (load < least) [chosen, least] = [id, load];
    if (chosen === matchMaker.processId) return chosen;
    loads.set(chosen, least + 1);
    // A refusal loses its status on the way back from another process, so it is found here.
    const offering = catalog.get(game);
    if (offering)
      await refusingAsBad(() => openingOf(services, "", { ...settings, game: offering.game }));
    return chosen;
  }

  return {
    colyseus: { presence, driver: listings, selectProcessIdToCreateRoom: choose },
    owner: `${matchMaker.processId}.${newId()}`,
    trouble,
    suspects: () => (trouble() === undefined ? suspects : []),
    newestListings: (games, most) => listings.newest(games, most),
    census: (most) => listings.census(most),
    async start(service) {
      ({ roomServices: services, store, catalog } = service);
      await beat();
      stopBeats = repeat(BEAT_MS, services.log, "keep the listings", beat);
    },
    async stop() {
      await stopBeats?.();
      presence.shutdown();
      await listings.shutdown();
    },
  };
}
