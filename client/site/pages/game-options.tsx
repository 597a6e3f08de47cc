import type { VNode } from "preact";
import type { SeatRange } from "../../../rules/contract.ts";
import { parseOptions, seatRange } from "../../../rules/options.ts";
import type { GameInfo } from "../../../schema/api.ts";
import type { BrowserGame } from "../match/browser-game.ts";
import { optionsOf } from "../text/options.ts";
import { OptionField } from "./option-field.tsx";
import { Preview } from "./option-preview.tsx";

type Options = Record<string, unknown>;

/** What the player has entered so far. */
export interface Draft {
  values: Options;
  /** A map was picked from the list after one was pasted. The text stays in its box, unused. */
  prefersListedMap?: boolean;
}

/** No map's file has a slash in its name. */
const OWN_MAP = "/own";

function isBlank(value: unknown): boolean {
  return typeof value !== "string" || value.trim() === "";
}

/** The options that a match would be asked for with, less those left at their default. */
export function optionsIn(game: GameInfo, { values, prefersListedMap }: Draft): Options {
  const used = optionsOf(game).filter(({ key, format }) => {
    if (key === "mapText" && prefersListedMap) return false;
    return format === "textarea" ? !isBlank(values[key]) : values[key] !== undefined;
  });
  return Object.fromEntries(used.map(({ key }) => [key, values[key]]));
}

/** How many can play with these options. Undefined without the rules, and for bad options. */
export function rangeFor(game: BrowserGame | undefined, options: Options): SeatRange | undefined {
  try {
    return game?.rules && seatRange(game.rules, parseOptions(game.rules, options));
  } catch {
    return undefined;
  }
}

let carried: Draft | undefined;

/** Hands what has been entered to the form of the next page. */
export function carryDraft(draft: Draft): void {
  carried = draft;
}

export function takeDraft(): Draft {
  const draft = carried ?? { values: {} };
  carried = undefined;
  return draft;
}

interface Props {
  game: GameInfo;
  draft: Draft;
  onChange(draft: Draft): void;
}

/** A game's options. Its list `map` and its box `mapText` are two ways to make one choice. */
export function GameOptions({ game, draft, onChange }: Props): VNode {
  const { values, prefersListedMap } = draft;
  const fields = optionsOf(game);
  const defaults = Object.fromEntries(fields.map((field) => [field.key, field.default]));
  const long = fields.filter(({ format }) => format === "textarea");
  const ownMap = isBlank(values.mapText) ? undefined : long.find(({ key }) => key === "mapText");

  function change(key: string, value: unknown): void {
    if (value === OWN_MAP && key === "map") return onChange({ values });
    const listed = key === "map" || (key !== "mapText" && prefersListedMap);
    onChange({ values: { ...values, [key]: value }, prefersListedMap: listed });
  }

  function fieldFor(field: (typeof fields)[number]): VNode {
    const { key } = field;
    const value = values[key] === undefined ? field.default : values[key];
    const props = { key, schema: field, value, onChange: (next: unknown) => change(key, next) };
    if (key !== "map" || game.maps.length === 0) return <OptionField {...props} />;
    if (!ownMap) return <OptionField {...props} choices={game.maps} />;
    return (
      <OptionField
        {...props}
        schema={{ ...field, labels: { ...field.labels, [OWN_MAP]: ownMap.title } }}
        choices={[...game.maps, OWN_MAP]}
        value={prefersListedMap ? value : OWN_MAP}
      />
    );
  }

  return (
    <>
      <div class="fields">{fields.filter((field) => !long.includes(field)).map(fieldFor)}</div>
      {long.map((field) => (
        <details key={field.key}>
          <summary>{field.title}</summary>
          {fieldFor(field)}
          {field === ownMap && prefersListedMap && (
            <p class="hint">This text is not used, since you chose a map from the list.</p>
          )}
        </details>
      ))}
      {(game.maps.length > 0 || long.length > 0) && (
        <Preview game={game} options={{ ...defaults, ...optionsIn(game, draft) }} />
      )}
    </>
  );
}
