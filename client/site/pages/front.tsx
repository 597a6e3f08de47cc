import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { GameInfo, Me } from "../../../schema/api.ts";
import { seatColor } from "../../view/look.ts";
import { api, listGames } from "../data/api.ts";
import { useCell } from "../data/cell.ts";
import { Picture } from "../parts/game-parts.tsx";
import { Doorway, Icon } from "../parts/icon.tsx";
import { identity, readersToken } from "../identity/identity.ts";
import { useLoad } from "../data/loading.ts";
import { playsAtOnce, useStarter } from "../lobby/starter.ts";
import { Pending, useTitle } from "../shell/status.tsx";
import { seatRangeText } from "../text/wording.ts";
import { PublicMatches } from "./public-matches.tsx";
import { Unfinished } from "./unfinished.tsx";

const UNFINISHED_EVERY_MS = 15_000;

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
            Play now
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
            <button
              class="button"
              aria-busy={busy === "quick"}
              onClick={() => start({ how: "quick" })}
            >
              <Icon name="bolt" />
              Quick match
            </button>
          </>
        )}
      </div>
    </li>
  );
}

export function FrontPage(): VNode {
  useTitle();
  const token = useCell(identity)?.token;
  const { value: games, error } = useLoad(listGames, []);
  const mine = useLoad(
    async () => (token === undefined ? undefined : api<Me>("me", { token: await readersToken() })),
    [token],
    UNFINISHED_EVERY_MS,
  );
  // The cards wait for what goes above them, or they would move under the pointer. They wait only
  // once: a card that is starting a newcomer's first match changes the token, and must stay.
  const settled = useRef(false);
  settled.current ||= Object.keys(mine).length > 0;
  if (!games || !settled.current) return <Pending error={error} />;
  const me = mine.value;
  return (
    <div class="page">
      <div class="hero">
        <div>
          <h1>
            <span>Pick a room.</span> <span>Pull up a chair.</span>
          </h1>
          <p>Play friends, strangers or bots. No sign-up, and every match can be watched again.</p>
        </div>
        <div class="doors">
          {[1, 3, 0, 2].map((seat) => (
            <span style={{ "--lamp": seatColor(seat) }}>
              <Doorway />
            </span>
          ))}
        </div>
      </div>
      {me && me.unfinished.length > 0 && <Unfinished me={me} games={games} />}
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
