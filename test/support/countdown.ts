import type { Match } from "../../match/match.ts";

/** Makes each countdown of the match outlast the test. Three seconds may pass unseen on a slow machine. */
export function holdCountdown(match: Match) {
  let held = match.countdown;
  Object.defineProperty(match, "countdown", {
    enumerable: true,
    get: () => held,
    set(countdown: Match["countdown"]) {
      held = countdown?.endsAt ? { ...countdown, endsAt: match.now + 600_000 } : countdown;
    },
  });
}
