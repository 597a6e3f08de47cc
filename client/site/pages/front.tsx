import type { VNode } from "preact";
import type { GameInfo } from "../../../schema/api.ts";
import { seatColor } from "../../view/look.ts";
import { listGames, siteInfo } from "../data/api.ts";
import { Picture } from "../parts/game-parts.tsx";
import { Doorway, Icon } from "../parts/icon.tsx";
import { useLoad } from "../data/loading.ts";
import { playsAtOnce, useStarter } from "../lobby/starter.ts";
import { brand } from "../shell/brand.ts";
import { Pending, useTitle } from "../shell/status.tsx";
import { seatRangeText } from "../text/wording.ts";
import { OwnMatches, useOwnMatches } from "./own-matches.tsx";
import { PublicMatches } from "./public-matches.tsx";

function Card({ game }: { game: GameInfo }): VNode {
  const { start, busy, refusal } = useStarter(game);
  const { name, title } = game;
  return (
    <li class="card" data-game={name}>
      <a class="cover" href={`g/${name}`}>
        <Picture game={game} />
        <h2>{title}</h2>
        <small>{seatRangeText(game.players)}</small>
      </a>
      <p>{game.description}</p>
      {refusal && (
        <p class="refusal" role="alert">
          {refusal}
        </p>
      )}
      <div class="choices" role="group" aria-label={title}>
        {playsAtOnce(game) && (
          <a class={game.solo ? "button primary half" : "button primary"} href={`play/${name}`}>
            <Icon name="play" />
            {game.arena ? "Play" : "Play now"}
          </a>
        )}
        {game.solo && (
          <a class="button" href={`play/${name}?alone`}>
            <Icon name="person" />
            Play alone
          </a>
        )}
        {game.seats.max > 1 && (
          <>
            <button
              class="button"
              aria-busy={busy === "invite"}
              onClick={() => start({ how: "invite" })}
            >
              <Icon name="friends" />
              Invite friends
            </button>
            {!game.arena && (
              <button
                class="button"
                aria-busy={busy === "quick"}
                onClick={() => start({ how: "quick" })}
              >
                <Icon name="bolt" />
                Quick match
              </button>
            )}
          </>
        )}
      </div>
    </li>
  );
}

export function FrontPage(): VNode {
  useTitle();
  const { value, error } = useLoad(() => Promise.all([listGames(), siteInfo()]), []);
  const mine = useOwnMatches();
  if (!value || !mine) return <Pending error={error} />;
  const [games, { ownLogin }] = value;
  return (
    <div class="page">
      <div class="hero">
        <div>
          <h1>
            {brand.isNamed ? (
              brand.name
            ) : (
              <>
                <span>Pick a room.</span> <span>Pull up a chair.</span>
              </>
            )}
          </h1>
          <p>
            Play friends, strangers or bots. {ownLogin ? "Every" : "No sign-up, and every"} match
            can be watched again.
          </p>
        </div>
        <div class="doors">
          {(brand.logo ? [0] : [1, 3, 0, 2]).map((seat) => (
            <span style={{ "--lamp": seatColor(seat) }}>
              <Doorway />
            </span>
          ))}
        </div>
      </div>
      {mine.own && <OwnMatches own={mine.own} games={games} />}
      <ul class="cards" aria-label="Games">
        {games.map((game) => (
          <Card key={game.name} game={game} />
        ))}
        <li class="noticeboard">
          <PublicMatches games={games} />
        </li>
      </ul>
    </div>
  );
}
