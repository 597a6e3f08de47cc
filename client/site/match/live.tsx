import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { shortName } from "../../../rules/text/short-name.ts";
import type { MatchSummary } from "../../../schema/api.ts";
import { isFinal } from "../../net/link.ts";
import { api } from "../data/api.ts";
import { useChanges } from "../data/cell.ts";
import { genericView } from "../generic-view/index.tsx";
import { Help } from "../parts/game-parts.tsx";
import { Icon } from "../parts/icon.tsx";
import { useLoad } from "../data/loading.ts";
import { RatingChange } from "../parts/match-list.tsx";
import { revisit } from "../shell/router.ts";
import { useTitle } from "../shell/status.tsx";
import { Actions, type LiveProps } from "./actions.tsx";
import { isCalled, useAlerts, useTransition } from "./alerts.ts";
import { Chat, useChatLines } from "./chat.tsx";
import { ClosedTable } from "../lobby/closed-table.tsx";
import { ConnectionMeter, LeftLobby, Warnings } from "./connection.tsx";
import { DrawOffer } from "./draw-offer.tsx";
import { Frame, Heading } from "./frame.tsx";
import { Lobby } from "../lobby/lobby.tsx";
import { NextLife } from "./next-life.tsx";
import { NextMatch } from "./next-match.tsx";
import { OutOfPlay } from "./out-of-play.tsx";
import { pathAs, Rematch, useFollowRematch } from "./rematch.tsx";
import { RemoveSeat } from "../lobby/removal.tsx";
import { markSeen } from "./seen-results.ts";
import { Seats } from "./seats.tsx";
import { Countdown, HoldUp, useReadiness, useSearch } from "../lobby/starting.tsx";
import { Surface } from "./surface.tsx";
import { isMyTurn, statusOf, TurnBar } from "./turn-bar.tsx";
import { offersUndo, UndoButton, UndoRequest } from "./undo.tsx";

export function Live(props: LiveProps): VNode {
  const { match, info, game, view, page, quick } = props;
  useChanges(match);
  const { phase } = match;
  const over = phase === "over";
  const myTurn = isMyTurn(match);
  useTitle(
    isCalled(match) ? "Ready to start" : (myTurn || over) && statusOf(match).headline,
    info.title,
  );

  const onDrawn = useReadiness(match, view);
  useSearch(match, quick || match.table !== "");
  useFollowRematch(match);
  // The match has moved onto another build, which has its own view.
  const isOutgrown = game.build !== undefined && match.build !== game.build;
  useEffect(() => void (isOutgrown && revisit()), [isOutgrown]);
  // It ended while this page was away, so only its replay shows how.
  useTransition(over, () => over && match.link === "finished" && revisit());
  // On a phone, Start and Resign may be far below where the game and what follows them show.
  const out = match.seat !== undefined && match.seats[match.seat].out;
  useTransition(`${phase} ${out}`, () => scrollTo(0, 0));
  const lastLine = useChatLines(match).findLast(({ player }) => player !== match.player);
  useAlerts(match, view, lastLine);
  useEffect(() => void (over && markSeen(match.id)), [over]);

  const { value: summary } = useLoad(
    async () => (over && match.rated ? api<MatchSummary>(`matches/${match.id}`) : undefined),
    [over],
  );

  const drawn =
    match.view !== undefined || (phase === "lobby" && view.drawsLobby?.(match) === true);
  const stockLobby = phase === "lobby" && !drawn;
  if (over && match.view === undefined) return <ClosedTable game={info} />;
  // The seats that this page last heard of still have the player in one.
  if (phase === "lobby" && isFinal(match.link)) {
    return <LeftLobby match={match} />;
  }
  const fills = drawn && view.fillsWindow?.(match) === true;
  // The generic view has this button among its own.
  const undo = offersUndo(game.traits, match) && view !== genericView && (
    <UndoButton match={match} />
  );
  return (
    <Frame
      match={match}
      fills={fills}
      unread={lastLine?.at}
      above={
        <>
          <Warnings match={match} />
          <HoldUp match={match} />
          {!info.arena && <OutOfPlay match={match} />}
          <UndoRequest match={match} />
          {match.seeded && !over && (phase === "lobby" || !fills) && (
            <p class={phase === "lobby" ? "banner" : "banner if-room"}>
              The creator chose this match's seed, and may know every card and draw.
            </p>
          )}
          {(over || (phase === "playing" && !fills)) && (
            <TurnBar match={match} view={view}>
              {undo}
              <DrawOffer match={match} traits={props.game.traits} />
              {!info.realTime && <NextMatch match={match} />}
              {over && !info.arena && (
                <div class="row">
                  <Rematch match={match} />
                  <a class="button" href={pathAs(match, match.id, "replay")}>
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
                info.arena ? "Arena" : match.rated ? "Rated" : "Unrated",
                match.private && "Private",
                match.seeded && "Chosen seed",
                match.table !== "" && `Table: ${shortName(match.table, Infinity)}`,
              ]}
            />
            {stockLobby ? (
              <Help game={info} />
            ) : (
              <Seats
                match={match}
                view={view}
                traits={game.traits}
                extra={(seat) => (
                  <>
                    <RatingChange by={summary?.seats[seat]?.ratingChange} />
                    <RemoveSeat match={match} seat={seat} />
                  </>
                )}
              />
            )}
            {fills && undo}
            <Actions {...props} invites={!stockLobby && !over} />
            <ConnectionMeter match={match} />
          </section>
          <Chat match={match} />
        </>
      }
    >
      {drawn && (
        <Surface view={view} match={match} page={page} info={info} onSettled={onDrawn}>
          <Countdown match={match} />
          {info.arena && <NextLife match={match} info={info} />}
        </Surface>
      )}
      {stockLobby && <Lobby match={match} info={info} page={page} quick={quick} />}
    </Frame>
  );
}
