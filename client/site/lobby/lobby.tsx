import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { GameInfo } from "../../../schema/api.ts";
import type { LiveMatch } from "../../net/live-match.ts";
import type { Page } from "../../view/match.ts";
import { Icon, IconButton } from "../parts/icon.tsx";
import { botLevel, LevelChoice, levelIn } from "../parts/level.tsx";
import { useAfter } from "../data/loading.ts";
import { RequestButton } from "../parts/request-button.tsx";
import { report } from "../shell/messages.tsx";
import { mayRename, RenameDialog } from "../identity/rename.tsx";
import { counted } from "../text/wording.ts";
import { startWithBots } from "./entering.ts";
import { Invitation } from "./invitation.tsx";
import { RemoveSeat } from "./removal.tsx";
import { Seats } from "../match/seats.tsx";

const OFFER_BOT_AFTER_MS = 6000;
const MAX_EMPTY_SEATS_SHOWN = 3;

interface LobbyProps {
  match: LiveMatch;
  info: GameInfo;
  page: Page;
  /** The player asked for a quick match, and waits for strangers. */
  quick: boolean;
}

function BotOffer({ match, info }: Pick<LobbyProps, "match" | "info">): VNode {
  const waited = useAfter(OFFER_BOT_AFTER_MS);
  const [taken, setTaken] = useState(false);
  const alone = match.seats.length === 1 && match.hosting !== undefined;
  const meetsBots = info.bots !== undefined && (info.bots > 0 || match.minSeats > 1);
  function accept(): void {
    setTaken(true);
    void startWithBots(match, info, botLevel.get()).finally(() => setTaken(false));
  }
  return (
    <div role="status">
      {waited && alone && (meetsBots || match.minSeats <= 1) && (
        <div class="offer">
          <p>Nobody has come yet. Keep waiting, or start now.</p>
          <button class="button primary" disabled={taken} onClick={accept}>
            <Icon name={meetsBots ? "bot" : "play"} />
            {meetsBots ? "Play a bot instead" : "Play alone"}
          </button>
        </div>
      )}
    </div>
  );
}

function HostControls({ match, info }: Pick<LobbyProps, "match" | "info">): VNode | null {
  const { hosting, seats, minSeats, maxSeats } = match;
  const missing = Math.max(1, minSeats) - seats.length;
  if (match.heldFor !== undefined) return null;
  if (seats.length >= maxSeats) return <p class="hint">Starting…</p>;
  if (!hosting) {
    const needs = missing > 0 ? counted(missing, "more player") : "the host to start";
    return <p class="hint">Waiting for {needs}.</p>;
  }
  return (
    <>
      {info.bots !== undefined && (
        <div class="row">
          <LevelChoice game={info} />
          <button class="button" onClick={() => report(hosting.addBot(levelIn(info)))}>
            <Icon name="bot" />
            Add a bot
          </button>
        </div>
      )}
      {minSeats === maxSeats ? (
        <p class="hint">The match starts when every seat is taken.</p>
      ) : (
        <RequestButton class="primary" disabled={missing > 0} send={() => hosting.start()}>
          <Icon name="play" />
          {missing > 0 ? `Needs ${counted(missing, "more player")}` : "Start"}
        </RequestButton>
      )}
    </>
  );
}

/** Whoever has come by a QR code has a made-up name, and this is where they look for it. */
function OwnName(): VNode | null {
  const [open, setOpen] = useState(false);
  if (!mayRename()) return null;
  return (
    <>
      <IconButton icon="pencil" label="Change your name" onClick={() => setOpen(true)} />
      {open && <RenameDialog onClose={() => setOpen(false)} />}
    </>
  );
}

export function Lobby({ match, info, page, quick }: LobbyProps): VNode {
  const free = match.maxSeats - match.seats.length;
  const emptyRows =
    free > MAX_EMPTY_SEATS_SHOWN ? [`${free} free seats`] : Array<string>(free).fill("Free seat");
  return (
    <div class="lobby">
      <section class="stack">
        <h2>{quick && free > 0 ? "Looking for players…" : "At the table"}</h2>
        <Seats
          match={match}
          extra={(seat) =>
            seat === match.seat ? <OwnName /> : <RemoveSeat match={match} seat={seat} />
          }
        >
          {emptyRows.map((text) => (
            <li class="free">
              <span class="token" />
              {text}
            </li>
          ))}
        </Seats>
        {quick && <BotOffer match={match} info={info} />}
        <HostControls match={match} info={info} />
        {match.seat === undefined && !match.hosting && free > 0 && (
          <a class="button" href={`m/${match.id}`}>
            Take a seat
          </a>
        )}
      </section>
      <section class="stack invitation">
        <h2>Invite someone</h2>
        <Invitation match={match} page={page} />
      </section>
    </div>
  );
}
