import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { shortName } from "../../../rules/text/short-name.ts";
import type { Seat } from "../../../rules/contract.ts";
import type { LiveMatch } from "../../net/live-match.ts";
import { Confirm } from "../parts/dialog.tsx";
import { IconButton } from "../parts/icon.tsx";
import { report } from "../shell/messages.tsx";

/** The host's button that frees a seat. Once play has started it asks first. */
export function RemoveSeat({ match, seat }: { match: LiveMatch; seat: Seat }): VNode | null {
  const [asking, setAsking] = useState(false);
  const { phase, hosting } = match;
  const { name, out } = match.seats[seat];
  const presides = !match.seats.some(({ player }) => player === match.player);
  const allowed = phase === "lobby" || (phase === "playing" && presides && out === "");
  if (!hosting || !allowed || seat === match.seat) return null;
  const close = (): void => setAsking(false);
  function remove(): void {
    close();
    report(match.removeSeat(seat));
  }
  return (
    <>
      <IconButton
        icon="close"
        label={`Remove ${name}`}
        onClick={({ detail }) => {
          // By the second tap of two, the next seat has moved up under the finger.
          if (detail > 1) return;
          if (phase === "lobby") remove();
          else setAsking(true);
        }}
      />
      {asking && (
        <Confirm
          title={`Remove ${shortName(name)}?`}
          no="Keep them"
          yes="Yes, remove"
          onYes={remove}
          onClose={close}
        >
          They cannot come back into this match.
        </Confirm>
      )}
    </>
  );
}
