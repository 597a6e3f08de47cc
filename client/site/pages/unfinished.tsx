import type { VNode } from "preact";
import type { GameInfo, Me } from "../../../schema/api.ts";
import { MatchRow } from "../parts/match-list.tsx";
import { agoText, counted, leftText, namesOf } from "../text/wording.ts";

const HOUR_MS = 3_600_000;

/** Short enough for a phone's row, and rounded down. */
function briefly(ms: number): string {
  const hours = Math.floor(ms / HOUR_MS);
  if (hours >= 72) return counted(Math.floor(hours / 24), "day");
  return hours > 0 ? `${hours} h` : leftText(ms);
}

function Status({ phase, yourTurn, msLeft, createdAt }: Me["unfinished"][number]): VNode {
  const left = msLeft === undefined ? "" : `, ${briefly(msLeft)} left`;
  if (yourTurn) {
    const hurry = (msLeft ?? Infinity) < HOUR_MS;
    return <strong class={hurry ? "call hurry" : "call"}>Your turn{left}</strong>;
  }
  if (phase === "lobby") return <small>Not started</small>;
  return (
    <small class="call waiting">{left ? `Waiting${left}` : `Begun ${agoText(createdAt)}`}</small>
  );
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
          const { id, seats, yourTurn } = match;
          const game = games.find(({ name }) => name === match.game);
          const others = seats.filter(({ player }) => player !== me.id);
          return (
            <MatchRow
              key={id}
              href={others.length < seats.length ? `m/${id}` : `m/${id}?watch`}
              game={game}
              title={game?.title ?? match.game}
              notes={[others.length > 0 && `With ${namesOf(others)}`]}
              call={<Status {...match} />}
            >
              <span class={yourTurn || due === 0 ? "button primary" : "button"}>Resume</span>
            </MatchRow>
          );
        })}
      </ul>
    </section>
  );
}
