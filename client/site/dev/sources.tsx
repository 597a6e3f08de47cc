// The ways to get a match onto the page, and a position off it.
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../rules/text/refusal.ts";
import type { GameInfo } from "../../../schema/api.ts";
import type { SceneList, Source } from "../../../schema/dev.ts";
import { api } from "../data/api.ts";
import { OptionField } from "../pages/option-field.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { Icon } from "../parts/icon.tsx";
import { optionsOf } from "../text/options.ts";
import { capitalized } from "../text/wording.ts";
import { post, type Bench } from "./bench.ts";
import { keep, recall } from "./kept.ts";

/** More views than this get neither room on a screen nor a WebGL context each. */
export const MAX_PANES = 8;

interface SourceProps {
  info: GameInfo;
  open(source: Source): void;
}

function PlanForm({ info, open }: SourceProps): VNode {
  const [plan, setPlan] = useState(() => recall(info).plan);
  const { min, max } = info.seats;
  const [minimum, maximum] = [Math.max(1, min), Math.min(max, MAX_PANES)];
  function submit(event: Event): void {
    event.preventDefault();
    keep(info, { plan });
    open({ from: "plan", ...plan });
  }
  return (
    <form class="stack" onSubmit={submit}>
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
          schema={schema}
          choices={key === "map" && info.maps.length > 0 ? info.maps : undefined}
          value={plan.options[key] ?? schema.default}
          onChange={(value) => setPlan({ ...plan, options: { ...plan.options, [key]: value } })}
        />
      ))}
      <OptionField
        schema={{ title: "Seed", type: "string", description: "The same seed deals the same." }}
        value={plan.seed}
        onChange={(seed) => setPlan({ ...plan, seed: (seed as string | undefined) ?? "" })}
      />
      <button class="button primary">Start</button>
    </form>
  );
}

function Scenes({ info, open }: SourceProps): VNode {
  const [list, setList] = useState<SceneList>();
  useEffect(() => {
    const failed = (error: unknown): SceneList => ({
      file: "",
      scenes: [],
      fault: messageOf(error),
    });
    void api<SceneList>(`dev/games/${info.name}/scenes`).catch(failed).then(setList);
  }, []);
  if (!list) return <p class="hint">Setting the scenes…</p>;
  if (list.fault !== undefined) return <pre class="trace">{list.fault}</pre>;
  return (
    <div class="stack">
      {list.scenes.map(({ name, fault }) =>
        fault === undefined ? (
          <button class="button" onClick={() => open({ from: "scene", name })}>
            {capitalized(name.replace(/(?<=.)(?=[A-Z])|(?<=\D)(?=\d)/g, " ").toLowerCase())}
          </button>
        ) : (
          <pre class="trace">{`${name} ${fault}`}</pre>
        ),
      )}
      <p class="hint">
        A scene is a function that <code>{list.file || "game.scenes.ts"}</code> exports, and that
        returns a <code>localMatch</code>. “Save as a test” adds one.
      </p>
    </div>
  );
}

export function Sources({ info, open }: SourceProps): VNode {
  const [dialog, setDialog] = useState<"Scenes" | "New match">();
  const picker = useRef<HTMLInputElement>(null);
  function choose(source: Source): void {
    setDialog(undefined);
    open(source);
  }
  async function read(input: HTMLInputElement): Promise<void> {
    const text = await input.files?.[0]?.text();
    input.value = "";
    if (text !== undefined) open({ from: "replay", text });
  }
  return (
    <>
      <button class="button" onClick={() => setDialog("New match")}>
        <Icon name="again" /> New match
      </button>
      <button class="button" onClick={() => setDialog("Scenes")}>
        <Icon name="flag" /> Scenes
      </button>
      <button class="button" onClick={() => picker.current!.click()}>
        Open a replay
      </button>
      <input ref={picker} type="file" hidden onChange={(event) => void read(event.currentTarget)} />
      {dialog && (
        <Dialog title={dialog} onClose={() => setDialog(undefined)}>
          {dialog === "Scenes" ? (
            <Scenes info={info} open={choose} />
          ) : (
            <PlanForm info={info} open={choose} />
          )}
        </Dialog>
      )}
    </>
  );
}

function TestForm({ bench, at }: { bench: Bench; at: number }): VNode {
  const [name, setName] = useState("");
  const [answer, setAnswer] = useState<{ files?: string[]; refusal?: string }>({});
  function submit(event: Event): void {
    event.preventDefault();
    post<{ files: string[] }>(`branches/${bench.id}/tests`, { at, name }).then(setAnswer, (error) =>
      setAnswer({ refusal: messageOf(error) }),
    );
  }
  if (answer.files) {
    const [test, scene, list] = answer.files;
    return (
      <p role="status">
        Saved. The test is <code>{test}</code>. It starts from <code>{scene}</code>, which{" "}
        <code>{list}</code> now lists as a scene.
      </p>
    );
  }
  return (
    <form class="stack" onSubmit={submit}>
      <label class="field">
        <span>Name</span>
        <input
          required
          autofocus
          maxLength={60}
          placeholder="last card"
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
      </label>
      {answer.refusal && (
        <p class="refusal" role="alert">
          {answer.refusal}
        </p>
      )}
      <button class="button primary">Save position {at}</button>
    </form>
  );
}

export function SaveTest({ bench }: { bench: Bench }): VNode {
  const [at, setAt] = useState<number>();
  return (
    <>
      <button class="button" onClick={() => setAt(bench.position)}>
        <Icon name="download" /> Save as a test
      </button>
      {at !== undefined && (
        <Dialog title="Save as a test" onClose={() => setAt(undefined)}>
          <TestForm bench={bench} at={at} />
        </Dialog>
      )}
    </>
  );
}
