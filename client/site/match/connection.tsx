import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { REFUSED } from "../../../schema/protocol.ts";
import type { LiveMatch } from "../../net/live-match.ts";
import { IconButton } from "../parts/icon.tsx";
import { useLoad } from "../data/loading.ts";
import { revisit } from "../shell/router.ts";
import { DeadEnd, HomeLink } from "../shell/status.tsx";

const PING_EVERY_MS = 4000;
/** A round trip within each of these lights one more bar. */
const BARS_MS = [Infinity, 300, 120];

export function ConnectionMeter({ match }: { match: LiveMatch }): VNode {
  const online = match.link === "online";
  const { value: ms } = useLoad(
    async () => {
      if (!online) return undefined;
      // A ping also counts the time in which the page was busy, as it is while a game loads.
      const trips = [await match.ping(), await match.ping()].flatMap((trip) => trip ?? []);
      return trips.length > 0 ? Math.min(...trips) : undefined;
    },
    [online],
    PING_EVERY_MS,
  );
  const offline = match.link === "reconnecting" ? "Reconnecting" : "Offline";
  return (
    <span class="meter" data-link={match.link} title="Your connection">
      <span aria-hidden="true">
        {BARS_MS.map((most) => (
          <i class={online && (ms ?? 0) <= most ? "lit" : undefined} />
        ))}
      </span>
      {online ? (ms === undefined ? "Online" : `${Math.round(ms)} ms`) : offline}
    </span>
  );
}

interface Ending {
  text: string;
  retry?: string;
}

const ENDINGS: Partial<Record<LiveMatch["link"], Ending>> = {
  replaced: { text: "Another window has taken your place in this match.", retry: "Take it back" },
  signedOut: { text: "You were signed out of this device.", retry: "Open the match again" },
  outdated: { text: "The site has been updated. Reload this page to play on." },
  removed: { text: "You were removed from this match." },
  unseated: {
    text: "This page stayed hidden while others waited, so your seat was given up.",
    retry: "Join again",
  },
  flooding: { text: "This page sent too much, so the server hung up.", retry: "Join again" },
  closed: { text: "The connection to this match has ended.", retry: "Join again" },
};

function endingOf({ link, linkRefusal, seat, phase, caughtUp }: LiveMatch): Ending | undefined {
  if (link === "finished" && phase === "playing" && caughtUp) {
    return { text: "The server no longer has this match." };
  }
  if (link === "replaced" && seat === undefined) {
    return {
      text: "Someone else is watching in your place: this game limits its spectators.",
      retry: "Watch again",
    };
  }
  if (link !== "removed" || linkRefusal === undefined) return ENDINGS[link];
  const retry = linkRefusal.code === REFUSED.noSeat ? "Watch" : undefined;
  return { text: linkRefusal.message, retry };
}

function WayOn({ ending: { retry } }: { ending: Ending }): VNode {
  if (!retry) return <HomeLink />;
  return (
    <button class="button" onClick={revisit}>
      {retry}
    </button>
  );
}

/** Stands in for a lobby that this page is no longer part of. */
export function LeftLobby({ match }: { match: LiveMatch }): VNode {
  const ending = endingOf(match) ?? { text: "The table has closed." };
  return (
    <DeadEnd title="No longer at this table" text={ending.text}>
      <WayOn ending={ending} />
    </DeadEnd>
  );
}

/** What the player must know about the link, the server and the fairness of this match. */
export function Warnings({ match }: { match: LiveMatch }): VNode {
  const ending = endingOf(match);
  const [readNotice, setRead] = useState("");
  return (
    <div class="warnings" role="status" aria-atomic="false">
      {match.link === "reconnecting" && match.phase !== "over" && (
        <p class="banner">The connection is lost. Reconnecting…</p>
      )}
      {ending && (
        <p class="banner">
          {ending.text}
          <WayOn ending={ending} />
        </p>
      )}
      {match.stalled && (
        <p class="banner">The server cannot save moves just now. Play resumes by itself.</p>
      )}
      {match.notice && match.notice !== readNotice && (
        <p class="banner notice">
          <span>{match.notice}</span>
          <IconButton icon="close" label="Hide the notice" onClick={() => setRead(match.notice)} />
        </p>
      )}
    </div>
  );
}
