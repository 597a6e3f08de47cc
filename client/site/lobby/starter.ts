import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { messageOf } from "../../../rules/text/refusal.ts";
import type { GameInfo } from "../../../schema/api.ts";
import type { Entering } from "./entering.ts";
import { placeInWords } from "../text/wording.ts";

interface Starter {
  start(plan: Entering): void;
  /** How a match is being started, while one is. */
  busy?: Entering["how"];
  refusal?: string;
  /** Takes the refusal away, once what it was about has changed. */
  clear(): void;
}

/** Starts a match from a button. The code that connects loads only then. */
export function useStarter(game: GameInfo): Starter {
  const [state, setState] = useState<Pick<Starter, "busy" | "refusal">>({});
  const page = useMemo(() => new AbortController(), []);
  useLayoutEffect(() => () => page.abort(), []);
  function start(plan: Entering): void {
    if (state.busy) return;
    setState({ busy: plan.how });
    import("./entering.ts")
      .then(({ begin }) => begin(game, plan, { unwanted: page.signal }))
      .catch((error: unknown) => setState({ refusal: placeInWords(messageOf(error)) }));
  }
  return { ...state, start, clear: () => setState(({ busy }) => ({ busy })) };
}

export function playsAtOnce({ arena, bots, seats }: GameInfo): boolean {
  return arena || bots !== undefined || seats.min <= 1;
}
