import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../../rules/text/refusal.ts";
import type { GameInfo, Ranking } from "../../../schema/api.ts";
import type { PageProps } from "../shell/router.ts";
import { api, gameInfo } from "../data/api.ts";
import { Help, Intro } from "../parts/game-parts.tsx";
import { identity } from "../identity/identity.ts";
import { useLoad } from "../data/loading.ts";
import { Pending, useTitle } from "../shell/status.tsx";
import { capitalized } from "../text/wording.ts";
import { NewMatch } from "./new-match.tsx";
import { PublicMatches } from "./public-matches.tsx";

function Rankings({ game, kind }: { game: GameInfo; kind: string }): VNode {
  const { value: rankings, error } = useLoad(
    () => api<Ranking[]>(`leaderboards/${game.name}?kind=${encodeURIComponent(kind)}`),
    [kind],
  );
  if (!rankings) return <p class="empty">{error ? messageOf(error) : "Looking…"}</p>;
  if (rankings.length === 0) {
    return (
      <p class="empty">
        Nobody is ranked yet. Public matches with the usual options and no bots count.
        {game.leaderboard === "rating" && " Meet three different opponents to be listed."}
      </p>
    );
  }
  const byScore = game.leaderboard === "score";
  const most = game.bestScore === "lowest" ? "Fewest" : "Most";
  return (
    <table class="standings">
      <thead>
        <tr>
          <th>#</th>
          <th>Player</th>
          <th>{byScore ? `${most} ${game.scoreUnit ?? "points"}` : "Rating"}</th>
          <th>Matches</th>
        </tr>
      </thead>
      <tbody>
        {rankings.map(({ player, name, rating, best, matches }, index) => (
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
        ))}
      </tbody>
    </table>
  );
}

function Leaderboard({ game }: { game: GameInfo }): VNode {
  const [kind, setKind] = useState(game.kinds[0]);
  return (
    <section class="stack">
      <div class="board-heading">
        <h2>Leaderboard</h2>
        {game.kinds.length > 1 && (
          <select
            aria-label="Kind of rating"
            value={kind}
            onChange={(event) => setKind(event.currentTarget.value)}
          >
            {game.kinds.map((each) => (
              <option value={each}>{capitalized(each)}</option>
            ))}
          </select>
        )}
      </div>
      <Rankings game={game} kind={kind} />
    </section>
  );
}

/** `children` stand between the game's picture and its form. */
export function Game({ game, children }: { game: GameInfo; children?: ComponentChildren }): VNode {
  useTitle(game.title);
  return (
    <div class="page game-page">
      <Intro game={game} />
      {children}
      <div class="columns">
        <NewMatch game={game} />
        <div class="sections">
          <section class="stack">
            <h2>How to play</h2>
            <Help game={game} />
          </section>
          <PublicMatches games={[game]} />
          <Leaderboard game={game} />
        </div>
      </div>
    </div>
  );
}

export default function GamePage({ id }: PageProps): VNode {
  const { value: game, error } = useLoad(() => gameInfo(id), []);
  return game ? <Game game={game} /> : <Pending error={error} />;
}
