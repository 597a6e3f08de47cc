import type { VNode } from "preact";
import type { LiveMatch } from "../../net/live-match.ts";
import type { Page } from "../../view/match.ts";
import { LinkField, OnlyThisComputer, QrCode } from "../parts/share.tsx";

/** The links to a match: one that gives a seat, and one for watching. */
export function Invitation({ match, page }: { match: LiveMatch; page: Page }): VNode {
  const { url, reachable } = page.invitation;
  return (
    <>
      {reachable && <QrCode url={url} />}
      <LinkField url={url} label="Invitation link" />
      <p class="hint">
        {match.phase === "lobby"
          ? "Whoever opens this link gets a seat."
          : "Whoever opens this link gets a seat if there is one, and otherwise watches."}
      </p>
      {match.watchable && (
        <>
          <LinkField url={`${url}?watch`} label="Link for watching" />
          <p class="hint">This one is for watching, and takes no seat.</p>
        </>
      )}
      {!reachable && <OnlyThisComputer />}
    </>
  );
}
