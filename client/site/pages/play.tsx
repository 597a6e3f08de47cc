import type { VNode } from "preact";
import type { PageProps } from "../shell/router.ts";
import { begin } from "../lobby/entering.ts";
import { gameInfo } from "../data/api.ts";
import { asLevel, botLevel } from "../parts/level.tsx";
import { useLoad } from "../data/loading.ts";
import { Pending } from "../shell/status.tsx";

/** Starts a match against bots or alone, whose page then takes this one's place in the history. */
export default function PlayPage({ id, query }: PageProps): VNode {
  const { error } = useLoad(async (unwanted) => {
    const level = query.has("level") ? asLevel(query.get("level")) : botLevel.get();
    if (!level) throw new Error("The level must be easy, medium or hard.");
    const game = await gameInfo(id);
    const options = query.has("alone") ? game.solo : undefined;
    await begin(game, { how: "bots", level, options }, { replace: true, unwanted });
  }, []);
  return <Pending error={error} text="Setting the table…" />;
}
