import type { VNode } from "preact";
import type { Seat } from "../../../rules/contract.ts";
import type { Traits } from "../../../rules/traits.ts";
import type { DrawMove, DrawOffers } from "../../../rules/waits/draw-offers.ts";
import type { LiveMatch } from "../../net/live-match.ts";
import { playAlert } from "../../view/sound.ts";
import { Icon } from "../parts/icon.tsx";
import { RequestButton } from "../parts/request-button.tsx";
import { announce, toast } from "../shell/messages.tsx";
import { namesOf } from "../text/wording.ts";
import { useTransition } from "./alerts.ts";

interface DrawProps {
  match: LiveMatch;
  traits: Traits;
}

/** Undefined unless this player can have a say in a draw. */
function drawOf({ match, traits }: DrawProps): { agreed: boolean; offers?: Seat[] } | undefined {
  const { phase, seat, seats, view } = match;
  if (!traits.drawOffers || phase !== "playing" || seats.length < 2) return undefined;
  if (seat === undefined || seats[seat].out) return undefined;
  const offers = (view!.shared as DrawOffers).drawOffers;
  return { agreed: offers?.includes(seat) ?? false, offers };
}

function sending(match: LiveMatch, draw: DrawMove["draw"]): () => Promise<string | undefined> {
  return () => match.move({ draw });
}

export function OfferDraw(props: DrawProps): VNode | null {
  const draw = drawOf(props);
  if (!draw) return null;
  return (
    <RequestButton disabled={draw.offers !== undefined} send={sending(props.match, "offer")}>
      <Icon name="equal" />
      {draw.agreed ? "Draw offered" : "Offer a draw"}
    </RequestButton>
  );
}

/** Another seat's offer, with the answers. It also tells of the fate of this seat's own. */
export function DrawOffer(props: DrawProps): VNode | null {
  const { match } = props;
  const draw = drawOf(props);
  const offering = draw?.agreed ? [] : (draw?.offers ?? []);
  const text = offering.length > 0 && `${namesOf([match.seats[offering[0]]])} offers a draw`;
  useTransition(text, () => {
    if (!text) return;
    announce(`${text}.`);
    playAlert({ pitch: 659, ms: 140 });
  });
  useTransition(draw?.agreed, () => draw?.agreed === false && toast("No draw: play goes on."));
  if (!text) return null;
  return (
    <div class="row draw-offer" role="group" aria-label="Draw offer">
      <bdi>{text}</bdi>
      <RequestButton send={sending(match, "accept")}>Accept</RequestButton>
      <RequestButton send={sending(match, "decline")}>Decline</RequestButton>
    </div>
  );
}
