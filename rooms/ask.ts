import type { Driver } from "../match/driver.ts";
import type { Reply, Visitor } from "../match/match.ts";
import type { Quota } from "../match/rate-limit.ts";
import type { RequestName } from "../match/requests.ts";
import { REFUSALS } from "../rules/text/refusals.ts";

/** Others see these, and they have a lower rate than moves. */
const REMARKS = new Set<RequestName>(["rename", "rematch", "start", "addBot", "removeSeat"]);

/** Puts a request to the match, for a socket or a seat over HTTP. */
export function ask(
  { driver }: { driver: Driver },
  visitor: Visitor & Quota,
  name: RequestName,
  body: unknown,
): Promise<Reply> {
  if (REMARKS.has(name) && !visitor.remarks.take())
    return Promise.resolve({ refusal: REFUSALS.tooFast });
  return driver.ask({ type: "ask", visitor, name, body, asker: undefined });
}
