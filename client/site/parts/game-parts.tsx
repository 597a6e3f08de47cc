import type { VNode } from "preact";
import type { GameInfo } from "../../../schema/api.ts";
import { seatRangeText } from "../text/wording.ts";
import { Doorway } from "./icon.tsx";

/** As an image, a game's SVG can neither run scripts nor restyle the page. */
export function Picture({ game }: { game: GameInfo | undefined }): VNode {
  if (!game?.picture) {
    return (
      <span class="picture">
        <Doorway />
      </span>
    );
  }
  const source = `data:image/svg+xml,${encodeURIComponent(game.picture)}`;
  return <img class="picture" src={source} alt="" width={160} height={100} />;
}

export function Intro({ game }: { game: GameInfo }): VNode {
  return (
    <div class="intro">
      <Picture game={game} />
      <div class="stack">
        <h1>{game.title}</h1>
        <p>{game.description}</p>
        <ul class="tags">
          <li>{seatRangeText(game.players)}</li>
          {game.realTime && <li>Real time</li>}
          {game.arena && <li>Join any time</li>}
          {game.bots !== undefined && <li>Bots</li>}
        </ul>
      </div>
    </div>
  );
}

export function Help({ game }: { game: GameInfo }): VNode {
  if (game.help.length === 0) return <p class="hint">This game comes without instructions.</p>;
  return (
    <ul class="help">
      {game.help.map((line) => (
        <li>{line}</li>
      ))}
    </ul>
  );
}
