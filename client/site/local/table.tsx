import type { VNode } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { isArena } from "../../../rules/contract.ts";
import { shortName } from "../../../rules/text/short-name.ts";
import type { LiveMatch } from "../../net/live-match.ts";
import type { GameView, Page } from "../../view/match.ts";
import { useChanges } from "../data/cell.ts";
import { genericView } from "../generic-view/index.tsx";
import { Countdown, useReadiness } from "../lobby/starting.tsx";
import { Resign } from "../match/actions.tsx";
import { useAlerts, useTransition } from "../match/alerts.ts";
import { Warnings } from "../match/connection.tsx";
import { DrawOffer, OfferDraw } from "../match/draw-offer.tsx";
import { Frame, Heading } from "../match/frame.tsx";
import { OutOfPlay } from "../match/out-of-play.tsx";
import { Seats, SeatToken } from "../match/seats.tsx";
import { Surface } from "../match/surface.tsx";
import { TurnBar } from "../match/turn-bar.tsx";
import { offersUndo, UndoButton, UndoRequest } from "../match/undo.tsx";
import { Icon } from "../parts/icon.tsx";
import { RequestButton } from "../parts/request-button.tsx";
import { cancelConfirmation } from "../shell/confirm.tsx";
import { hush, toast } from "../shell/messages.tsx";
import { revisit } from "../shell/router.ts";
import { Pending, useTitle } from "../shell/status.tsx";
import { isIn, useHolder, type Holding } from "./holder.ts";
import { goTo, type Playing } from "./party.ts";

interface TableProps extends Playing {
  party: LiveMatch[];
  view: GameView;
  page: Page;
}

function nameOf({ seat, seats }: LiveMatch): string {
  return shortName(seats[seat!].name);
}

/** It stands in place of the whole match, so nothing of the last player's is left in the page. */
function Cover({ holder, uncover }: Holding): VNode {
  useLayoutEffect(() => {
    cancelConfirmation();
    return hush();
  }, []);
  return (
    <div class="status cover" role="alert">
      <SeatToken seat={holder.seat!} />
      <h1>{`Pass to ${nameOf(holder)}`}</h1>
      <p>Everyone else, look away. The clock waits.</p>
      <button class="button primary" onClick={uncover}>
        {`I am ${nameOf(holder)}`}
      </button>
    </div>
  );
}

function Board({
  party,
  info,
  game,
  view,
  page,
  holder: match,
  others,
  handTo,
  onDrawn,
}: TableProps & Holding & { onDrawn(): void }): VNode {
  const over = match.phase === "over";
  const isShared = party.length > 1;
  const fills = view.fillsWindow?.(match) === true;
  // The generic view has this button among its own.
  const undo = offersUndo(game.traits, match) && view !== genericView && (
    <UndoButton match={match} />
  );
  const again = async (): Promise<string | undefined> =>
    (await Promise.all(party.map((each) => each.rematch()))).find(Boolean);
  const passesOn = !over && others.length > 0 && (match.secretWait || match.awaited === "anyone");
  // Such a view leaves no room for the bar that says whose turn it is.
  useLayoutEffect(() => void (isShared && fills && toast(`${nameOf(match)} has the device.`)), []);
  useAlerts(match, view, undefined, isShared);
  return (
    <Frame
      match={match}
      fills={fills}
      above={
        <>
          <Warnings match={match} />
          {!isArena(game.rules!) && <OutOfPlay match={match} />}
          {isArena(game.rules!) && !over && !isIn(match) && (
            <p class="banner" role="status">
              You are out.
              <button class="button primary" onClick={revisit}>
                Play again
              </button>
            </p>
          )}
          <UndoRequest match={match} />
          {(over || passesOn || !fills) && (
            <TurnBar match={match} view={view} byName={isShared}>
              {undo}
              <DrawOffer match={match} traits={game.traits} />
              {passesOn && (
                <button class="button" onClick={() => handTo(others[0])}>
                  {`Pass to ${nameOf(others[0])}`}
                </button>
              )}
              {over && (
                <div class="row">
                  <RequestButton class="primary" send={again}>
                    <Icon name="again" />
                    Play again
                  </RequestButton>
                </div>
              )}
            </TurnBar>
          )}
        </>
      }
      side={
        <section class="panel">
          <Heading info={info} options={match.options} tags={[isShared && "Pass and play"]} />
          <Seats
            match={match}
            view={view}
            traits={game.traits}
            unlinked
            extra={(seat) => {
              const person = !over && others.find((each) => each.seat === seat);
              return (
                person && (
                  <button
                    class="text-button"
                    aria-label={`Switch to ${nameOf(person)}`}
                    onClick={() => handTo(person)}
                  >
                    Switch
                  </button>
                )
              );
            }}
          />
          {fills && undo}
          <div class="actions">
            <OfferDraw match={match} traits={game.traits} />
            <Resign match={match} />
            <button class="button" onClick={() => goTo()}>
              <Icon name="back" />
              {over ? "New match" : "Save and leave"}
            </button>
          </div>
        </section>
      }
    >
      <Surface view={view} match={match} page={page} info={info} onSettled={onDrawn}>
        <Countdown match={match} />
      </Surface>
    </Frame>
  );
}

function Play(props: TableProps & { onDrawn(): void }): VNode {
  const holding = useHolder(props.party, props.game.rules!);
  const key = holding.holder.player;
  return holding.covered ? <Cover {...holding} /> : <Board key={key} {...props} {...holding} />;
}

/** A match that runs in this page, for one person or for several who take turns with the device. */
export function LocalTable(props: TableProps): VNode {
  const { party, info, view } = props;
  const [first] = party;
  const everyone = useMemo(
    () => ({
      onChange(listener: () => void) {
        const stops = party.map((each) => each.onChange(listener));
        return () => stops.forEach((stop) => stop());
      },
    }),
    [party],
  );
  useChanges(everyone);
  useTitle(info.title);
  useTransition(first.rematchId, () => goTo(first.rematchId, { replace: true }));
  const onDrawn = useReadiness(first, view);
  if (first.view) return <Play {...props} onDrawn={onDrawn} />;
  const error = first.phase === "over" ? "The game failed to begin this match." : undefined;
  return <Pending error={error} text="Setting the table…" />;
}
