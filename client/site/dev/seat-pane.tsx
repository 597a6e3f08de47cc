import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { isArena, type Seat } from "../../../rules/contract.ts";
import { LEVELS, type Level } from "../../../rules/journal.ts";
import type { GameInfo } from "../../../schema/api.ts";
import type { GameView, Page, ShownMatch } from "../../view/match.ts";
import { useChanges } from "../data/cell.ts";
import { SeatToken } from "../match/seats.tsx";
import { Surface } from "../match/surface.tsx";
import { TurnBar } from "../match/turn-bar.tsx";
import { Icon } from "../parts/icon.tsx";
import { confirm } from "../shell/confirm.tsx";
import { announce, toast } from "../shell/messages.tsx";
import { capitalized } from "../text/wording.ts";
import type { Bench } from "./bench.ts";

interface PaneProps {
  bench: Bench;
  seat: Seat;
  view: GameView;
}

function Board(props: { match: ShownMatch; view: GameView; info: GameInfo }): VNode {
  const { match, view, info } = props;
  useChanges(match);
  const page = useMemo<Page>(() => {
    const invitation = { url: location.href, reachable: false };
    return { invitation, announce, toast, confirm };
  }, []);
  return (
    <>
      {!info.realTime || match.outcome ? <TurnBar match={match} view={view} /> : null}
      {match.view && <Surface {...props} page={page} />}
    </>
  );
}

function BotControls({
  bench,
  seat,
  match,
}: Omit<PaneProps, "view"> & { match: ShownMatch }): VNode {
  const { info } = bench;
  useChanges(match);
  const levels = info.levels ? LEVELS : (["medium"] as const);
  const mayMove = bench.isInPlay && (match.canMove || match.moves().length > 0);
  return (
    <>
      {!info.realTime && (
        <button
          class="button"
          disabled={!mayMove}
          onClick={() => void bench.act({ type: "bot", seat, level: "medium" })}
        >
          <Icon name="bot" /> One move
        </button>
      )}
      <select
        aria-label={`Who plays seat ${seat}`}
        value={bench.bots[seat] ?? ""}
        onChange={(event) =>
          bench.setBot(seat, (event.currentTarget.value || null) as Level | null)
        }
      >
        <option value="">You</option>
        {levels.map((level) => (
          <option value={level}>{info.levels ? `${capitalized(level)} bot` : "Bot"}</option>
        ))}
      </select>
    </>
  );
}

export function SeatPane({ bench, seat, view }: PaneProps): VNode {
  const { info } = bench;
  const match = bench.matchOf(seat);
  const hasKeys = bench.isRace && bench.steered === seat;
  const isOut = typeof match !== "string" && match.seats[seat]?.out;
  const mayEnter = isOut && bench.isInPlay && bench.rules && isArena(bench.rules);
  function takeKeys({ target }: Event): void {
    if ((target as Element).closest(".surface")) bench.steer(seat);
  }
  return (
    <section
      aria-label={`Seat ${seat}`}
      data-steered={hasKeys || undefined}
      onPointerDownCapture={takeKeys}
      onFocusIn={takeKeys}
    >
      <header>
        <h2>
          <SeatToken seat={seat} /> Seat {seat}
        </h2>
        {mayEnter && (
          <button class="button" onClick={() => void bench.act({ type: "enter", seat })}>
            New life
          </button>
        )}
        {bench.isRace && (
          <button class="button" aria-pressed={hasKeys} onClick={() => bench.steer(seat)}>
            Keys
          </button>
        )}
        {info.bots !== undefined && typeof match !== "string" && (
          <BotControls bench={bench} seat={seat} match={match} />
        )}
      </header>
      {typeof match === "string" ? (
        <pre class="trace">{match}</pre>
      ) : (
        <Board key={match.live} match={match} view={view} info={info} />
      )}
    </section>
  );
}
