import type { VNode } from "preact";
import type { LiveMatch } from "../../net/live-match.ts";
import { useChanges } from "../data/cell.ts";
import { Icon } from "../parts/icon.tsx";
import { RequestButton } from "../parts/request-button.tsx";
import { navigate } from "../shell/router.ts";
import { namesOf } from "../text/wording.ts";
import { useTransition } from "./alerts.ts";

/** The address of a match, for the role that this page has in the present one. */
export function pathAs({ seat }: LiveMatch, id: string, ...flags: string[]): string {
  const query = [...flags, ...(seat === undefined ? ["watch"] : [])].join("&");
  return query ? `m/${id}?${query}` : `m/${id}`;
}

/** Goes to the next match as soon as there is one. */
export function useFollowRematch(match: LiveMatch): void {
  const { rematchId: id, link } = match;
  // One that was agreed on while this page was away is the others' alone.
  useTransition(id, () => id && link !== "finished" && navigate(pathAs(match, id)));
}

export function Rematch({ match }: { match: LiveMatch }): VNode | null {
  const { seat, seats, rematchId } = match;
  if (rematchId) {
    return (
      <a class="button primary" href={pathAs(match, rematchId)}>
        Go to the rematch
      </a>
    );
  }
  if (match.link !== "online" || (seat === undefined && !match.hosting)) return null;
  const others = seats.filter((each, index) => index !== seat && each.out !== "removed");
  const here = others.filter(({ connected }) => connected);
  const company = here.filter(({ bot }) => !bot);
  if (seat !== undefined && company.length === 0 && here.length + 1 < match.minSeats) {
    const gone = others.filter(({ connected }) => !connected);
    if (gone.length === 0) return null;
    return (
      <span class="hint">{`${namesOf(gone)} ${gone.length === 1 ? "has" : "have"} left.`}</span>
    );
  }
  const asked = seat !== undefined && seats[seat].wantsRematch;
  const offered = company.some(({ wantsRematch }) => wantsRematch);
  return (
    <RequestButton class="primary" disabled={asked} send={() => match.rematch()}>
      <Icon name="again" />
      {asked ? "Rematch offered" : offered ? "Accept the rematch" : "Rematch"}
    </RequestButton>
  );
}

/** Keeps a player who watches the replay among those who may play again. */
export function StillAtTheTable({ match }: { match: LiveMatch }): VNode {
  useChanges(match);
  useFollowRematch(match);
  return <Rematch match={match} />;
}
