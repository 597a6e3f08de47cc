import type { Bot } from "../bots/bot.ts";
import { isRealTime, versionOf } from "../rules/contract.ts";
import type { InputOf, OptionsOf, OwnOf, Rules, SeatRange, SharedOf } from "../rules/contract.ts";
import { expectKeys } from "../rules/mistakes.ts";
import { openOptionsOf } from "../rules/options.ts";
import { expectSmooth, type Smooth } from "../rules/real-time/smooth.ts";
import type { SchemaClass } from "../schema/envelope.ts";
import type { Misfits } from "../schema/fit.ts";
import { inputSchemaOf } from "../schema/input.ts";
import { Json } from "../schema/json.ts";
import { defaultsOf, expectRated, type Rated } from "./rated.ts";

export interface GameSchemas {
  shared: SchemaClass;
  own?: SchemaClass;
  /** For a real-time game. Default: one that follows from the rules' `input`. */
  input?: SchemaClass;
  /** Arrays of `shared` or `own` that only ever grow. Their old items are not compared again. */
  appendOnly?: string[];
}

export type Pace = "live" | "slow";
// Taken from a method, so that its parameter is bivariant like those of the other functions.
type PaceOf<Options> = { of(options: Options): Pace }["of"];

/** A game's rules, joined to what carries, plays and shows them. */
export interface Game<R extends Rules = Rules> {
  /** The room's name, and its part of a URL: lower-case letters, digits and hyphens. */
  name: string;
  rules: R;
  /** @internal The build that it was loaded from. */
  build?: string;
  /** @internal The place of that build in the order in which the store first saw them. */
  buildNumber?: number;
  /** Browsers get the rules, for replays, the shuffle's check and local play. `predict` implies it. */
  publicRules?: boolean;
  /** What carries the views. `defineGame` fills in what its definition leaves out. */
  schema: GameSchemas;
  title?: string;
  /** One line for the front page. */
  description?: string;
  /** The rules and the controls, in a few lines. */
  help?: string[];
  /** An SVG document for the front page, 16 by 10. */
  picture?: string;
  /** Without one, a game that lists its moves gets the stock bot, unless it gives `false`. */
  bot?: Bot<R>;
  /** How many bots a player meets at `/play/:game`. Default: the fewest, but one if there is room. */
  bots?: number;
  /** How many can play, for the game's card, where options change that. Default: as by the default options. */
  players?: SeatRange;
  /** Options with which one player can play it alone. The game's card then offers that. */
  solo?: Partial<OptionsOf<R>>;
  /** Loads the module whose default export draws the game. Only browsers call it. */
  view?(): Promise<unknown>;
  /** For the generic view: lists with an item for each seat, such as "shared.scores". */
  bySeat?: string[];
  /** For the generic view: seats and lists of seats, such as "shared.trick.*.seat". */
  seatFields?: string[];
  spectators?: {
    /** Whoever watches gets the rules' `spectator` view during play too, secrets and all. */
    live?: boolean;
    /** With this many watching, a new spectator replaces the oldest. */
    max?: number;
    /** False keeps spectators out of a rated match until it is over. */
    whileRated?: boolean;
    /** A seat that is out gets the spectators' view, whenever they are let in. */
    leavers?: boolean;
  };
  /** The options that listings and the state show. Default: all that hold no free text. */
  publicOptions?: string[];
  /** Maps by name. The files in `--maps` with this extension join them. */
  maps?: {
    extension: string;
    shipped: Record<string, string>;
    /** Reads a file when the server starts. Returns warnings, or throws a `Refusal`. */
    check?(text: string, file: string): string[];
  };
  /** Makes the options self-contained before they are stored. May throw a `Refusal`. */
  prepare?(options: OptionsOf<R>, maps: Record<string, string>): OptionsOf<R>;
  /**
   * Fills the game's own caches for these options, in steps between which other matches go on. A
   * server runs it before `prepare`, and holds what it returns while the match runs or anyone is in its lobby.
   */
  warmUp?(options: OptionsOf<R>): Iterator<unknown, unknown>;
  /**
   * "live" is for players who are all there: the lobby waits for them, and keeps for minutes. A "slow"
   * match starts without them. Default: as "slow", but a short first deadline waits for its player.
   */
  pace?: Pace | PaceOf<OptionsOf<R>>;
  /** A seat goes out after this long without a connection. Default: never. */
  awayMs?: number;
  /**
   * Once a player has been without a connection for this long, their deadlines pass at once while
   * another player is there to wait for them. They keep their seat. Default: 20 seconds, where a
   * late seat plays on and has neither a time bank nor an hour for its move.
   */
  skipAfterMs?: number;
  /** How often a real-time game sends its state: 30, 15, 10 or fewer. Default: 15. */
  patchesPerSecond?: number;
  /** The numbers of a real-time game that `frame()` draws between patches: "shared.cars.*.x". */
  smooth?: Smooth;
  /** The lobby offers to host the match on a shared screen, without a seat. */
  tableScreen?: boolean;
  /** The options that a rated match may change, and the ratings that they lead to. Default: none. */
  rated?: Rated<OptionsOf<R>>;
  /** What ranks players. Default: their rating. */
  leaderboard?: "rating" | "score";
  /** What the outcome's scores count, in the plural, such as "kills". */
  scoreUnit?: string;
  /** Earlier versions of this game, which finish and replay the matches that they began. */
  earlier?: Game[];
}

type SchemasOf<R extends Rules, Shared, Own, Input> = {
  shared: Shared;
  appendOnly?: ((keyof SharedOf<R> | keyof NonNullable<OwnOf<R>>) & string)[];
} & ([OwnOf<R>] extends [undefined] ? unknown : { own: Own }) &
  (R extends { step: unknown } ? { input?: Input } : unknown);

type MisfitsOf<R extends Rules, Shared, Own, Input> =
  | Misfits<Shared, SharedOf<R>, "shared">
  | ([OwnOf<R>] extends [undefined] ? never : Misfits<Own, OwnOf<R>, "own">)
  | (SchemaClass extends Input ? never : Misfits<Input, InputOf<R>, "input">);

// The compiler opens its message with a missing property's name, so that name is the sentence.
type Fitted<Schemas, Misfit extends string> = [Misfit] extends [never]
  ? Schemas
  : { [Key in keyof (Record<Misfit, never> & Schemas)]: unknown };

type PathFrom<Root extends string, Data> =
  | Root
  | `${Root}.${(Data extends unknown ? keyof Data & string : never) | "*"}${"" | `.${string}`}`;
type PathIn<R extends Rules> = PathFrom<"shared", SharedOf<R>> | PathFrom<"own", OwnOf<R>>;

type Definition<R extends Rules, Shared, Own, Input> = Omit<
  Game<R>,
  "schema" | "publicOptions" | "rated" | "bot" | "bySeat" | "seatFields"
> & {
  bot?: Bot<R> | false;
  rated?: Rated<OptionsOf<R>> & { options: readonly (keyof OptionsOf<R> & string)[] };
  bySeat?: PathIn<R>[];
  seatFields?: PathIn<R>[];
  publicOptions?: (keyof OptionsOf<R> & string)[];
  /** Without one, any JSON travels. With one, views take fewer bytes, and only its fields leave. */
  schema?: unknown extends SharedOf<R>
    ? // Rules with an error in them have no known views, and their schema is not to blame.
      GameSchemas
    : Fitted<SchemasOf<R, Shared, Own, Input>, MisfitsOf<R, Shared, Own, Input>>;
};

/** Makes a game of rules. It fails to compile if a view and a declared schema differ in a field. */
export function defineGame<
  R extends Rules,
  Shared extends SchemaClass,
  Own extends SchemaClass,
  Input extends SchemaClass,
>(definition: Definition<R, Shared, Own, Input>): Game<R> {
  const game = definition as unknown as Declared;
  try {
    expectSound(game);
    return { ...game, schema: schemasOf(game) } as unknown as Game<R>;
  } catch (cause) {
    throw new TypeError(`defineGame("${game.name}"): ${(cause as Error).message}`, { cause });
  }
}

type Declared = Omit<Game, "schema"> & { schema?: GameSchemas };

const KEYS = [
  ..."name rules schema title description help picture view smooth patchesPerSecond".split(" "),
  ..."bySeat seatFields".split(" "),
  ..."bot bots players solo spectators tableScreen rated leaderboard scoreUnit".split(" "),
  ..."publicOptions publicRules maps prepare warmUp pace awayMs skipAfterMs".split(" "),
  ..."earlier build buildNumber".split(" "),
];

function expectSound(game: Declared): void {
  const { name, rules, smooth, earlier = [], spectators = {}, bot } = game;
  expectKeys("it", game, KEYS);
  expectKeys("its spectators", spectators, ["live", "max", "whileRated", "leavers"]);
  if (bot) expectKeys("its bot", bot, ["move", "weight", "searches", "paceMs"]);
  if (typeof name !== "string" || !/^[a-z][a-z0-9-]{0,31}$/.test(name)) {
    throw new TypeError(
      "the name must be a lower-case letter and up to 31 more, digits or hyphens",
    );
  }
  if (!rules) throw new TypeError("give it rules, from turnRules(), flowRules() or tickRules()");
  if (game.rated) expectRated(game.rated, defaultsOf(rules));
  if (smooth !== undefined) expectSmooth(smooth);
  for (const key of ["bySeat", "seatFields"] as const) {
    const paths = game[key] ?? [];
    if (!Array.isArray(paths) || !paths.every((path) => /^(shared|own)(\.[^.[\]]+)*$/.test(path))) {
      throw new TypeError(`its ${key} must be a list of paths, such as ["shared.players"]`);
    }
  }
  if (earlier.some((old) => versionOf(old.rules) >= versionOf(rules))) {
    throw new TypeError(`its earlier rules must have a version below ${versionOf(rules)}`);
  }
}

function schemasOf({ rules, schema }: Declared): GameSchemas {
  const hasOwn = (rules.own ?? rules.spectator) !== undefined;
  const views = schema ?? { shared: Json, ...(hasOwn && { own: Json }) };
  if (!views.shared)
    throw new TypeError("give it schema.shared, which carries the rules' shared()");
  if (hasOwn && !views.own) throw new TypeError("its rules need schema.own");
  if (!isRealTime(rules)) return views;
  return { ...views, input: schema?.input ?? inputSchemaOf(rules.input) };
}

/** The games among a module's exports, less those that are another's earlier version. */
export function gamesIn(exported: object): Game[] {
  const games = [...new Set(Object.values(exported).filter(isGame))];
  return games.filter((game) => !games.some(({ earlier }) => earlier?.includes(game)));
}

function isGame(value: unknown): value is Game {
  const game = value as Partial<Game> | null | undefined;
  return typeof game?.name === "string" && typeof game.rules?.setup === "function" && !!game.schema;
}

export function hasPublicRules({ publicRules, rules }: Game): boolean {
  return publicRules === true || rules.predict !== undefined;
}

export function publicOptionsOf(game: Game, options: unknown): Record<string, unknown> {
  const all = Object.entries(options as object);
  const shown = game.publicOptions ?? openOptionsOf(game.rules);
  return Object.fromEntries(all.filter(([key]) => shown.includes(key)));
}
