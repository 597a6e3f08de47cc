import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { GameInfo, MatchSummary, Me } from "../../../schema/api.ts";
import { api } from "../data/api.ts";
import { useCell, useChanges } from "../data/cell.ts";
import { useLoad } from "../data/loading.ts";
import { identity, readersToken } from "../identity/identity.ts";
import { isNews, markSeen, seenResults } from "../match/seen-results.ts";
import { fetchProfile, Played } from "./played.tsx";
import { Unfinished } from "./unfinished.tsx";

const EVERY_MS = 15_000;
const MAX_RESULTS = 6;

interface Own {
  me: Me;
  history: MatchSummary[];
}

/** Undefined until the first answer, so that nothing below it moves under the pointer. */
export function useOwnMatches(): { own?: Own } | undefined {
  // Under an application's login every player's token is empty, and only the id changes.
  const { id: player, token } = useCell(identity) ?? {};
  const last = useRef<Own>(undefined);
  async function load(): Promise<Own | undefined> {
    if (token === undefined) return undefined;
    const me = await api<Me>("me", { token: await readersToken() });
    const goesOn = ({ id }: MatchSummary): boolean => me.unfinished.some((each) => each.id === id);
    // The history changes only when a match leaves the unfinished ones.
    const known = last.current?.me.id === me.id && last.current.me.unfinished.every(goesOn);
    const history = known ? last.current!.history : (await fetchProfile(me.id)).history;
    return (last.current = { me, history });
  }
  const loaded = useLoad(load, [player, token], EVERY_MS);
  // Only once: a button that is starting a newcomer's first match changes the token, and must stay.
  const settled = useRef(false);
  settled.current ||= Object.keys(loaded).length > 0;
  return settled.current ? { own: loaded.value } : undefined;
}

/** What a player who comes back wants first: where to go on, and what has ended meanwhile. */
export function OwnMatches({
  own: { me, history },
  games,
}: {
  own: Own;
  games: GameInfo[];
}): VNode {
  useChanges(seenResults);
  const news = history.filter(isNews);
  return (
    <>
      {me.unfinished.length > 0 && <Unfinished me={me} games={games} />}
      {news.length > 0 && (
        <section class="stack">
          <div class="row">
            <h2>Ended while you were away</h2>
            <button class="text-button" onClick={() => markSeen(...news.map(({ id }) => id))}>
              Clear
            </button>
          </div>
          <ul class="match-list wide">
            {news.slice(0, MAX_RESULTS).map((match) => (
              <Played key={match.id} match={match} player={me.id} games={games} />
            ))}
          </ul>
        </section>
      )}
    </>
  );
}
