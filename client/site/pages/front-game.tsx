import type { VNode } from "preact";
import { gameInfo, listGames } from "../data/api.ts";
import { useLoad } from "../data/loading.ts";
import type { PageProps } from "../shell/router.ts";
import { Pending } from "../shell/status.tsx";
import { Game } from "./game.tsx";
import { OwnMatches, useOwnMatches } from "./own-matches.tsx";

/** The front page of a site for one game: that game's page, with the player's matches. */
export default function FrontGamePage({ id }: PageProps): VNode {
  const { value, error } = useLoad(() => Promise.all([gameInfo(id), listGames()]), []);
  const mine = useOwnMatches();
  if (!value || !mine) return <Pending error={error} />;
  const [game, games] = value;
  return <Game game={game}>{mine.own && <OwnMatches own={mine.own} games={games} />}</Game>;
}
