import type { ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { setImmediate as nextTurn } from "node:timers/promises";
import { ServerError } from "@colyseus/core";
import type { MatchRecord } from "../../match/stored.ts";
import { ReplayWriter } from "../../rules/replay/file.ts";
import type { FinishedPages } from "../../store/finished.ts";
import type { Store } from "../../store/store.ts";
import { FOR_ITS_PLAYERS, journalFor } from "./disclosure.ts";
import { route, type Route } from "./route.ts";

/** Each holds a run of its journal for as long as its reader takes. */
const MAX_LONG_DOWNLOADS = 64;
const STALLED_READER_MS = 30_000;

/** Streams a replay file, so that its length costs neither memory nor other matches' time. */
export function replayRoute(store: Store): Route {
  let longDownloads = 0;
  /** Downloads take turns by the page, so that many cost the thread no more at once than one. */
  let turn: Promise<unknown> = Promise.resolve();

  async function send(
    { record, result, pages }: FinishedPages,
    response: ServerResponse,
  ): Promise<void> {
    const writer = new ReplayWriter(record);
    function inTurn(): Promise<string | undefined> {
      const making = turn.then(() => nextPage(pages, writer));
      turn = making.then(ignore, ignore);
      return making;
    }
    // Before the headers, so that most damaged journals give an error and not half a file.
    let page = await inTurn();
    await pipeline(async function* () {
      yield writer.opening();
      for (; page; page = await inTurn()) yield page;
      yield writer.closing(result);
    }, asFile(response, record).setTimeout(STALLED_READER_MS));
  }

  return route({
    method: "get",
    path: "/api/matches/:id/replay",
    name: "getReplay",
    summary: "The replay file of a finished match, in JSON Lines.",
    token: "optional",
    answer: "text/plain",
    refusals: {
      403: FOR_ITS_PLAYERS,
      404: "There is no such match.",
      409: "The match is not over, or is an arena.",
    },
    async handle({ player, params: { id }, request, response }) {
      const match = await journalFor(player, id, store);
      if (!match) {
        const summary = await store.summary(id);
        if (!summary) throw new ServerError(404, "There is no such match.");
        if (summary.arena) throw new ServerError(409, "An arena has no replay.");
        throw new ServerError(409, "The match is not over, and its replay would show its secrets.");
      }
      if (request.method === "HEAD") return void asFile(response, match.record).end();
      const weight = match.short ? 0 : 1;
      if (longDownloads + weight > MAX_LONG_DOWNLOADS) {
        throw new ServerError(503, "Too many long replays are being downloaded. Try again.");
      }
      longDownloads += weight;
      try {
        await send(match, response);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "ERR_STREAM_PREMATURE_CLOSE") throw error;
      } finally {
        longDownloads -= weight;
      }
    },
  });
}

function ignore(): void {}

function asFile(response: ServerResponse, { id, header }: MatchRecord): ServerResponse {
  return response
    .setHeader("Content-Disposition", `attachment; filename="${header.game}-${id}.jsonl"`)
    .setHeader("Content-Type", "text/plain; charset=utf-8");
}

/** The matches have the thread again after each. */
async function nextPage(
  pages: FinishedPages["pages"],
  writer: ReplayWriter,
): Promise<string | undefined> {
  await nextTurn();
  const page = await pages.next();
  return page.done ? undefined : page.value.map((entry) => writer.line(entry)).join("");
}
