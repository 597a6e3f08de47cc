import { hasBot, hasLevels } from "../../bots/bot.ts";
import { isArena, isRealTime, versionOf, type TurnRules } from "../../rules/contract.ts";
import { isRecord } from "../../rules/data.ts";
import { SEMANTICS, type Header, type Level } from "../../rules/journal.ts";
import { parseOptions, seatRange } from "../../rules/options.ts";
import { Refusal } from "../../rules/text/refusal.ts";
import { stepLimitOf } from "../../rules/table.ts";
import { valuesOf } from "./declared.ts";
import type { Offering } from "../../server/loader/catalog.ts";

const MAX_VARIANTS = 12;
const MATCHES_PER_SKILL_MATCH = 5;

export type Player = Level | "random";

export interface Settings {
  matches: number;
  level: Player;
  seats?: number;
  options?: Record<string, unknown>;
  vary?: string;
  skillMatches?: number;
  maxSteps?: number;
  seed: string;
}

/** The game as one value of `--vary` makes it. */
export interface Variant {
  /** Such as "size 3". Empty if nothing is varied. */
  label: string;
  /** As they were given, with the defaults. */
  options: unknown;
  /** As a match is stored with them. */
  prepared: unknown;
  seats: number;
}

/** One match to play. */
export interface Fixture {
  header: Header;
  /** By seat. */
  players: Player[];
  maxSteps: number;
}

export interface Schedule {
  variants: Variant[];
  /** In the order of play, which spreads a run that is cut short over all its parts. */
  matches: { variant: number; skill: boolean; fixture: Fixture }[];
}

export function scheduleOf(offering: Offering, settings: Settings): Schedule {
  const { game } = offering;
  const { matches, level, seed } = settings;
  if (isArena(game.rules))
    throw new Refusal(`${game.name} is an arena, so it has no results to compare.`);
  const listsMoves = isRealTime(game.rules) || (game.rules as TurnRules).moves !== undefined;
  if (level === "random" ? !listsMoves : !hasBot(game)) {
    const advice = listsMoves ? "Give --level random." : "Give its rules moves().";
    throw new Refusal(`${game.name} has no ${level} player. ${advice}`);
  }
  const variants = variantsOf(offering, settings);
  const wanted = settings.skillMatches ?? Math.ceil(matches / MATCHES_PER_SKILL_MATCH);
  const maxSteps = settings.maxSteps ?? stepLimitOf(game.rules);

  const planned = variants.flatMap(({ prepared: options, seats }, variant) => {
    const header = {
      game: game.name,
      version: versionOf(game.rules),
      semantics: SEMANTICS,
      options,
      secret: "",
    };
    const series = (
      skill: boolean,
      count: number,
    ): (Schedule["matches"][0] & { place: number })[] =>
      Array.from({ length: count }, (_, index) => {
        const players = skill ? hardAmongEasy(seats, index) : new Array<Player>(seats).fill(level);
        const seeded = { ...header, seed: `${seed}-${skill ? "skill-" : ""}${index}` };
        return {
          variant,
          skill,
          fixture: { header: seeded, players, maxSteps },
          place: index / count,
        };
      });
    // Whole circuits of the seats, so that no seat's advantage passes for skill.
    const circuit = Math.max(2, seats);
    const skilled = hasLevels(game) ? circuit * Math.ceil(wanted / circuit) : 0;
    return [...series(false, matches), ...series(true, skilled)];
  });
  return { variants, matches: planned.sort((a, b) => a.place - b.place) };
}

/** The hard bot goes round the seats. Alone, it plays every second match. */
function hardAmongEasy(seats: number, index: number): Player[] {
  return Array.from({ length: seats }, (_, seat) =>
    seat === index % Math.max(2, seats) ? "hard" : "easy",
  );
}

function variantsOf(offering: Offering, { vary, options = {}, seats }: Settings): Variant[] {
  const known = Object.keys(fieldsOf(offering));
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Refusal(`--options: ${noSuchOption(offering, unknown)}`);
  if (vary === undefined) return [variantOf(offering, "", options, seats)];

  const [name, list] = vary.split(/=(.*)/s).map((part) => part.trim());
  const isOption = known.includes(name);
  if (!isOption && name !== "seats") throw new Refusal(`--vary: ${noSuchOption(offering, name)}`);
  const values =
    list === undefined ? everyValue(offering, name, options) : listed(offering, name, list);
  if (!values?.length || values.length > MAX_VARIANTS) {
    throw new Refusal(
      `--vary ${name}: list 1 to ${MAX_VARIANTS} values, as in --vary ${name}=A,B.`,
    );
  }
  return values.map((value) => {
    const label = `${name} ${String(value)}`;
    if (isOption) return variantOf(offering, label, { ...options, [name]: value }, seats);
    return variantOf(offering, label, options, Number(value));
  });
}

function fieldsOf({ info }: Offering): Record<string, unknown> {
  const { properties } = info.options as { properties?: unknown };
  return isRecord(properties) ? properties : {};
}

function noSuchOption(offering: Offering, name: string): string {
  const known = Object.keys(fieldsOf(offering)).join(", ") || "none";
  return `${offering.game.name} has no option "${name}". It has ${known}.`;
}

function everyValue(offering: Offering, name: string, options: object): unknown[] | undefined {
  const { game, maps } = offering;
  const fields = fieldsOf(offering);
  if (name === "map" && game.maps) return Object.keys(maps);
  if (Object.hasOwn(fields, name)) return valuesOf(fields[name]);
  const { min, max } = seatRange(game.rules, parseOptions(game.rules, options));
  return valuesOf({ type: "integer", minimum: Math.max(1, min), maximum: max });
}

function listed(offering: Offering, name: string, list: string): unknown[] {
  const isText = (fieldsOf(offering)[name] as { type?: string } | undefined)?.type === "string";
  const words = new Set(
    list
      .split(",")
      .map((word) => word.trim())
      .filter(Boolean),
  );
  return [...words].map((word) => {
    try {
      return isText ? word : (JSON.parse(word) as unknown);
    } catch {
      return word;
    }
  });
}

function variantOf(
  { game, maps }: Offering,
  label: string,
  given: object,
  wanted?: number,
): Variant {
  const options = parseOptions(game.rules, given);
  const prepared = game.prepare?.(options, maps) ?? options;
  const { min, max } = seatRange(game.rules, prepared);
  const seats = wanted ?? Math.min(max, Math.max(2, min));
  if (Number.isInteger(seats) && seats >= Math.max(1, min) && seats <= max)
    return { label, options, prepared, seats };
  const range = min === max ? min : `${Math.max(1, min)} to ${max}`;
  throw new Refusal(`With these options ${game.name} takes ${range} seats, not ${seats}.`);
}
