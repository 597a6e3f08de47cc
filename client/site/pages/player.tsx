import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { shortName } from "../../../rules/text/short-name.ts";
import { messageOf } from "../../../rules/text/refusal.ts";
import type { GameInfo, Profile, Ranking } from "../../../schema/api.ts";
import type { PageProps } from "../shell/router.ts";
import { listGames } from "../data/api.ts";
import { useCell } from "../data/cell.ts";
import { Doorway, Icon } from "../parts/icon.tsx";
import { identity } from "../identity/identity.ts";
import { useLoad } from "../data/loading.ts";
import { MatchRow } from "../parts/match-list.tsx";
import { toast } from "../shell/messages.tsx";
import { RenameDialog } from "../identity/rename.tsx";
import { Pending, useTitle } from "../shell/status.tsx";
import { capitalized, counted } from "../text/wording.ts";
import { GiveIdentity, TakeIdentity } from "../identity/identity-link.tsx";
import { fetchProfile, Played } from "./played.tsx";

function Rating({ ranking, game }: { ranking: Ranking; game: GameInfo }): VNode {
  const { rating, best, matches, wins, kind = game.kinds[0] } = ranking;
  const byScore = game.leaderboard === "score";
  const most = game.bestScore === "lowest" ? "fewest" : "most";
  return (
    <MatchRow
      href={`g/${game.name}`}
      game={game}
      title={game.title}
      notes={[
        (game.kinds.length > 1 || ranking.kind !== undefined) && capitalized(kind),
        game.arena ? counted(matches, "life", "lives") : counted(matches, "match", "matches"),
        byScore ? `${most} ${game.scoreUnit ?? "points"}` : counted(wins, "win"),
      ]}
    >
      <b class="figure">{byScore ? (best ?? "–") : Math.round(rating)}</b>
    </MatchRow>
  );
}

function History({ profile, games }: { profile: Profile; games: GameInfo[] }): VNode {
  const [pages, setPages] = useState([profile]);
  const [busy, setBusy] = useState(false);
  const matches = pages.flatMap(({ history }) => history);
  if (matches.length === 0) return <p class="empty">No finished match yet.</p>;
  function loadOlder(): void {
    if (busy) return;
    setBusy(true);
    fetchProfile(profile.id, matches.at(-1)!.endedAt)
      .then((page) => setPages([...pages, page]))
      .catch((error: unknown) => toast(messageOf(error)))
      .finally(() => setBusy(false));
  }
  return (
    <>
      <ul class="match-list">
        {matches.map((match) => (
          <Played key={match.id} match={match} player={profile.id} games={games} />
        ))}
      </ul>
      {pages.at(-1)!.older && (
        <button class="button" aria-busy={busy} onClick={loadOlder}>
          Older matches
        </button>
      )}
    </>
  );
}

function Player({ profile, games }: { profile: Profile; games: GameInfo[] }): VNode {
  const guest = useCell(identity);
  const own = guest?.id === profile.id ? guest : undefined;
  const [dialog, setDialog] = useState<"rename" | "link">();
  const close = (): void => setDialog(undefined);
  const name = own?.name ?? profile.name;
  useTitle(shortName(name, Infinity));
  const ratings = profile.standings.flatMap((ranking) => {
    const game = games.find((each) => each.name === ranking.game);
    return game ? [<Rating ranking={ranking} game={game} />] : [];
  });
  return (
    <div class="page">
      <div class="profile">
        <Doorway />
        <h1>
          <bdi>{name}</bdi>
        </h1>
        {own?.token && (
          <div class="row spread">
            <button class="button" onClick={() => setDialog("rename")}>
              <Icon name="pencil" />
              Rename
            </button>
            <button class="button" onClick={() => setDialog("link")}>
              <Icon name="screen" />
              Play on another device
            </button>
          </div>
        )}
      </div>
      <div class="columns">
        <section class="stack">
          <h2>Matches</h2>
          <History profile={profile} games={games} />
        </section>
        <section class="stack">
          <h2>Ratings</h2>
          {ratings.length > 0 ? (
            <ul class="match-list">{ratings}</ul>
          ) : (
            <p class="empty">
              No rating yet. Public matches with the usual options and no bots count.
            </p>
          )}
        </section>
      </div>
      {dialog === "rename" && <RenameDialog onClose={close} />}
      {dialog === "link" && own && <GiveIdentity guest={own} onClose={close} />}
    </div>
  );
}

export default function PlayerPage({ id }: PageProps): VNode {
  const own = useCell(identity)?.id === id;
  const { value, error } = useLoad(() => Promise.all([fetchProfile(id), listGames()]), [own]);
  return (
    <>
      {value ? <Player profile={value[0]} games={value[1]} /> : <Pending error={error} />}
      <TakeIdentity />
    </>
  );
}
