import type { Me } from "../../schema/api.ts";
import type { Store } from "../../store/store.ts";

/** The newest so many are looked through for the most urgent. */
const MAX_READ = 1000;
const MAX_SHOWN = 100;

type Unfinished = Me["unfinished"][number];

/** First those in which it is the player's turn, by the time that is left; then the newest. */
export async function unfinishedOf(store: Store, player: string): Promise<Unfinished[]> {
  const [matches, turns] = await Promise.all([
    store.unfinishedOf(player, MAX_READ),
    store.turnsOf(player),
  ]);
  const unfinished = matches.map((match): Unfinished => {
    const { awaited = [], msLeft } = turns.get(match.id) ?? {};
    const seat = match.seats.findIndex((each) => each.player === player);
    const yourTurn = seat >= 0 && (awaited === "anyone" || awaited.includes(seat));
    return { ...match, yourTurn, msLeft };
  });
  const urgency = ({ yourTurn, msLeft }: Unfinished): number =>
    yourTurn ? (msLeft ?? Number.MAX_SAFE_INTEGER) : Number.MAX_VALUE;
  return unfinished.sort((a, b) => urgency(a) - urgency(b)).slice(0, MAX_SHOWN);
}
