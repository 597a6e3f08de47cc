import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../../rules/text/refusal.ts";
import type { GameInfo, MatchSummary, Profile, Ranking } from "../../../schema/api.ts";
import type { PageProps } from "../shell/router.ts";
import { api, listGames } from "../data/api.ts";
import { useCell } from "../data/cell.ts";
import { Doorway, Icon } from "../parts/icon.tsx";
import { identity, readersToken } from "../identity/identity.ts";
import { useLoad } from "../data/loading.ts";
import { MatchRow, RatingChange } from "../parts/match-list.tsx";
import { toast } from "../shell/messages.tsx";
import { RenameDialog } from "../identity/rename.tsx";
import { Pending, useTitle } from "../shell/status.tsx";
import { agoText, capitalized, counted, namesOf, placeText, resultText } from "../text/wording.ts";
import { GiveIdentity, TakeIdentity } from "../identity/identity-link.tsx";

/** The player's own token adds their private matches. A stale one adds nothing. */
async function fetchProfile(id: string, before?: number): Promise<Profile> {
  const path = `players/${id}${before === undefined ? "" : `?before=${before}`}`;
  return api<Profile>(path, { token: await readersToken() });
}

function Rating({ ranking, game }: { ranking: Ranking; game: GameInfo }): VNode {
  const { rating, best, matches, wins } = ranking;
  const byScore = game.leaderboard === "score";
  const most = game.bestScore === "lowest" ? "fewest" : "most";
  return (
    <MatchRow
      href={`g/${game.name}`}
      game={game}
      title={game.title}
      notes={[
        counted(matches, "match", "matches"),
        byScore ? `${most} ${game.scoreUnit ?? "points"}` : counted(wins, "win"),
      ]}
    >
      <b class="figure">{byScore ? (best ?? "–") : Math.round(rating)}</b>
    </MatchRow>
  );
}

function Played({
  match,
  player,
  games,
}: {
  match: MatchSummary;
  player: string;
  games: GameInfo[];
}): VNode {
  const { seats, outcome = { winners: [], reason: "" } } = match;
  const game = games.find(({ name }) => name === match.game);
  const seat = seats.findIndex((each) => each.player === player);
  const others = seats.filter((each) => each.player !== player);
  const decided = outcome.winners.length > 0;
  const verdict = outcome.winners.includes(seat)
    ? "Won"
    : decided
      ? "Lost"
      : resultText(outcome, seats).headline;
  const score = outcome.scores?.[seat];
  return (
    <MatchRow
      href={`m/${match.id}?replay`}
      game={game}
      title={others.length > 0 ? `With ${namesOf(others)}` : "Alone"}
      notes={[
        game?.title ?? match.game,
        score !== undefined &&
          (game?.scoreUnit ? `${capitalized(game.scoreUnit)}: ${score}` : `Score: ${score}`),
        match.private && "Private",
        agoText(match.endedAt ?? match.createdAt),
      ]}
    >
      <RatingChange by={seats[seat]?.ratingChange} />
      <b class="result" data-verdict={verdict}>
        {(verdict !== "Won" && placeText(outcome, seats.length, seat)) || verdict}
      </b>
    </MatchRow>
  );
}

/** Fewer than this are all that there is, whatever the server's page size. */
const FEW_MATCHES = 10;

function History({ profile, games }: { profile: Profile; games: GameInfo[] }): VNode {
  const [pages, setPages] = useState([profile.history]);
  const [busy, setBusy] = useState(false);
  const matches = pages.flat();
  if (matches.length === 0) return <p class="empty">No finished match yet.</p>;
  function loadOlder(): void {
    if (busy) return;
    setBusy(true);
    fetchProfile(profile.id, matches.at(-1)!.endedAt)
      .then(({ history }) => setPages([...pages, history]))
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
      {pages.at(-1)!.length >= Math.max(FEW_MATCHES, pages[0].length) && (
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
  useTitle(name);
  const ratings = profile.standings.flatMap((ranking) => {
    const game = games.find((each) => each.name === ranking.game);
    return game ? [<Rating key={game.name} ranking={ranking} game={game} />] : [];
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
