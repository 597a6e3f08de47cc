import type { VNode } from "preact";
import { messageOf } from "../../../rules/text/refusal.ts";
import type { GameInfo, Ranking } from "../../../schema/api.ts";
import { REFUSED } from "../../../schema/protocol.ts";
import { api, codeOf } from "../data/api.ts";
import { useLoad } from "../data/loading.ts";
import { identity } from "../identity/identity.ts";

interface Props {
  game: GameInfo;
  kind?: string;
  /** It lists only so many, and this player. */
  top?: number;
}

export function Rankings({ game, kind = game.kinds[0], top = Infinity }: Props): VNode {
  const { value: rankings, error } = useLoad(
    () => api<Ranking[]>(`leaderboards/${game.name}?kind=${encodeURIComponent(kind)}`),
    [kind],
  );
  if (codeOf(error) === REFUSED.badToken) return <p class="empty">Sign in to see who leads.</p>;
  if (!rankings) return <p class="empty">{error ? messageOf(error) : "Looking…"}</p>;
  if (rankings.length === 0) {
    return (
      <p class="empty">
        Nobody is ranked yet.{" "}
        {game.arena
          ? "Public arenas with the usual options count."
          : "Public matches with the usual options and no bots count."}
        {game.leaderboard === "rating" && " Meet three different opponents to be listed."}
      </p>
    );
  }
  const byScore = game.leaderboard === "score";
  const most = game.bestScore === "lowest" ? "Fewest" : "Most";
  return (
    <table class="rankings">
      <thead>
        <tr>
          <th>#</th>
          <th>Player</th>
          <th>{byScore ? `${most} ${game.scoreUnit ?? "points"}` : "Rating"}</th>
          <th>{game.arena ? "Lives" : "Matches"}</th>
        </tr>
      </thead>
      <tbody>
        {rankings.map(
          ({ player, name, rating, best, matches }, index) =>
            (index < top || player === identity.get()?.id) && (
              <tr key={player} aria-current={player === identity.get()?.id}>
                <td>{index + 1}</td>
                <th scope="row">
                  <a href={`p/${player}`}>
                    <bdi>{name}</bdi>
                  </a>
                </th>
                <td>
                  <b>{byScore ? best : Math.round(rating)}</b>
                </td>
                <td>{matches}</td>
              </tr>
            ),
        )}
      </tbody>
    </table>
  );
}
