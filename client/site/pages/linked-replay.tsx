import type { VNode } from "preact";
import { parseReplayFile, type Replay } from "../../../rules/replay/file.ts";
import type { MatchSummary } from "../../../schema/api.ts";
import type { PageProps } from "../shell/router.ts";
import { gameInfo, shareable, siteInfo } from "../data/api.ts";
import { useLoad } from "../data/loading.ts";
import { loadGame, loadView } from "../match/load-game.ts";
import { playedReel } from "../replay/reel.ts";
import { ShownReplay } from "../replay/shown-replay.ts";
import { ReplayViewer } from "../replay/viewer.tsx";
import { Pending } from "../shell/status.tsx";
import { pageFor } from "./match.tsx";

/** The address's fragment is a replay file, gzipped and in base 64. It never reaches the server. */
async function replayInLink(): Promise<Replay> {
  try {
    const bytes = Uint8Array.from(atob(location.hash.slice(1)), (each) => each.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return parseReplayFile(await new Response(stream).text());
  } catch (error) {
    throw new Error("This link holds no whole replay. Was it cut short?", { cause: error });
  }
}

async function open({ id, query }: PageProps): Promise<VNode> {
  const [replay, info] = await Promise.all([replayInLink(), gameInfo(id)]);
  const { header, createdAt, result } = replay;
  const isOurs = header.game === info.name && (header.build ?? info.build) === info.build;
  const game = isOurs && (await loadGame(info, header.version));
  if (!game) throw new Error("This site does not have the rules that the match was played by.");
  // A server that played anybody's journal would give its rules away.
  if (!game.rules)
    throw new Error("This game's rules are private. Open the link under serve --dev.");
  const match = new ShownReplay(game, replay, playedReel(game.rules, replay));
  const seats = replay.entries.flatMap((entry) =>
    entry.type === "join"
      ? { player: entry.player, name: entry.name, bot: entry.bot !== undefined }
      : [],
  );
  const summary: MatchSummary = {
    id: replay.id,
    game: info.name,
    version: header.version,
    phase: "over",
    open: false,
    private: true,
    rated: false,
    createdAt,
    seats,
    outcome: result.outcome,
  };
  const page = {
    ...(await pageFor(replay.id)),
    invitation: shareable(`replay/${id}`, await siteInfo()),
  };
  const view = await loadView(game);
  return <ReplayViewer {...{ match, replay, summary, info, game, view, page, query }} linked />;
}

/** A match that no server has stored, such as one of a playtest. */
export default function LinkedReplayPage(props: PageProps): VNode {
  const { value, error } = useLoad(() => open(props), []);
  return value ?? <Pending error={error} text="Opening the replay…" />;
}
