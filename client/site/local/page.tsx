import "./local.css";
import type { VNode } from "preact";
import { messageOf } from "../../../rules/text/refusal.ts";
import { ApiError, gameInfo } from "../data/api.ts";
import { useLoad } from "../data/loading.ts";
import { loadGame, loadView } from "../match/load-game.ts";
import { pageWith } from "../match/surface.tsx";
import { brand } from "../shell/brand.ts";
import { pageItself, type PageProps } from "../shell/router.ts";
import { Pending } from "../shell/status.tsx";
import { gather } from "./party.ts";
import { Setup } from "./setup.tsx";
import { LocalTable } from "./table.tsx";

async function open(name: string, unwanted: AbortSignal): Promise<VNode> {
  const info = brand.standalone ?? (await gameInfo(name));
  if (!info.publicRules) throw new ApiError(404, `${info.title} is played on the server only.`);
  const playing = { info, game: await loadGame(info) };
  const id = location.hash.slice(1);
  if (!id) return <Setup {...playing} />;
  const view = await loadView(playing.game);
  const page = pageWith({ url: pageItself(), reachable: false });
  return gather(playing, id, unwanted).then(
    (party) =>
      party ? <LocalTable {...playing} {...{ party, view, page }} /> : <Setup {...playing} />,
    (error: unknown) => <Setup {...playing} problem={messageOf(error)} />,
  );
}

/** A game that is played at this device alone. Once it has loaded, it asks the server nothing. */
export default function LocalPage({ id }: PageProps): VNode {
  const { value, error } = useLoad((unwanted) => open(id, unwanted), []);
  return value ?? <Pending error={error} text="Setting the table…" />;
}
