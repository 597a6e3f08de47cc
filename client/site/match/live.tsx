import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { GameInfo, MatchSummary } from "../../../schema/protocol.ts";
import type { BrowserGame } from "../../games.ts";
import type { LiveMatch } from "../../live-match.ts";
import type { GameView, Page } from "../../match.ts";
import { playSound } from "../../sound.ts";
import { CheckButton } from "../replay/check.tsx";
import { loadReplay } from "../replay/load-replay.ts";
import { api } from "../shell/api.ts";
import { useChanges } from "../shell/cell.ts";
import { Dialog } from "../shell/dialog.tsx";
import { Help } from "../shell/game-parts.tsx";
import { Icon } from "../shell/icon.tsx";
import { useLoad } from "../shell/loading.ts";
import { announce, report } from "../shell/messages.tsx";
import { RatingChange } from "../shell/match-list.tsx";
import { RenameDialog } from "../shell/rename.tsx";
import { navigate } from "../shell/router.ts";
import { LinkField, OnlyThisComputer, QrCode } from "../shell/share.tsx";
import { useTitle } from "../shell/status.tsx";
import { Chat, useChatLines } from "./chat.tsx";
import { ConnectionMeter, Warnings } from "./connection.tsx";
import { Frame, Heading } from "./frame.tsx";
import { useUnspoiled } from "./held-result.ts";
import { Lobby } from "./lobby.tsx";
import { Seats } from "./seats.tsx";
import { Surface } from "./surface.tsx";
import { isMyTurn, standingOf, TurnBar } from "./turn-bar.tsx";

export interface LiveProps {
  match: LiveMatch;
  info: GameInfo;
  /** The edition that the match is played by. */
  game: BrowserGame;
  view: GameView;
  page: Page;
  quick: boolean;
}

function rematchPath(match: LiveMatch): string {
  return `m/${match.rematchId}${match.seat === undefined ? "?watch" : ""}`;
}

/** Calls `react` when `value` changes, but not for the value that the page began with. */
function useTransition(value: unknown, react: () => void): void {
  const last = useRef(value);
  useLayoutEffect(() => {
    if (last.current !== value) react();
    last.current = value;
  }, [value]);
}

function Rematch({ match }: { match: LiveMatch }): VNode | null {
  if (match.rematchId) {
    return (
      <a class="button primary" href={rematchPath(match)}>
        Go to the rematch
      </a>
    );
  }
  if (match.link !== "online" || (match.seat === undefined && !match.hosting)) return null;
  const asked = match.seat !== undefined && match.seats[match.seat].wantsRematch;
  const offered = match.seats.some(({ wantsRematch, bot }) => wantsRematch && !bot);
  return (
    <button class="button primary" disabled={asked} onClick={() => report(match.rematch())}>
      <Icon name="again" />
      {asked ? "Rematch offered" : offered ? "Accept the rematch" : "Rematch"}
    </button>
  );
}

function Actions({ match, game, view, page }: LiveProps): VNode {
  const [dialog, setDialog] = useState<"rename" | "resign" | "invite">();
  const close = (): void => setDialog(undefined);
  const { phase, seat } = match;
  const over = phase === "over";
  const { value: replay } = useLoad(async () => (over ? loadReplay(match.id) : undefined), [over]);
  const canResign = phase === "playing" && seat !== undefined && match.seats[seat].out === "";
  function resign(): void {
    close();
    report(match.resign());
  }
  return (
    <div class="actions">
      {!over && (
        <button class="button" onClick={() => setDialog("rename")}>
          <Icon name="pencil" />
          Rename
        </button>
      )}
      {phase === "playing" && (
        <button class="button" onClick={() => setDialog("invite")}>
          <Icon name="link" />
          Invite
        </button>
      )}
      {canResign && (
        <button class="button" onClick={() => setDialog("resign")}>
          <Icon name="flag" />
          Resign
        </button>
      )}
      {phase === "lobby" && (
        <a class="button" href="./">
          <Icon name="back" />
          Leave
        </a>
      )}
      {replay && <CheckButton rules={game.rules} view={view} replay={replay} />}
      {dialog === "rename" && (
        <RenameDialog
          inMatch={seat === undefined ? undefined : (name) => match.rename(name)}
          onClose={close}
        />
      )}
      {dialog === "invite" && (
        <Dialog title="Invite someone" onClose={close}>
          <p>Whoever opens the link gets a seat if there is one, and otherwise watches.</p>
          {page.invitation.reachable ? <QrCode url={page.invitation.url} /> : <OnlyThisComputer />}
          <LinkField url={page.invitation.url} label="Invitation link" />
        </Dialog>
      )}
      {dialog === "resign" && canResign && (
        <Dialog title="Resign this match?" onClose={close}>
          <p>You can stay and watch, but you cannot come back in.</p>
          <div class="row">
            <button class="button" onClick={close}>
              Keep playing
            </button>
            <button class="button danger" onClick={resign}>
              Yes, resign
            </button>
          </div>
        </Dialog>
      )}
    </div>
  );
}

export function Live(props: LiveProps): VNode {
  const { match, info, view, page, quick } = props;
  useChanges(match);
  const told = useUnspoiled(match);
  const { phase } = told;
  const over = phase === "over";
  const myTurn = isMyTurn(match);
  const { headline, detail = "" } = standingOf(told);
  useTitle((myTurn || over) && headline, info.title);

  useTransition(match.rematchId, () => match.rematchId && navigate(rematchPath(match)));
  useTransition(phase, () => {
    announce(over ? `${headline}. ${detail}` : "The match has started.");
    // On a phone the lobby's buttons may be far below where the game and its result show.
    scrollTo(0, 0);
    if (!over) playSound({ pitch: 523, ms: 120 }, { pitch: 784, ms: 220, afterMs: 110 });
  });
  const lastLine = useChatLines(match).findLast(({ player }) => player !== match.player);
  useTransition(lastLine?.at, () => playSound({ pitch: 988, ms: 70, volume: 0.05 }));

  const { value: summary } = useLoad(
    async () => (over && match.rated ? api<MatchSummary>(`matches/${match.id}`) : undefined),
    [over],
  );

  const drawn =
    match.view !== undefined || (phase === "lobby" && view.drawsLobby?.(match) === true);
  const stockLobby = phase === "lobby" && !drawn;
  const fills = drawn && view.fillsWindow?.(told) === true;
  return (
    <Frame
      match={told}
      fills={fills}
      unread={lastLine?.at}
      above={
        <>
          <Warnings match={match} />
          {match.seeded && (phase === "lobby" || !fills) && (
            <p class="banner">
              The creator chose this match's seed, and may know every card and draw.
            </p>
          )}
          {(over || (phase === "playing" && !fills)) && (
            <TurnBar match={told}>
              {over && (
                <div class="row">
                  <Rematch match={match} />
                  <a class="button" href={`m/${match.id}?replay`}>
                    <Icon name="play" />
                    Replay
                  </a>
                </div>
              )}
            </TurnBar>
          )}
        </>
      }
      side={
        <>
          <section class="panel">
            <Heading
              info={info}
              options={match.options}
              tags={[
                match.rated ? "Rated" : "Unrated",
                match.private && "Private",
                match.seeded && "Chosen seed",
                match.table !== "" && `Table: ${match.table}`,
              ]}
            />
            {stockLobby ? (
              <Help game={info} />
            ) : (
              <Seats
                match={told}
                extra={(seat) => <RatingChange by={summary?.seats[seat]?.ratingChange} />}
              />
            )}
            <Actions {...props} />
            <ConnectionMeter match={match} />
          </section>
          <Chat match={match} />
        </>
      }
    >
      {drawn && <Surface view={view} match={match} page={page} turnBased={!info.realTime} />}
      {stockLobby && <Lobby match={match} info={info} page={page} quick={quick} />}
    </Frame>
  );
}
