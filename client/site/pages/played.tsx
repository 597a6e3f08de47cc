import type { VNode } from "preact";
import type { GameInfo, MatchSummary, Profile } from "../../../schema/api.ts";
import { api } from "../data/api.ts";
import { readersToken } from "../identity/identity.ts";
import { MatchRow, RatingChange } from "../parts/match-list.tsx";
import { agoText, capitalized, namesOf, placeText, resultText } from "../text/wording.ts";

/** The player's own token adds their private matches. A stale one adds nothing. */
export async function fetchProfile(id: string, before?: number): Promise<Profile> {
  const path = `players/${id}${before === undefined ? "" : `?before=${before}`}`;
  return api<Profile>(path, { token: await readersToken() });
}

/** A finished match in a list, as it went for one player. */
export function Played({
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
