import type { VNode } from "preact";
import type { GameInfo, Me } from "../../../schema/api.ts";
import { MatchRow } from "../parts/match-list.tsx";
import { agoText, counted, leftText, namesOf } from "../text/wording.ts";

const HURRY_MS = 3_600_000;

function standingOf({ phase, yourTurn, msLeft, createdAt }: Me["unfinished"][number]): string {
  if (phase === "lobby") return "Not started";
  if (yourTurn) return "";
  return msLeft === undefined ? agoText(createdAt) : `Waiting, ${leftText(msLeft)} left`;
}

/** The server puts the most urgent first. */
export function Unfinished({ me, games }: { me: Me; games: GameInfo[] }): VNode {
  const due = me.unfinished.filter(({ yourTurn }) => yourTurn).length;
  return (
    <section class="stack">
      <h2>Your matches</h2>
      {due > 1 && <p class="hint">It is your turn in {counted(due, "match", "matches")}.</p>}
      <ul class="match-list wide">
        {me.unfinished.map((match) => {
          const { id, seats, yourTurn, msLeft } = match;
          const game = games.find(({ name }) => name === match.game);
          const others = seats.filter(({ player }) => player !== me.id);
          return (
            <MatchRow
              key={id}
              href={others.length < seats.length ? `m/${id}` : `m/${id}?watch`}
              game={game}
              title={game?.title ?? match.game}
              notes={[others.length > 0 && `With ${namesOf(others)}`, standingOf(match)]}
              call={
                yourTurn && (
                  <strong class={(msLeft ?? Infinity) < HURRY_MS ? "call hurry" : "call"}>
                    Your turn{msLeft !== undefined && `, ${leftText(msLeft)} left`}
                  </strong>
                )
              }
            >
              <span class={yourTurn || due === 0 ? "button primary" : "button"}>Resume</span>
            </MatchRow>
          );
        })}
      </ul>
    </section>
  );
}
