import type { VNode } from "preact";
import type { LiveMatch } from "../../net/live-match.ts";
import type { Page } from "../../view/match.ts";
import { LinkField, OnlyThisComputer, QrCode } from "../parts/share.tsx";

/** The links to a match: one that gives a seat, and one for watching. */
export function Invitation({ match, page }: { match: LiveMatch; page: Page }): VNode {
  const { url, reachable } = page.invitation;
  const hasRoom = match.phase === "lobby" && match.seats.length < match.maxSeats;
  return (
    <>
      {reachable && <QrCode url={url} />}
      <div class="field">
        <span>{hasRoom ? "To take a seat" : "To take a seat, if one is free"}</span>
        <LinkField url={url} label="Invitation link" />
      </div>
      {match.watchable && (
        <div class="field">
          <span>To watch</span>
          <LinkField url={`${url}?watch`} label="Link for watching" />
        </div>
      )}
      {!reachable && <OnlyThisComputer />}
    </>
  );
}
