import type { VNode } from "preact";
import type { GameInfo } from "../../../schema/api.ts";
import { DeadEnd, HomeLink, useTitle } from "../shell/status.tsx";

/** Stands at the address of a match that ended before it started. */
export function ClosedTable({ game }: { game: GameInfo | undefined }): VNode {
  useTitle("Table closed", game?.title);
  return (
    <DeadEnd
      title="This table has closed"
      text="The match never started. Ask for a new invitation, or begin a match of your own."
    >
      {game && (
        <a class="button primary" href={`g/${game.name}`}>
          Play {game.title}
        </a>
      )}
      <HomeLink />
    </DeadEnd>
  );
}
