// All below `/api/dev`. Only `serve --dev` loads this.
import { BlockList, isIP, isIPv6 } from "node:net";
import { join } from "node:path";
import { ServerError } from "@colyseus/core";
import { Router, type Request, type RequestHandler } from "express";
import { z } from "zod";
import type { Event } from "../../match/handle.ts";
import type { Match } from "../../match/match.ts";
import { openingOf } from "../../rooms/opening.ts";
import type { RoomServices } from "../../rooms/services.ts";
import { isArena, isRealTime } from "../../rules/contract.ts";
import type { Change } from "../../rules/edit.ts";
import { LEVELS, stepsOf, type Step } from "../../rules/journal.ts";
import { changesShape, parseReplayFile } from "../../rules/replay/file.ts";
import { parseOrRefuse } from "../../rules/text/complaint.ts";
import { Refusal } from "../../rules/text/refusal.ts";
import { startOf } from "../../rules/undo/undo.ts";
import { isOwnOrigin } from "../../server/http/origins.ts";
import { jsonBody } from "../../server/http/route.ts";
import type { Catalog, Offering } from "../../server/loader/catalog.ts";
import { shownPath } from "../../server/loader/game-file.ts";
import { scenesFileOf, scenesOf } from "../scenes/load.ts";
import { joining } from "../../rules/table.ts";
import { askBot, botTick, playAhead } from "./bot-steps.ts";
import { branchFiles } from "./branch-files.ts";
import { Branches, type Branch } from "./branches.ts";
import type { Act, SceneList, Source } from "../../schema/dev.ts";
import { saveTest } from "./saved-test.ts";
import { whyBroken, whyStopped, type Timeline } from "./timeline.ts";
import { asData, keepingAliases } from "./world.ts";

const BODY_BYTES = 64 * 1024 * 1024;
const MAX_AHEAD = 10_000;

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addAddress("::1", "ipv6");

const position = z.int().min(0);
const level = z.enum(LEVELS);

const sourceShape: z.ZodType<Source> = z.discriminatedUnion("from", [
  z.object({
    from: z.literal("plan"),
    seats: z.int().min(1).max(250),
    options: z.record(z.string(), z.unknown()),
    seed: z.string().max(200),
  }),
  z.object({ from: z.literal("scene"), name: z.string() }),
  z.object({ from: z.literal("replay"), text: z.string() }),
  z.object({
    from: z.literal("branch"),
    id: z.string(),
    at: position,
    change: changesShape.element.optional(),
    ahead: position.max(MAX_AHEAD).optional(),
  }),
]);

const actShape: z.ZodType<Act> = z.discriminatedUnion("type", [
  z.object({ type: z.literal("direct"), stopped: z.boolean(), bots: z.array(level.nullable()) }),
  z.object({ type: z.literal("bot"), seat: position, level }),
  z.object({ type: z.literal("enter"), seat: position }),
  z.object({ type: z.literal("tick") }),
  z.object({ type: z.literal("skip") }),
  z.object({ type: z.literal("edit"), change: changesShape.element }),
]);

const momentShape = z.object({ at: z.coerce.number().int().min(0).optional() });
const testShape = z.object({ at: position, name: z.string().max(60) });

/** Any site that the author visits can send requests here, also under a name of its own. */
const ownPagesOnly: RequestHandler = (request, response, next) => {
  const host = (request.hostname ?? "").replace(/^\[|\]$/g, "");
  const isOwnName = isIP(host) !== 0 || /(^|\.)localhost$/.test(host);
  if (!isOwnName || !isOwnOrigin((name) => request.get(name))) {
    throw new ServerError(403, "The dev page works only at localhost, or at an IP address.");
  }
  response.set("Cache-Control", "no-store");
  next();
};

function isFromThisMachine(request: Request): boolean {
  const address = request.socket.remoteAddress ?? "";
  const isDirect = request.get("x-forwarded-for") === undefined;
  return isDirect && LOOPBACK.check(address, isIPv6(address) ? "ipv6" : "ipv4");
}

/** `data` is the folder in which the branches are kept. */
export function devRoutes(services: RoomServices, catalog: Catalog, data: string): Router {
  const branches = new Branches(services, catalog, branchFiles(join(data, "dev")));

  function offeringOf(name: string): Offering {
    const offering = catalog.get(name);
    if (!offering) throw new ServerError(404, `This server has no game called "${name}".`);
    return offering;
  }

  async function branchFrom(offering: Offering, source: Source): Promise<Branch> {
    const { game } = offering;
    switch (source.from) {
      case "plan": {
        const { options, seed } = source;
        const made = await openingOf(services, "", { game, options, seed: seed || undefined });
        const { min, max } = made.machine.range;
        const length = Math.max(min, Math.min(source.seats, max));
        const seats = Array.from({ length }, async (_, seat) =>
          joining(seat, { data: await services.seatData?.(`player-${seat}`, game.name) }),
        );
        return branches.add(made.record.header, [
          ...(await Promise.all(seats)),
          startOf(game.rules),
        ]);
      }
      case "scene": {
        const scene = (await scenesOf(offering)).find(({ name }) => name === source.name);
        if (!scene) throw new ServerError(404, `There is no scene called "${source.name}".`);
        if ("fault" in scene) throw new Refusal(`The scene ${scene.name} ${scene.fault}`);
        return branches.add(scene.header, scene.steps);
      }
      case "replay": {
        const { header, entries, result } = parseReplayFile(source.text);
        if (header.game !== game.name) throw new Refusal(`That is a replay of "${header.game}".`);
        // A fault that has been mended since is expected to lead elsewhere.
        const world = result.outcome.halted ? undefined : result.world;
        return branches.add(header, [...stepsOf(entries)], world);
      }
      case "branch": {
        const { timeline } = branches.find(source.id);
        const at = await reached(timeline, source.at);
        const steps = [...timeline.lobby, ...timeline.steps.slice(0, at)];
        if (source.change) steps.push(await tried(timeline, at, source.change));
        const branch = {
          game: timeline.game,
          machine: await timeline.run(() => timeline.machineAt(at)),
        };
        if (source.change) branch.machine.retake(steps.at(-1)!);
        const ahead = await playAhead(services, branch, source.ahead ?? 0);
        return branches.add(timeline.header, [...steps, ...ahead]);
      }
    }
  }

  /** Only the last must not be refused. */
  async function eventsFor({ timeline }: Branch, match: Match, act: Act): Promise<Event[]> {
    const { state, rules } = match.machine;
    const taking = (...steps: Step[]): Event[] => steps.map((step) => ({ type: "step", step }));
    if ("seat" in act && !(act.seat in state.seats))
      throw new Refusal(`There is no seat ${act.seat}.`);
    switch (act.type) {
      case "direct":
        return [{ type: "direct", direction: { stopped: act.stopped, bots: act.bots } }];
      case "skip":
        return [act];
      case "edit":
        return taking(await tried(timeline, Infinity, act.change));
      case "tick":
        if (!isRealTime(rules)) throw new Refusal("This game does not tick.");
        return taking(...(await botTick(services, match, match.direction?.bots ?? [])));
      case "enter": {
        if (!isArena(rules)) throw new Refusal("Only an arena gives a seat a new life.");
        const { player, name, data } = state.seats[act.seat];
        return taking({ type: "join", player, name, data, into: act.seat });
      }
      case "bot": {
        if (isRealTime(rules)) throw new Refusal("This game takes inputs, not moves.");
        const wait = state.wait?.number;
        const { move } = await askBot(services, match, act);
        if (move === undefined) throw new Refusal(`The bot finds no move for seat ${act.seat}.`);
        return taking({ type: "move", seat: act.seat, move, wait });
      }
    }
  }

  return Router()
    .use(ownPagesOnly, jsonBody(BODY_BYTES))
    .get("/games/:game/scenes", async ({ params }, response) => {
      response.json(await sceneList(offeringOf(params.game)));
    })
    .post("/games/:game/branches", async ({ params, body }, response) => {
      const source = parseOrRefuse("request", sourceShape, body);
      response.json({ id: (await branchFrom(offeringOf(params.game), source)).id });
    })
    .post("/branches/:id/room", async ({ params }, response) => {
      response.json(await branches.open(branches.find(params.id)));
    })
    .get("/branches/:id", async ({ params, query }, response) => {
      const { at } = parseOrRefuse("query", momentShape, query);
      response.json(await branches.find(params.id).timeline.moment(at));
    })
    .post("/branches/:id/acts", async ({ params, body }, response) => {
      const act = parseOrRefuse("request", actShape, body);
      const branch = branches.find(params.id);
      const driver = branches.driverOf(branch);
      const events = await eventsFor(branch, driver.match, act);
      const { refusal } = (await Promise.all(events.map((event) => driver.ask(event)))).at(-1)!;
      if (refusal) throw new Refusal(refusal.message);
      // A single tick is otherwise committed only with the next.
      await driver.ask({ type: "refresh" });
      response.json({});
    })
    .post("/branches/:id/tests", async (request, response) => {
      if (!isFromThisMachine(request)) {
        throw new ServerError(403, "Only a page on the server's own machine can save a test.");
      }
      const { at, name } = parseOrRefuse("request", testShape, request.body);
      const { timeline } = branches.find(request.params.id);
      const offering = offeringOf(timeline.game.name);
      response.json({
        files: await saveTest(offering, timeline, await reached(timeline, at), name),
      });
    });
}

async function reached(timeline: Timeline, at: number): Promise<number> {
  return Math.min(at, (await timeline.reach()).end);
}

/** The step of an edit, unless a match could not go on from it. */
async function tried(timeline: Timeline, at: number, change: Change): Promise<Step> {
  const from = await reached(timeline, at);
  return timeline.run(function* () {
    const machine = yield* timeline.machineAt(from);
    const changes = keepingAliases(asData(machine.rules, machine.state.world), change);
    const step: Step = { type: "edit", changes };
    const cause = whyStopped(machine, step)?.detail ?? whyBroken(machine);
    if (cause !== undefined) throw new Refusal(`The world stays as it was. ${cause}`);
    return step;
  });
}

async function sceneList(offering: Offering): Promise<SceneList> {
  const file = shownPath(scenesFileOf(offering) ?? "");
  try {
    const scenes = await scenesOf(offering);
    return {
      file,
      scenes: scenes.map((scene) => ({ name: scene.name, ...("fault" in scene && scene) })),
    };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { file, scenes: [], fault: error.message };
  }
}
