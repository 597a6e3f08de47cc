import "../styles/match/index.css";
import "./dev.css";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../../rules/text/refusal.ts";
import type { GameInfo } from "../../../schema/api.ts";
import type { Fault, Source } from "../../../schema/dev.ts";
import type { GameView } from "../../view/match.ts";
import { ApiError, codeOf, gameInfo, siteInfo } from "../data/api.ts";
import { useChanges } from "../data/cell.ts";
import { useLoad } from "../data/loading.ts";
import { genericView } from "../generic-view/index.tsx";
import type { BrowserGame } from "../match/browser-game.ts";
import { loadGame, loadView } from "../match/load-game.ts";
import { IconButton } from "../parts/icon.tsx";
import type { PageProps } from "../shell/router.ts";
import { Pending, useTitle } from "../shell/status.tsx";
import { Bench, goTo } from "./bench.ts";
import { recall } from "./kept.ts";
import { SeatPane } from "./seat-pane.tsx";
import { MAX_PANES, SaveTest, Sources } from "./sources.tsx";
import { Journal, Transport } from "./timeline.tsx";
import { World } from "./world.tsx";

const FAULTS: Record<Fault["kind"], string> = {
  throws: "The rules throw",
  refused: "The rules now refuse the journal",
  aborted: "The match was aborted",
};

interface Loaded {
  info: GameInfo;
  game: BrowserGame;
  view: GameView;
}

function Trouble(props: { title?: string; children: ComponentChildren; onClose?(): void }): VNode {
  return (
    <div class="trouble" role="alert">
      {props.title && <strong>{props.title}</strong>}
      <pre>{props.children}</pre>
      {props.onClose && (
        <IconButton icon="close" label="Dismiss" onClick={() => props.onClose!()} />
      )}
    </div>
  );
}

function Workbench({ bench, view }: { bench: Bench; view: GameView }): VNode {
  useChanges(bench);
  const { fault, end, stills } = bench.moment;
  return (
    <>
      <Transport bench={bench} />
      {fault && (
        <Trouble title={`${FAULTS[fault.kind]} at step ${end + 1}: ${fault.step}`}>
          {fault.detail}
        </Trouble>
      )}
      {bench.refusal && <Trouble onClose={() => bench.dismiss()}>{bench.refusal}</Trouble>}
      {bench.differs && (
        <p class="banner notice" role="status">
          <span>Under these rules, the same moves lead to another world than they did before.</span>
          <IconButton icon="close" label="Dismiss" onClick={() => bench.dismiss()} />
        </p>
      )}
      <div class="bench">
        <div class="panes">
          {stills.slice(0, MAX_PANES).map((_, seat) => (
            <SeatPane key={seat} bench={bench} seat={seat} view={view} />
          ))}
        </div>
        <div class="inspector">
          <World bench={bench} />
          <Journal bench={bench} />
        </div>
      </div>
    </>
  );
}

function Workshop({ info, game, view, branch }: Loaded & { branch: string | null }): VNode {
  useTitle("Dev page", info.title);
  const [asData, setAsData] = useState(false);
  const [refusal, setRefusal] = useState<string>();
  const { value: bench, error } = useLoad(async (unwanted) => {
    const begin = async (): Promise<undefined> =>
      void (await goTo(info, { from: "plan", ...recall(info).plan }, true));
    if (branch === null) return begin();
    return Bench.open(info, game, branch, unwanted).catch((failure: unknown) => {
      if (failure instanceof ApiError && codeOf(failure) === 404) return begin();
      throw failure;
    });
  }, []);
  function open(source: Source): void {
    goTo(info, source).catch((failure: unknown) => setRefusal(messageOf(failure)));
  }
  return (
    <div class="dev">
      <div class="toolbar">
        <h1>{info.title}</h1>
        <Sources info={info} open={open} />
        {bench && <SaveTest bench={bench} />}
        {view !== genericView && (
          <button class="button" aria-pressed={asData} onClick={() => setAsData(!asData)}>
            Views as data
          </button>
        )}
      </div>
      {refusal && <Trouble onClose={() => setRefusal(undefined)}>{refusal}</Trouble>}
      {error !== undefined && <Trouble>{messageOf(error)}</Trouble>}
      {bench && <Workbench bench={bench} view={asData ? genericView : view} />}
    </div>
  );
}

/** Every seat of one match side by side, with its world and its timeline. */
export default function DevPage({ id, query }: PageProps): VNode {
  const { value, error } = useLoad(async (): Promise<Loaded> => {
    if (!(await siteInfo()).development) throw new ApiError(404, "This page needs serve --dev.");
    const info = await gameInfo(id);
    const game = await loadGame(info);
    return { info, game, view: await loadView(game) };
  }, []);
  return value ? <Workshop {...value} branch={query.get("branch")} /> : <Pending error={error} />;
}
