// The matches of the dev page. Each is a branch: a journal that the newest rules play from its start,
// and a real room that goes on from its end. The store never hears of them.
import { ServerError } from "@colyseus/core";
import type { Driver } from "../../match/driver.ts";
import type { MatchRecord, Write } from "../../match/stored.ts";
import { isAttended } from "../../match/visitors.ts";
import { newId } from "../../match/ids.ts";
import { warmUp } from "../../rooms/opening.ts";
import type { RoomServices } from "../../rooms/services.ts";
import { editionOf } from "../../rules/contract.ts";
import { entriesOf, stepsOf, type Header, type Step } from "../../rules/journal.ts";
import { resultOf } from "../../rules/replay/file.ts";
import type { Catalog } from "../../server/loader/catalog.ts";
import type { BranchFiles } from "./branch-files.ts";
import type { Opened } from "../../schema/dev.ts";
import { Timeline } from "./timeline.ts";

/** So many branches stay in memory, with their rooms: those that were used last. */
const MAX_LOADED = 8;
/** No other match's id has a dash. */
const ROOM_PREFIX = "dev-";
const AT_REST = { stopped: true, bots: [] };

export interface Branch {
  readonly id: string;
  readonly timeline: Timeline;
  /** The hash of the world that its steps led to when they were last played. */
  world?: string;
  room?: string;
}

export class Branches {
  readonly #services: RoomServices;
  readonly #catalog: Catalog;
  readonly #files: BranchFiles;
  readonly #loaded = new Map<string, Branch>();
  /** A seat's token is this and its player. */
  readonly #key = `${newId()}.`;

  /** Has the services send these rooms' commits here, and know their players. */
  constructor(services: RoomServices, catalog: Catalog, files: BranchFiles) {
    this.#services = services;
    this.#catalog = catalog;
    this.#files = files;
    const { journal } = services;
    const identify = services.identify.bind(services);
    const isOurs = (id: string): boolean => id.startsWith(ROOM_PREFIX);
    services.journal = {
      append: async (write) => (isOurs(write.id) ? this.#commit(write) : journal.append(write)),
      close: async (id, epoch) => (isOurs(id) ? undefined : journal.close(id, epoch)),
    };
    services.identify = async (token, context) => {
      const seat =
        token?.startsWith(this.#key) && /^player-(\d+)$/.exec(token.slice(this.#key.length));
      return seat ? { id: seat[0], name: `Seat ${seat[1]}` } : identify(token, context);
    };
  }

  /** Rejects with a `Refusal` if the match cannot even start. */
  async add(header: Header, given: Step[], world?: string): Promise<Branch> {
    const steps = withOwnPlayers(given);
    const branch = { id: newId(), timeline: this.#timelineOf(header, steps), world };
    await branch.timeline.reach();
    this.#files.append(branch.id, { header, entries: entriesOf(steps), world });
    return this.#keep(branch);
  }

  find(id: string): Branch {
    const loaded = this.#loaded.get(id);
    if (loaded) return this.#keep(loaded);
    const stored = this.#files.read(id);
    if (!stored) throw new ServerError(404, "That match is no longer kept.");
    const timeline = this.#timelineOf(stored.header, [...stepsOf(stored.entries)]);
    return this.#keep({ id, timeline, world: stored.world });
  }

  /** Gives it a new room, whose clock is stopped. */
  async open(branch: Branch): Promise<Opened> {
    const { timeline } = branch;
    const { game, header } = timeline;
    this.#close(branch);
    const { end, fault } = await timeline.reach();
    if (fault) return { differs: false };
    const { world, ...loaded } = await timeline.run(function* () {
      const warmed = yield* warmUp(game, header.options);
      const machine = yield* timeline.machineAt(end);
      return { warmed, machine, world: resultOf(machine).world };
    });
    const differs = Boolean(branch.world) && branch.world !== world;
    if (branch.world !== world) this.#files.append(branch.id, { entries: [], world });
    branch.world = world;
    if (loaded.machine.state.phase === "over") return { differs };

    const record = recordOf(header);
    // Another page may have opened it meanwhile.
    this.#close(branch);
    branch.room = record.id;
    const entries = entriesOf([...timeline.lobby, ...timeline.steps]);
    await this.#services.resume({ ...loaded, game, record, epoch: 1, entries });
    await this.driverOf(branch).ask({ type: "direct", direction: AT_REST });
    const tokens = loaded.machine.state.seats.map(({ player }) => this.#key + player);
    return { differs, room: { id: record.id, tokens } };
  }

  driverOf({ room = "" }: Branch): Driver {
    const driver = this.#services.rooms.get(room)?.driver;
    if (!driver) throw new ServerError(409, "This match is not in play. Load the page again.");
    return driver;
  }

  #timelineOf(header: Header, steps: Step[]): Timeline {
    const game = this.#catalog.get(header.game)?.game;
    if (!game) throw new ServerError(404, `This server has no game called "${header.game}".`);
    const edition = editionOf(game, header.version) ?? game;
    return new Timeline(this.#services.guard, edition, header, steps);
  }

  #keep(branch: Branch): Branch {
    this.#loaded.delete(branch.id);
    this.#loaded.set(branch.id, branch);
    for (const old of [...this.#loaded.values()].slice(0, -MAX_LOADED)) {
      this.#close(old);
      this.#loaded.delete(old.id);
    }
    return branch;
  }

  /** What the room writes from now on belongs to no branch. */
  #close(branch: Branch): void {
    const driver = this.#services.rooms.get(branch.room ?? "")?.driver;
    branch.room = undefined;
    if (!driver) return;
    const halting = driver.ask({ type: "step", step: { type: "halt", reason: "stopped" } });
    void halting.then(() => driver.send({ type: "retire" }));
  }

  #commit({ id, entries }: Write): "committed" {
    const branch = [...this.#loaded.values()].find(({ room }) => room === id);
    const driver = this.#services.rooms.get(id)?.driver;
    if (!branch || !driver || entries.length === 0) return "committed";
    const { match } = driver;
    // Whatever happens to a match that its page has left, the author has not asked for.
    if (!isAttended(match) && match.direction !== AT_REST) {
      driver.send({ type: "direct", direction: AT_REST });
    }
    if (!isAttended(match) && entries.some(({ type }) => type === "leave" || type === "halt")) {
      this.#close(branch);
      return "committed";
    }
    const world = match.blind ? undefined : resultOf(match.machine).world;
    const steps = bare([...stepsOf(entries)]);
    this.#files.append(branch.id, { entries: entriesOf(steps), world });
    branch.timeline.steps.push(...steps);
    branch.world = world;
    return "committed";
  }
}

function recordOf(header: Header): MatchRecord {
  return {
    id: ROOM_PREFIX + newId(),
    createdAt: Date.now(),
    header,
    creator: "",
    creatorWatches: false,
    private: true,
    table: "",
    matchmakingKey: "",
    ratable: false,
    starts: "asked",
  };
}

/** The page takes every seat, whoever or whatever had it. */
function withOwnPlayers(steps: Step[]): Step[] {
  const players = new Map<string, string>();
  function own(player: string): string {
    if (!players.has(player)) players.set(player, `player-${players.size}`);
    return players.get(player)!;
  }
  return bare(steps).map((step) => {
    if (step.type === "salt") return { ...step, player: own(step.player) };
    if (step.type !== "join") return step;
    const { bot: _, http: __, ...joining } = step;
    return { ...joining, player: own(step.player) };
  });
}

/** Without what holds only for the room and the rules that took them. */
function bare(steps: Step[]): Step[] {
  return steps.flatMap((given): Step[] => {
    const { digest: _, ...step } = given;
    if (step.type !== "move") return step.type === "upgrade" ? [] : [step];
    const { id: __, ...move } = step;
    return [move];
  });
}
