import type { VNode } from "preact";
import type { GameInfo, ListedMatch } from "../../../schema/api.ts";
import { REFUSED } from "../../../schema/protocol.ts";
import { api, codeOf } from "../data/api.ts";
import { identity } from "../identity/identity.ts";
import { useLoad } from "../data/loading.ts";
import { MatchRow } from "../parts/match-list.tsx";
import { optionsInWords } from "../text/options.ts";
import { namesOf } from "../text/wording.ts";

const POLL_EVERY_MS = 4000;
const MAX_ROWS = 12;

function Row({
  match,
  game,
  joins,
  named,
}: {
  match: ListedMatch;
  game: GameInfo;
  joins: boolean;
  /** Whether to say which game it is. */
  named: boolean;
}): VNode {
  const seated = match.seats.some(({ player }) => player === identity.get()?.id);
  return (
    <MatchRow
      href={joins || seated ? `m/${match.id}` : `m/${match.id}?watch`}
      game={game}
      title={match.table || namesOf(match.seats) || "An empty table"}
      notes={[
        named && game.title,
        joins && match.phase === "playing" && "Under way",
        joins && `${match.seats.length} of ${match.maxSeats}`,
        match.rated && "Rated",
        ...optionsInWords(game, match.options),
      ]}
    >
      <span class="button">{seated ? "Return" : joins ? "Join" : "Watch"}</span>
    </MatchRow>
  );
}

/** The public matches of these games that can be joined or watched, kept up to date. */
export function PublicMatches({ games }: { games: GameInfo[] }): VNode {
  const path = games.length === 1 ? `matches?game=${games[0].name}` : "matches";
  const { value: listed, error } = useLoad(() => api<ListedMatch[]>(path), [path], POLL_EVERY_MS);

  if (codeOf(error) === REFUSED.badToken) {
    return (
      <section class="stack">
        <h2>Open tables</h2>
        <p class="empty">Sign in to see who is playing.</p>
      </section>
    );
  }

  function list(title: string, empty: string, joins: boolean): VNode {
    const rows = (listed ?? []).flatMap((match) => {
      const game = games.find(({ name }) => name === match.game);
      const fits = joins ? match.joinable : match.phase === "playing" && match.watchable;
      return game && fits
        ? [<Row key={match.id} match={match} game={game} joins={joins} named={games.length > 1} />]
        : [];
    });
    return (
      <section class="stack">
        <h2>
          {title} {rows.length > 0 && <span class="count">{rows.length}</span>}
        </h2>
        {rows.length > 0 && <ul class="match-list">{rows.slice(0, MAX_ROWS)}</ul>}
        {rows.length === 0 && <p class="empty">{listed ? empty : "Looking…"}</p>}
      </section>
    );
  }

  return (
    <div class="public-matches">
      {list(
        "Open tables",
        "Nobody is waiting. Ask for a quick match, and others will find you here.",
        true,
      )}
      {list("Live now", "No public match is being played.", false)}
      {error !== undefined && (
        <p class="refusal" role="status">
          The server does not answer, so these lists may be old.
        </p>
      )}
    </div>
  );
}
