import "./generic-view.css";
import { render, type VNode } from "preact";
import type { GameView, Mounted, Page, ShownMatch } from "../../view/match.ts";
import { useCell, useChanges, type Cell } from "../data/cell.ts";
import { Data } from "./data.tsx";
import { followLog, type Line } from "./log.ts";
import { Prompt } from "./prompt.tsx";
import { Scroller } from "./scroller.tsx";
import type { Declared } from "./seats.ts";
import { moveInWords } from "./words.ts";

interface Props {
  match: ShownMatch;
  page: Page;
  lines: Cell<Line[]>;
  declared: Declared;
}

function Log({ lines }: Pick<Props, "lines">): VNode {
  const all = useCell(lines);
  return (
    <section class="happenings">
      <h2>What has happened</h2>
      <Scroller label="What has happened" isLog>
        <ol>
          {all.map(({ key, text }) => (
            <li key={key}>{text}</li>
          ))}
          {all.length === 0 && <li class="hint">Nothing yet.</li>}
        </ol>
      </Scroller>
    </section>
  );
}

function GenericView({ match, page, lines, declared }: Props): VNode {
  useChanges(match);
  const { shared, own } = match.view ?? {};
  const seating = { ...declared, seats: match.seats };
  const whose = match.live ? "Only you see" : "Only this seat sees";
  return (
    <div class="generic-view">
      <div class="state">
        <Scroller label="The match">
          {own !== undefined && (
            <section class="own">
              <h2>{match.seat === undefined ? "Spectators see" : whose}</h2>
              <Data match={match} seating={seating} path={["own"]} data={own} />
            </section>
          )}
          <section>
            <h2>Everyone sees</h2>
            <Data match={match} seating={seating} path={["shared"]} data={shared} />
          </section>
        </Scroller>
      </div>
      <Log lines={lines} />
      <Prompt match={match} page={page} />
    </div>
  );
}

export function mountGenericView(
  element: HTMLElement,
  match: ShownMatch,
  page: Page,
  { bySeat, seatFields }: Declared = { bySeat: [], seatFields: [] },
): Mounted {
  const declared = { bySeat, seatFields };
  const { lines, stop } = followLog(match, declared);
  render(<GenericView match={match} page={page} lines={lines} declared={declared} />, element);
  return {
    destroy() {
      stop();
      render(null, element);
    },
  };
}

/** For a game with no view of its own: the state, a log, and the open question or the legal moves. */
export const genericView: GameView = { mount: mountGenericView, notation: moveInWords };
