import type { Level } from "../../../rules/journal.ts";
import type { GameInfo } from "../../../schema/api.ts";
import type { Setup } from "../../../schema/dev.ts";

/** What a tab remembers across reloads. Which match it shows is in its address. */
export interface Kept {
  plan: Setup;
  stopped: boolean;
  bots: (Level | null)[];
}

export function recall(info: GameInfo): Kept {
  const kept = JSON.parse(sessionStorage.getItem(keyOf(info)) ?? "{}") as Partial<Kept>;
  const { seats = 2, options = {}, seed = "" } = kept.plan ?? {};
  // An edit may have taken an option away.
  const offered = Object.entries(options).filter(
    ([key]) => key in ((info.options.properties ?? {}) as object),
  );
  const plan = { seats, options: Object.fromEntries(offered), seed };
  // Nobody wants to lose on time while reading their own code.
  return { stopped: !info.realTime, bots: [], ...kept, plan };
}

export function keep(info: GameInfo, changes: Partial<Kept>): void {
  sessionStorage.setItem(keyOf(info), JSON.stringify({ ...recall(info), ...changes }));
}

function keyOf({ name }: GameInfo): string {
  return `roomwright.dev.${name}`;
}
