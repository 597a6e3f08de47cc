import { createServer, type Server } from "node:http";
import express, { json, Router, urlencoded, type RequestHandler } from "express";
import helmet from "helmet";
import { z } from "zod";
import { parseOrRefuse } from "../../rules/text/complaint.ts";
import { UNPRINTABLE } from "../../rules/text/printable.ts";
import { answerErrors } from "../http/errors.ts";
import { ID } from "../http/route.ts";
import { createMetrics } from "./metrics.ts";
import type { Service } from "../service.ts";
import { passwordGuard, sameSiteGuard } from "./guards.ts";
import { safeMonitor } from "./monitor.ts";
import { createOperator, type Census, type Operator } from "./operator.ts";
import { operatorPages } from "./pages.tsx";

const BODY_BYTES = 8192;
const MAX_TEXT_LENGTH = 300;

const id = z.string().trim().regex(ID, "it is not an id");
const line = z
  .string()
  .trim()
  .max(MAX_TEXT_LENGTH, `it can have at most ${MAX_TEXT_LENGTH} characters`)
  .refine((text) => !UNPRINTABLE.test(text), "it cannot hold control characters");

/** The operator's own server, not yet listening. It also switches the service's metrics on. */
export function createAdminServer(service: Service, password: string, census?: Census): Server {
  const { registry, meter } = createMetrics(service);
  service.roomServices.meter = meter;
  const operator = createOperator(service, census);
  const app = express()
    .use(headers(), passwordGuard(password))
    .get("/metrics", async (_request, response) => {
      response.type(registry.contentType).send(await registry.metrics());
    })
    .use(safeMonitor(operator), actions(operator), operatorPages(operator, service))
    .use(answerErrors(service.roomServices.log));
  return createServer(app);
}

function headers(): RequestHandler[] {
  return [
    helmet({
      contentSecurityPolicy: {
        useDefaults: false,
        directives: {
          defaultSrc: ["'self'"],
          styleSrc: ["'self'", "'unsafe-inline'"],
          imgSrc: ["'self'", "data:"],
          baseUri: ["'none'"],
          formAction: ["'self'"],
          frameAncestors: ["'none'"],
        },
      },
      // On plain HTTP, the referrer is how a request shows that it comes from these pages.
      referrerPolicy: { policy: "same-origin" },
      strictTransportSecurity: false,
      crossOriginOpenerPolicy: false,
      originAgentCluster: false,
    }),
    (_request, response, next) => {
      response.set("Cache-Control", "no-store");
      next();
    },
  ];
}

/** Each takes JSON from a script, or a form from the operator's pages. */
function actions(operator: Operator): Router {
  const router = Router();
  const parsers = [json({ limit: BODY_BYTES }), urlencoded({ limit: BODY_BYTES })];

  function action<Shape extends z.ZodRawShape>(
    name: string,
    shape: Shape,
    act: (body: z.infer<z.ZodObject<Shape>>) => Promise<void>,
  ): void {
    router.post(`/actions/${name}`, sameSiteGuard, ...parsers, async (request, response) => {
      await act(parseOrRefuse("request", z.object(shape), request.body ?? {}));
      if (request.accepts("json", "html") === "html") response.redirect(303, "../");
      else response.json({});
    });
  }

  action("end", { match: id }, ({ match }) => operator.end(match));
  action("remove", { match: id, player: id }, ({ match, player }) =>
    operator.remove(match, player),
  );
  action(
    "ban",
    { player: id, reason: line.default(""), match: id.optional() },
    ({ player, reason, match }) => operator.ban(player, reason, match),
  );
  action("unban", { player: id }, ({ player }) => operator.unban(player));
  action("notice", { text: line }, ({ text }) => operator.post(text));
  return router;
}
