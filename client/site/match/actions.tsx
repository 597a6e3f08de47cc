import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { GameInfo } from "../../../schema/api.ts";
import type { BrowserGame } from "./browser-game.ts";
import type { LiveMatch } from "../../net/live-match.ts";
import type { GameView, Page } from "../../view/match.ts";
import { CheckButton } from "../replay/check.tsx";
import { loadReplay } from "../replay/load-replay.ts";
import { Confirm, Dialog } from "../parts/dialog.tsx";
import { Icon } from "../parts/icon.tsx";
import { report } from "../shell/messages.tsx";
import { mayRename, RenameDialog } from "../identity/rename.tsx";
import { navigate } from "../shell/router.ts";
import { Invitation } from "../lobby/invitation.tsx";
import { OfferDraw } from "./draw-offer.tsx";
import { useStarter } from "../lobby/starter.ts";

export interface LiveProps {
  match: LiveMatch;
  info: GameInfo;
  /** The edition that the match is played by. */
  game: BrowserGame;
  view: GameView;
  page: Page;
  quick: boolean;
}

function NewOpponents({ info }: { info: GameInfo }): VNode {
  const { start, busy, refusal } = useStarter(info);
  return (
    <>
      <button class="button" aria-busy={busy !== undefined} onClick={() => start({ how: "quick" })}>
        <Icon name="bolt" />
        Quick match
      </button>
      {refusal && (
        <p class="refusal" role="alert">
          {refusal}
        </p>
      )}
    </>
  );
}

export function Resign({ match }: { match: LiveMatch }): VNode | null {
  const [asking, setAsking] = useState(false);
  const { phase, seat, seats } = match;
  if (phase !== "playing" || seat === undefined || seats[seat].out) return null;
  function resign(): void {
    setAsking(false);
    report(match.resign());
  }
  return (
    <>
      <button class="button" onClick={() => setAsking(true)}>
        <Icon name="flag" />
        Resign
      </button>
      {asking && (
        <Confirm
          title="Resign this match?"
          no="Keep playing"
          yes="Yes, resign"
          onYes={resign}
          onClose={() => setAsking(false)}
        >
          {match.watchable
            ? "You can stay and watch, but you cannot come back in."
            : "You cannot come back in. You can stay and follow the scores, but nobody may watch a rated match of this game until it is over."}
        </Confirm>
      )}
    </>
  );
}

export function Actions({
  match,
  info,
  game,
  view,
  page,
  invites,
}: LiveProps & { invites: boolean }): VNode {
  const [dialog, setDialog] = useState<"rename" | "invite">();
  const close = (): void => setDialog(undefined);
  const { phase, seat } = match;
  const over = phase === "over";
  async function leave(): Promise<void> {
    if (seat !== undefined && match.link === "online") await match.resign();
    navigate("./");
  }
  return (
    <div class="actions">
      {!over && mayRename() && (
        <button class="button" onClick={() => setDialog("rename")}>
          <Icon name="pencil" />
          Rename
        </button>
      )}
      {invites && (
        <button class="button" onClick={() => setDialog("invite")}>
          <Icon name="link" />
          Invite
        </button>
      )}
      <OfferDraw match={match} traits={game.traits} />
      {!info.arena && <Resign match={match} />}
      {(phase === "lobby" || info.arena) && (
        <button class="button" onClick={() => void leave()}>
          <Icon name="back" />
          Leave
        </button>
      )}
      {over && seat !== undefined && match.rated && <NewOpponents info={info} />}
      {over && game.rules && !info.arena && (
        <CheckButton rules={game.rules} view={view} load={() => loadReplay(match.id)} />
      )}
      {dialog === "rename" && <RenameDialog onClose={close} />}
      {dialog === "invite" && (
        <Dialog title="Invite someone" onClose={close}>
          <Invitation match={match} page={page} />
        </Dialog>
      )}
    </div>
  );
}
