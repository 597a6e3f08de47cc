import "../styles/match/index.css";
import "./dev.css";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { messageOf } from "../../../rules/text/refusal.ts";
import type { GameInfo } from "../../../schema/api.ts";
import type { BrowserGame } from "../match/browser-game.ts";
import type { LiveMatch } from "../../net/live-match.ts";
import type { GameView, Page } from "../../view/match.ts";
import { genericView } from "../generic-view/index.tsx";
import { loadGame, loadView } from "../match/load-game.ts";
import { SeatToken } from "../match/seats.tsx";
import { Surface } from "../match/surface.tsx";
import { TurnBar } from "../match/turn-bar.tsx";
import { OptionField } from "../pages/option-field.tsx";
import { ApiError, gameInfo, siteInfo } from "../data/api.ts";
import { useChanges } from "../data/cell.ts";
import { useLoad } from "../data/loading.ts";
import { confirm } from "../shell/confirm.tsx";
import { announce, toast } from "../shell/messages.tsx";
import { optionsOf } from "../text/options.ts";
import { urlOf, type PageProps } from "../shell/router.ts";
import { Pending, useTitle } from "../shell/status.tsx";
import { keep, MAX_SEATS, openTable, recall, type Plan } from "./table.ts";

interface Loaded {
  info: GameInfo;
  game: BrowserGame;
  view: GameView;
}

function SeatPane({ match, info, view }: Loaded & { match: LiveMatch }): VNode {
  useChanges(match);
  const page = useMemo<Page>(
    () => ({
      invitation: { url: urlOf(`m/${match.id}`), reachable: false },
      announce,
      toast,
      confirm,
      holdResult() {},
    }),
    [match],
  );
  const seat = match.seat ?? 0;
  return (
    <section aria-label={`Seat ${seat}`}>
      <h2>
        <SeatToken seat={seat} /> Seat {seat}
      </h2>
      <TurnBar match={match} view={view} />
      {match.view && <Surface view={view} match={match} page={page} info={info} />}
    </section>
  );
}

function Settings({ info, onNew }: { info: GameInfo; onNew(plan: Plan): void }): VNode {
  const [plan, setPlan] = useState(() => recall(info).plan);
  const { min, max } = info.seats;
  const [minimum, maximum] = [Math.max(1, min), Math.min(max, MAX_SEATS)];
  function submit(event: Event): void {
    event.preventDefault();
    onNew(plan);
  }
  return (
    <form onSubmit={submit}>
      {minimum < maximum && (
        <OptionField
          schema={{ title: "Seats", type: "integer", minimum, maximum, default: Math.max(2, min) }}
          value={Math.max(plan.seats, min)}
          onChange={(seats) => setPlan({ ...plan, seats: seats as number })}
        />
      )}
      {optionsOf(info).map(({ key, ...schema }) => (
        <OptionField
          key={key}
          schema={{ ...schema, description: undefined }}
          choices={key === "map" && info.maps.length > 0 ? info.maps : undefined}
          value={plan.options[key] ?? schema.default}
          onChange={(value) => setPlan({ ...plan, options: { ...plan.options, [key]: value } })}
        />
      ))}
      <OptionField
        schema={{ title: "Seed", type: "string" }}
        value={plan.seed}
        onChange={(seed) => setPlan({ ...plan, seed: (seed as string | undefined) ?? "" })}
      />
      <button class="button primary">New match</button>
    </form>
  );
}

function Seats(loaded: Loaded): VNode {
  const { info, game, view } = loaded;
  useTitle("All seats", info.title);
  const [round, setRound] = useState(0);
  const [asData, setAsData] = useState(false);
  const { value: table, error } = useLoad((unwanted) => openTable(info, game, unwanted), [round]);
  function begin(plan: Plan): void {
    keep(info, { plan });
    setRound(round + 1);
  }
  return (
    <div class="dev">
      <div class="controls">
        <h1>{info.title}</h1>
        <Settings info={info} onNew={begin} />
        {view !== genericView && (
          <button class="button" onClick={() => setAsData(!asData)}>
            {asData ? "Show the view" : "Show the data"}
          </button>
        )}
      </div>
      {table?.replaced && (
        <p class="banner">
          The last match could not go on under these rules, so this is a new one.
        </p>
      )}
      {error !== undefined && (
        <p class="refusal" role="alert">
          {messageOf(error)}
        </p>
      )}
      <div class="panes">
        {table?.matches.map((match) => (
          <SeatPane
            key={match.player}
            {...loaded}
            view={asData ? genericView : view}
            match={match}
          />
        ))}
      </div>
    </div>
  );
}

/** Every seat of one match side by side, each through a connection and a view of its own. */
export default function DevPage({ id }: PageProps): VNode {
  const { value, error } = useLoad(async (): Promise<Loaded> => {
    if (!(await siteInfo()).development) throw new ApiError(404, "This page needs serve --dev.");
    const info = await gameInfo(id);
    const game = await loadGame(info);
    return { info, game, view: await loadView(game) };
  }, []);
  return value ? <Seats {...value} /> : <Pending error={error} />;
}
