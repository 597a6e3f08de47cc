import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../../../rules/text/refusal.ts";
import type { Replay } from "../../../rules/replay/file.ts";
import type { GameInfo, MatchSummary } from "../../../schema/api.ts";
import type { BrowserGame } from "../match/browser-game.ts";
import { prefersReducedMotion } from "../../view/look.ts";
import type { GameView, Page } from "../../view/match.ts";
import { Frame, Heading } from "../match/frame.tsx";
import { Seats } from "../match/seats.tsx";
import { Surface } from "../match/surface.tsx";
import { TurnBar } from "../match/turn-bar.tsx";
import { useChanges } from "../data/cell.ts";
import { Dialog } from "../parts/dialog.tsx";
import { Icon } from "../parts/icon.tsx";
import { RatingChange } from "../parts/match-list.tsx";
import { LinkField } from "../parts/share.tsx";
import { DeadEnd, useTitle } from "../shell/status.tsx";
import { agoText, resultText } from "../text/wording.ts";
import { CheckButton } from "./check.tsx";
import { Controls, momentText } from "./controls.tsx";
import { MoveList } from "./move-list.tsx";
import { PlayOnButton } from "./play-on.tsx";
import type { Eyes } from "../../../rules/replay/film.ts";
import type { ShownReplay } from "./shown-replay.ts";
import { Download } from "./stored-result.tsx";

interface ViewerProps {
  match: ShownReplay;
  replay: Replay;
  summary: MatchSummary;
  info: GameInfo;
  game: BrowserGame;
  view: GameView;
  page: Page;
  query: URLSearchParams;
  /** The match came in a link, and the server does not have it. */
  linked?: boolean;
  /** What stands at the end of the bar above the game. */
  children?: ComponentChildren;
}

function wholeNumber(text: string | null): number | undefined {
  return text !== null && /^\d+$/.test(text) ? Number(text) : undefined;
}

function eyesOf(text: string | null, { seats }: MatchSummary): Eyes {
  const seat = wholeNumber(text);
  return seat !== undefined && seat in seats ? seat : "spectator";
}

export function ReplayViewer(props: ViewerProps): VNode {
  const { match, replay, summary, info, game, view, page, query, linked } = props;
  const [sharing, setSharing] = useState(false);
  useChanges(match);
  useTitle("Replay", info.title);
  useLayoutEffect(() => {
    const moment = wholeNumber(query.get("t"));
    match.lookThrough(eyesOf(query.get("seat"), summary));
    if (moment !== undefined) match.seek(moment);
    else if (!prefersReducedMotion()) match.play();
    return () => match.close();
  }, [match]);

  function share(): void {
    match.pause();
    setSharing(true);
  }
  const position = match.target ?? match.position;
  const seatPart = match.eyes === "spectator" ? "" : `&seat=${match.eyes}`;
  const result = resultText(replay.result.outcome, summary.seats, undefined, view.reasons);
  return (
    <Frame
      match={match}
      above={
        <>
          {match.fault !== undefined && (
            <p class="banner" role="alert">
              The replay stops here: {messageOf(match.fault)}
            </p>
          )}
          {match.eyes !== "spectator" && match.seat === undefined && (
            <p class="banner">
              <bdi>{summary.seats[match.eyes].name}</bdi> has not joined yet.
            </p>
          )}
          <TurnBar match={match} view={view}>
            {props.children}
          </TurnBar>
        </>
      }
      below={<Controls match={match} />}
      side={
        <>
          {" "}
          <section class="panel">
            <Heading
              info={info}
              options={match.options}
              tags={[
                "Replay",
                linked ? "From a link" : summary.rated ? "Rated" : "Unrated",
                replay.entries.some((entry) => "from" in entry) && "From a position",
                replay.header.seed !== undefined && "Chosen seed",
              ]}
            />
            <Seats
              view={view}
              match={match}
              traits={game.traits}
              extra={(seat) =>
                match.outcome && <RatingChange by={summary.seats[seat]?.ratingChange} />
              }
            />
            <p class="hint">
              {[
                result.headline,
                result.detail,
                !linked && agoText(summary.endedAt ?? summary.createdAt),
              ]
                .filter(Boolean)
                .join(" · ")}
            </p>
            <label class="field">
              <span>Seen by</span>
              <select
                value={match.eyes}
                onChange={(event) => match.lookThrough(eyesOf(event.currentTarget.value, summary))}
              >
                <option value="spectator">
                  {game.traits.own && !game.traits.spectator && !(view.showsWorld && game.rules)
                    ? "A spectator"
                    : "Everyone"}
                </option>
                {summary.seats.map(({ name }, seat) => (
                  <option value={seat}>{name}</option>
                ))}
              </select>
            </label>
            <div class="actions">
              <button class="button" onClick={share}>
                <Icon name="link" />
                Share moment
              </button>
              {!linked && <Download summary={summary} />}
              {game.rules && (
                <CheckButton rules={game.rules} view={view} load={async () => replay} />
              )}
              {!linked && <PlayOnButton match={match} info={info} game={game} />}
            </div>
            <a class="button primary" href={`g/${info.name}`}>
              Play {info.title}
            </a>
            {sharing && (
              <Dialog title="Share this moment" onClose={() => setSharing(false)}>
                <p>
                  The link opens the replay at {info.realTime ? "" : "step "}
                  {momentText(position, match)}, as you see it now.
                </p>
                <LinkField
                  label="Link to this moment"
                  url={`${page.invitation.url}?t=${position}${seatPart}${linked ? location.hash : ""}`}
                />
              </Dialog>
            )}
          </section>
          <MoveList match={match} view={view} />
        </>
      }
    >
      {match.view ? (
        <Surface key={match.eyes} view={view} match={match} page={page} info={info} />
      ) : (
        <DeadEnd title="Nothing to see" text="This match ended before it started." />
      )}
    </Frame>
  );
}
