import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { Traits } from "../../../rules/traits.ts";
import { sameData } from "../../../rules/data.ts";
import type { LiveMatch } from "../../net/live-match.ts";
import type { ShownMatch } from "../../view/match.ts";
import { playAlert } from "../../view/sound.ts";
import { Icon } from "../parts/icon.tsx";
import { RequestButton } from "../parts/request-button.tsx";
import { announce, toast } from "../shell/messages.tsx";
import { namesOf } from "../text/wording.ts";
import { useTransition } from "./alerts.ts";

/** Whether this player is in a match in which moves can be taken back. */
export function offersUndo({ undo }: Traits, { phase, rated, seat, seats }: LiveMatch): boolean {
  const plays = phase === "playing" && seat !== undefined && !seats[seat].out;
  return plays && undo?.[rated ? "rated" : "unrated"] === true;
}

export function UndoButton({ match }: { match: ShownMatch }): VNode {
  const how = match.takeback?.undo;
  return (
    <RequestButton
      class="undo"
      disabled={!how}
      title={how === "consent" ? "Ask to take back your last move" : "Take back your last move"}
      send={() => match.undo!()}
    >
      <Icon name="undo" />
      <span>Undo</span>
    </RequestButton>
  );
}

/** A seat's asking to take a move back, with the answers. It also tells the asker of a no. */
export function UndoRequest({ match }: { match: LiveMatch }): VNode | null {
  const { askedBy, mustAnswer } = match.takeback;
  const isMine = askedBy !== undefined && askedBy === match.seat;
  const asks = askedBy !== undefined && `${namesOf([match.seats[askedBy]])} asks to undo a move.`;
  useTransition(mustAnswer, () => {
    if (!mustAnswer || !asks) return;
    announce(asks);
    playAlert({ pitch: 659, ms: 140 });
  });
  const askedAt = useRef(match.view);
  useTransition(isMine, () => {
    if (isMine) askedAt.current = match.view;
    else if (match.link === "online" && sameData(askedAt.current, match.view)) {
      toast("No undo: play goes on.");
    }
  });
  if (!asks) return null;
  return (
    <div class="banner" role="group" aria-label="Undo request">
      <bdi>{isMine ? "You asked to undo your move. Waiting for an answer." : asks}</bdi>
      {mustAnswer && (
        <div class="row">
          <RequestButton send={() => match.undo(true)}>Allow</RequestButton>
          <RequestButton send={() => match.undo(false)}>Decline</RequestButton>
        </div>
      )}
    </div>
  );
}
