import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { ServerError } from "@colyseus/core";
import { monitor } from "@colyseus/monitor";
import express, { Router, type Request } from "express";
import { Refusal } from "../../rules/text/refusal.ts";
import { sameSiteGuard } from "./guards.ts";
import type { Operator } from "./operator.ts";

const PAGES = join(dirname(createRequire(import.meta.url).resolve("@colyseus/monitor")), "static");

function parameter({ query }: Request, name: string): string {
  const value = query[name];
  if (typeof value === "string") return value;
  throw new Refusal(`The parameter ${name} is missing.`);
}

function sessionIn(args: string): string {
  const session = /^\["([\w-]+)"\]$/.exec(args)?.[1];
  if (session === undefined) throw new Refusal("args must be a list of one session id.");
  return session;
}

/**
 * Colyseus's monitor: its pages and its list of rooms. Its two routes that reach into a room show
 * every field and run any method, so they are never mounted, and are answered here instead.
 */
export function safeMonitor(operator: Operator): Router {
  const stock = monitor({
    prefix: "",
    columns: ["roomId", "name", "clients", "elapsedTime", "processId", "publicAddress"],
  });
  // The page links to a web font that it does not use.
  const page = readFileSync(join(PAGES, "index.html"), "utf8").replace(
    /<link href="https:.*?>/,
    "",
  );

  return Router({ strict: true })
    .get("/monitor", (_, response) => response.redirect("monitor/"))
    .get("/monitor/", (_, response) => void response.type("html").send(page))
    .use("/monitor/assets", express.static(join(PAGES, "assets")))
    .get("/monitor/api", async (_, response) => {
      const list: unknown = await stock["monitor-api-rooms"]({});
      if (list instanceof Response)
        throw new ServerError(503, "The rooms cannot be listed just now.");
      response.json(list);
    })
    .get("/monitor/api/room", async (request, response) => {
      const roomId = parameter(request, "roomId");
      const { clients, state } = await operator.inspect(roomId);
      const stateSize = JSON.stringify(state).length;
      response.json({
        roomId,
        clients,
        state,
        stateSize,
        maxClients: state.maxSeats,
        locked: false,
      });
    })
    .get("/monitor/api/room/call", sameSiteGuard, async (request, response) => {
      const [match, method] = [parameter(request, "roomId"), parameter(request, "method")];
      if (method === "disconnect") {
        await operator.end(match);
      } else if (method === "_forceClientDisconnect") {
        const session = sessionIn(parameter(request, "args"));
        const { clients } = await operator.inspect(match);
        const client = clients.find(({ sessionId }) => sessionId === session);
        if (!client) throw new Refusal("That client has left.");
        await operator.remove(match, client.player);
      } else {
        throw new ServerError(403, "The monitor can end a match or remove a player, and no more.");
      }
      response.json({});
    });
}
