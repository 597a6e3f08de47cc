import type { Driver } from "../match/driver.ts";
import type { Asker, Reply, Visitor } from "../match/match.ts";
import type { Quota } from "../match/rate-limit.ts";
import type { RequestName } from "../match/requests.ts";
import { REFUSALS } from "../rules/text/refusals.ts";

/** Others see these, and they have a lower rate than moves. */
const REMARKS = new Set<RequestName>(["rename", "rematch", "start", "addBot", "removeSeat"]);

type Asking = [
  venue: { driver: Driver },
  visitor: Visitor & Quota,
  name: RequestName,
  body: unknown,
];

/** Puts a request to the match, for a socket or a seat over HTTP. */
export function ask(
  { driver }: { driver: Driver },
  visitor: Visitor & Quota,
  name: RequestName,
  body: unknown,
  asker: Asker,
): void {
  if (REMARKS.has(name) && !visitor.remarks.take()) asker({ refusal: REFUSALS.tooFast });
  else driver.send({ type: "ask", visitor, name, body, asker });
}

export function replyTo(...asking: Asking): Promise<Reply> {
  return new Promise((asker) => ask(...asking, asker));
}
