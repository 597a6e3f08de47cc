import type { GameInfo } from "../../../schema/api.ts";
import { capitalized } from "./wording.ts";

/** The part of JSON Schema that the site understands. */
export interface OptionSchema {
  type?: string | string[];
  title?: string;
  description?: string;
  default?: unknown;
  format?: string;
  enum?: unknown[];
  const?: unknown;
  anyOf?: OptionSchema[];
  oneOf?: OptionSchema[];
  minimum?: number;
  maximum?: number;
  multipleOf?: number;
  maxLength?: number;
  /** Words for values that mean more than they say, such as `{ 0: "No clock" }`. */
  labels?: Record<string, string>;
}

export function optionsOf(game: GameInfo): (OptionSchema & { key: string; title: string })[] {
  const properties = (game.options.properties ?? {}) as Record<string, OptionSchema>;
  return Object.entries(properties).map(([key, schema]) => ({
    ...schema,
    key,
    title: schema.title ?? capitalized(key),
  }));
}

export function valueInWords(value: unknown): string {
  if (value === null) return "none";
  if (typeof value === "boolean") return value ? "on" : "off";
  return typeof value === "string" ? value : JSON.stringify(value);
}

const MAX_VALUE_LENGTH = 24;

/** A few words for each option that is not at its default. */
export function optionsInWords(game: GameInfo, options: object): string[] {
  return optionsOf(game).flatMap(({ key, title, default: usual, format, labels }) => {
    // A replay has the text of whichever map was chosen, so this says nothing of the choice.
    if (format === "textarea") return [];
    const value = (options as Record<string, unknown>)[key];
    if (value === undefined || JSON.stringify(value) === JSON.stringify(usual)) return [];
    const words = valueInWords(value);
    if (labels && Object.hasOwn(labels, words)) return labels[words];
    if (value === true) return title;
    return `${title}: ${words.length > MAX_VALUE_LENGTH ? "custom" : words}`;
  });
}
