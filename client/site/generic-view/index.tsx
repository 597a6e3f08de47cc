import "./generic-view.css";
import { render, type VNode } from "preact";
import { useState } from "preact/hooks";
import { isRecord } from "../../../rules/data.ts";
import type { GameView, Page, ShownMatch } from "../../view/match.ts";
import { useChanges } from "../data/cell.ts";

const MAX_MOVES_SHOWN = 300;
const MAX_ITEMS_SHOWN = 500;

function isPlain(data: unknown): boolean {
  return typeof data !== "object" || data === null;
}

/** `{ from: { x: 1, y: 2 } }` reads "from (x 1, y 2)". */
function inWords(data: unknown, nested = false): string {
  if (isPlain(data)) return typeof data === "string" ? data : (JSON.stringify(data) ?? "");
  const parts = Array.isArray(data)
    ? data.map((item) => inWords(item, true))
    : Object.entries(data as object).map(([key, value]) => `${key} ${inWords(value, true)}`);
  return nested ? `(${parts.join(", ")})` : parts.join(", ");
}

function Data({ data }: { data: unknown }): VNode {
  if (isRecord(data)) {
    return (
      <dl>
        {Object.entries(data).map(([key, value]) => (
          <div key={key}>
            <dt>{key}</dt>
            <dd>
              <Data data={value} />
            </dd>
          </div>
        ))}
      </dl>
    );
  }
  if (!Array.isArray(data)) return <span>{inWords(data)}</span>;
  if (data.length === 0) return <span class="hint">none</span>;
  return (
    <ol class={data.every(isPlain) ? "values" : "items"}>
      {data.slice(0, MAX_ITEMS_SHOWN).map((item) => (
        <li>
          <Data data={item} />
        </li>
      ))}
      {data.length > MAX_ITEMS_SHOWN && <li>and {data.length - MAX_ITEMS_SHOWN} more</li>}
    </ol>
  );
}

interface Props {
  match: ShownMatch;
  page: Page;
}

function Moves({ match, page }: Props): VNode {
  const [typed, setTyped] = useState("");
  const moves = match.moves() as unknown[];

  async function play(move: unknown): Promise<void> {
    const refusal = await match.move(move as never);
    if (refusal === undefined) page.announce(`You played ${inWords(move)}.`);
    else page.toast(refusal);
  }

  function playTyped(event: Event): void {
    event.preventDefault();
    try {
      void play(JSON.parse(typed));
    } catch {
      page.toast('Write the move as JSON, such as {"column": 3}.');
    }
  }

  return (
    <section>
      <h2>Your move</h2>
      <div class="row">
        {moves.slice(0, MAX_MOVES_SHOWN).map((move) => (
          <button class="button" onClick={() => void play(move)}>
            {inWords(move) || "Play"}
          </button>
        ))}
      </div>
      {(moves.length === 0 || moves.length > MAX_MOVES_SHOWN) && (
        <form class="joined" onSubmit={playTyped}>
          <input
            aria-label="A move, as JSON"
            placeholder="A move, as JSON"
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
          <button class="button primary">Play</button>
        </form>
      )}
    </section>
  );
}

function GenericView({ match, page }: Props): VNode {
  useChanges(match);
  const { shared, own } = match.view ?? {};
  return (
    <div class="generic-view" role="group" aria-label="The match" tabIndex={0}>
      <section>
        <h2>Everyone sees</h2>
        <Data data={shared} />
      </section>
      {own !== undefined && (
        <section>
          <h2>{match.seat === undefined ? "Spectators see" : "Only this seat sees"}</h2>
          <Data data={own} />
        </section>
      )}
      {match.canMove && !match.inputs && <Moves match={match} page={page} />}
    </div>
  );
}

/** For a game with no view of its own: it shows the state, and offers the legal moves. */
export const genericView: GameView = {
  mount(element, match, page) {
    render(<GenericView match={match} page={page} />, element);
    const stop = match.onEvent((event) => page.toast(inWords(event)));
    return {
      destroy() {
        stop();
        render(null, element);
      },
    };
  },
  notation: (move) => inWords(move),
};
