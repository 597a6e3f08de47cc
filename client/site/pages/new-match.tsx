import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { GameInfo } from "../../../schema/api.ts";
import { useLoad } from "../data/loading.ts";
import type { Entering } from "../lobby/entering.ts";
import { loadGame } from "../match/load-game.ts";
import { playsAtOnce, useStarter } from "../lobby/starter.ts";
import { Icon, type IconName } from "../parts/icon.tsx";
import { botLevel, LevelChoice } from "../parts/level.tsx";
import { carryDraft, GameOptions, optionsIn, rangeFor, type Draft } from "./game-options.tsx";
import { OptionField } from "./option-field.tsx";

/** Whatever its letters, a name of this length is within the server's limit. */
const MAX_TABLE_LENGTH = 80;
const MAX_SEED_LENGTH = 200;

/** Whether these options leave room for one player only. Bad ones are refused elsewhere. */
function useAlone(game: GameInfo, options: Record<string, unknown>): boolean {
  const { value: loaded } = useLoad(() => loadGame(game), []);
  return (rangeFor(loaded, options) ?? game.seats).max === 1;
}

function showOpened({ target }: Event): void {
  if (target instanceof HTMLDetailsElement && target.open)
    target.scrollIntoView({ block: "nearest" });
}

export function NewMatch({ game }: { game: GameInfo }): VNode {
  const { start, busy, refusal, clear } = useStarter(game);
  const [draft, setDraft] = useState<Draft>({ values: {} });
  const [typedTable, setTable] = useState("");
  const [seed, setSeed] = useState("");
  const [listed, setListed] = useState(false);
  const form = useRef<HTMLFormElement>(null);
  const options = optionsIn(game, draft);
  const alone = useAlone(game, options);
  const table = typedTable.trim() || undefined;
  const isPrivate = !listed || seed !== "";
  const playsNow = alone || playsAtOnce(game);
  const usual = table && !alone ? "quick" : playsNow ? "bots" : "invite";
  useLayoutEffect(clear, [draft, typedTable, seed]);

  function begin(how: Entering["how"]): void {
    if (!form.current!.reportValidity()) return;
    const plan = { how, options, seed: seed || undefined };
    if (how === "bots") start({ ...plan, level: botLevel.get() });
    else if (how === "quick" && !table) start(plan);
    else start({ ...plan, table, private: isPrivate });
  }

  // Enter in a field presses the form's first submit button.
  const button = (how: Entering["how"], icon: IconName, text: string, disabled = false): VNode => (
    <button
      type={how === usual ? "submit" : "button"}
      class={how === usual ? "button primary" : "button"}
      aria-busy={busy === how}
      disabled={disabled}
      onClick={(event) => {
        event.preventDefault();
        begin(how);
      }}
    >
      <Icon name={icon} />
      {text}
    </button>
  );

  return (
    <form ref={form} class="panel new-match" onToggleCapture={showOpened}>
      <h2>{game.arena ? "Enter the arena" : "New match"}</h2>
      <GameOptions game={game} draft={draft} onChange={setDraft} />
      <details>
        <summary>Table name, privacy and seed</summary>
        <div class="fields">
          <OptionField
            schema={{
              type: "string",
              title: "Table name",
              description:
                "People who give the same name and privacy meet. The first to come sets the options.",
              maxLength: MAX_TABLE_LENGTH,
            }}
            value={typedTable}
            onChange={(value) => setTable((value as string | undefined) ?? "")}
          />
          <OptionField
            schema={{
              type: "string",
              title: "Seed",
              description:
                "The same seed gives the same draws. Such a match is private and unrated.",
              maxLength: MAX_SEED_LENGTH,
            }}
            value={seed}
            onChange={(value) => setSeed((value as string | undefined) ?? "")}
          />
          <OptionField
            schema={{
              type: "boolean",
              title: "Private",
              description: table
                ? "Unlisted and unrated. Only those who have the link or the name can come."
                : "Unlisted and unrated. Only those you invite can come. A quick match is always public.",
            }}
            value={isPrivate}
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
        {playsNow && (
          <div class="row spread">
            {(game.bots ?? 0) > 0 && !alone && !game.arena && <LevelChoice game={game} />}
            {button("bots", "play", game.arena ? "Play" : "Play now")}
          </div>
        )}
        {!alone && (
          <div class="row spread">
            {button("invite", "friends", "Invite friends")}
            {table
              ? button("quick", "bolt", "Meet at this table")
              : !game.arena && button("quick", "bolt", "Quick match", seed !== "")}
            {game.tableScreen && button("screen", "screen", "Host on this screen")}
            {game.publicRules && !game.realTime && (
              <a class="button" href={`local/${game.name}`} onClick={() => carryDraft(draft)}>
                <Icon name="again" />
                Pass and play
              </a>
            )}
          </div>
        )}
      </div>
    </form>
  );
}
