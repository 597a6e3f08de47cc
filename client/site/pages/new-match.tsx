import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../rules/refusal.ts";
import type { GameInfo } from "../../../schema/api.ts";
import type { Plan } from "../match/entering.ts";
import { loadGame, loadView } from "../match/load-game.ts";
import { Icon, type IconName } from "../parts/icon.tsx";
import { botLevel, LevelChoice } from "../parts/level.tsx";
import { optionsOf } from "../text/options.ts";
import { playsAtOnce, useStarter } from "../match/starter.ts";
import { OptionField } from "./option-field.tsx";

type Options = Record<string, unknown>;

const PREVIEW_AFTER_MS = 250;

/** The game's own picture of the options, or its word on what is wrong with them. */
function Preview({ game, options }: { game: GameInfo; options: Options }): VNode {
  const element = useRef<HTMLDivElement>(null);
  const [fault, setFault] = useState("");
  useEffect(() => {
    let wanted = true;
    async function draw(): Promise<void> {
      const view = await loadView(await loadGame(game));
      if (!wanted) return;
      element.current!.replaceChildren();
      view.preview?.(element.current!, options);
      setFault("");
    }
    const timer = setTimeout(() => {
      draw().catch((error: unknown) => setFault(messageOf(error)));
    }, PREVIEW_AFTER_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [JSON.stringify(options)]);
  return (
    <>
      <div ref={element} class="preview" />
      {fault && (
        <p class="refusal" role="alert">
          {fault}
        </p>
      )}
    </>
  );
}

export function NewMatch({ game }: { game: GameInfo }): VNode {
  const { start, busy, refusal } = useStarter(game);
  const [changed, setChanged] = useState<Options>({});
  const [table, setTable] = useState("");
  const [seed, setSeed] = useState("");
  const [listed, setListed] = useState(false);
  const form = useRef<HTMLFormElement>(null);
  const fields = optionsOf(game);
  const options = Object.fromEntries(
    fields.map((field) => [
      field.key,
      changed[field.key] === undefined ? field.default : changed[field.key],
    ]),
  );
  const long = fields.filter(({ format }) => format === "textarea");
  const previews = game.maps.length > 0 || long.length > 0;
  const named = table.trim() !== "";

  function begin(how: Plan["how"]): void {
    if (!form.current!.reportValidity()) return;
    if (how === "quick") return start({ how, options: changed, table: table || undefined });
    const open = how !== "bots" && listed && seed === "";
    start({
      how,
      options: changed,
      level: botLevel.get(),
      private: !open,
      table: table || undefined,
      seed: seed || undefined,
    });
  }

  const fieldFor = (field: (typeof fields)[number]): VNode => (
    <OptionField
      key={field.key}
      schema={field}
      choices={field.key === "map" && game.maps.length > 0 ? game.maps : undefined}
      value={options[field.key]}
      onChange={(value) => setChanged((old) => ({ ...old, [field.key]: value }))}
    />
  );

  const button = (how: Plan["how"], icon: IconName, text: string, disabled = false): VNode => (
    <button
      type="button"
      class={how === "bots" ? "button primary" : "button"}
      aria-busy={busy === how}
      disabled={disabled}
      onClick={() => begin(how)}
    >
      <Icon name={icon} />
      {text}
    </button>
  );

  return (
    <form ref={form} class="panel new-match" onSubmit={(event) => event.preventDefault()}>
      <h2>New match</h2>
      <div class="fields">{fields.filter((field) => !long.includes(field)).map(fieldFor)}</div>
      {long.map((field) => (
        <details key={field.key}>
          <summary>{field.title}</summary>
          {fieldFor(field)}
        </details>
      ))}
      {previews && <Preview game={game} options={options} />}
      <details>
        <summary>Table name, privacy and seed</summary>
        <div class="fields">
          <OptionField
            schema={{
              type: "string",
              title: "Table name",
              description: "People who give the same name and options meet.",
            }}
            value={table}
            onChange={(value) => setTable((value as string | undefined) ?? "")}
          />
          <OptionField
            schema={{
              type: "string",
              title: "Seed",
              description:
                "The same seed gives the same draws. Such a match is private and unrated.",
            }}
            value={seed}
            onChange={(value) => setSeed((value as string | undefined) ?? "")}
          />
          <OptionField
            schema={{
              type: "boolean",
              title: "Private",
              description: "Only those with your invitation can join or watch.",
            }}
            value={!listed || seed !== ""}
            onChange={(value) => setListed(!value)}
          />
        </div>
      </details>
      <div class="starts stack">
        {refusal && (
          <p class="refusal" role="alert">
            {refusal}
          </p>
        )}
        {playsAtOnce(game) && (
          <div class="row spread">
            {(game.bots ?? 0) > 0 && <LevelChoice />}
            {button("bots", "play", "Play now")}
          </div>
        )}
        <div class="row spread">
          {button("invite", "friends", "Invite friends")}
          {button("quick", "bolt", named ? "Meet at this table" : "Quick match", seed !== "")}
          {game.tableScreen && button("screen", "screen", "Host on this screen")}
        </div>
      </div>{" "}
    </form>
  );
}
