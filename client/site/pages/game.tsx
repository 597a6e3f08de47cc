import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { GameInfo } from "../../../schema/api.ts";
import type { PageProps } from "../shell/router.ts";
import { gameInfo } from "../data/api.ts";
import { Help, Intro } from "../parts/game-parts.tsx";
import { Rankings } from "../parts/rankings.tsx";
import { useLoad } from "../data/loading.ts";
import { Pending, useTitle } from "../shell/status.tsx";
import { capitalized } from "../text/wording.ts";
import { NewMatch } from "./new-match.tsx";
import { PublicMatches } from "./public-matches.tsx";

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
