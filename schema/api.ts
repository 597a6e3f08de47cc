// What the HTTP API answers. The server's OpenAPI description is made from these shapes, and so
// are the types that the server and the site share. Browsers import the types alone.
import { z } from "zod";

const timestamp = z.number().describe("Milliseconds since 1970.");

export const guestShape = z
  .object({
    id: z.string(),
    name: z.string(),
    token: z.string().describe("Send it as `Authorization: Bearer TOKEN`."),
  })
  .meta({ id: "Guest" });
export type Guest = z.infer<typeof guestShape>;

export const gameInfoShape = z
  .object({
    name: z.string(),
    title: z.string(),
    description: z.string(),
    help: z.array(z.string()),
    realTime: z.boolean(),
    arena: z.boolean().describe("Its matches never end, and players come and go."),
    seats: z.object({ min: z.int(), max: z.int() }).describe("With the default options."),
    players: z
      .object({ min: z.int(), max: z.int() })
      .describe("With any options, as far as the game says."),
    solo: z
      .record(z.string(), z.unknown())
      .optional()
      .describe("For a game that others play too: the options with which one plays it alone."),
    options: z
      .record(z.string(), z.unknown())
      .describe("JSON Schema, with each option's title and default."),
    maps: z.array(z.string()).describe("The names that the option `map` may take."),
    bots: z
      .int()
      .optional()
      .describe("How many bots a player meets at `/play/:game`; absent if the game has no bot."),
    levels: z.boolean().describe("Whether its bots play differently at each level."),
    tableScreen: z.boolean(),
    publicRules: z.boolean().describe("Whether browsers get the rules, and so can play it alone."),
    kinds: z
      .array(z.string())
      .describe("The names of its ratings. The first is that of the default options."),
    leaderboard: z.enum(["rating", "score"]),
    bestScore: z.enum(["highest", "lowest"]).optional().describe("Which way scores go."),
    scoreUnit: z.string().optional().describe("What a score counts, in the plural."),
    bySeat: z.array(z.string()).describe("Paths in a view to lists with an item for each seat."),
    seatFields: z.array(z.string()).describe("Paths in a view to numbers that are seats."),
    build: z.string().optional().describe("The build with which new matches begin."),
    module: z
      .string()
      .optional()
      .describe("The module that draws it, relative to the site's root."),
    picture: z.string().optional().describe("An SVG document."),
  })
  .meta({ id: "GameInfo" });
export type GameInfo = z.infer<typeof gameInfoShape>;

const seatSummaryShape = z.object({ player: z.string(), name: z.string(), bot: z.boolean() });
export type SeatSummary = z.infer<typeof seatSummaryShape>;

export const listedMatchShape = z
  .object({
    id: z.string(),
    game: z.string(),
    phase: z.enum(["lobby", "playing"]),
    table: z.string(),
    options: z.record(z.string(), z.unknown()),
    seats: z.array(seatSummaryShape),
    maxSeats: z.int(),
    joinable: z.boolean(),
    watchable: z.boolean(),
    rated: z.boolean(),
    createdAt: timestamp,
  })
  .meta({ id: "ListedMatch", description: "A public match that is open or being played." });
export type ListedMatch = z.infer<typeof listedMatchShape>;

export const outcomeShape = z
  .object({
    winners: z.array(z.int()).describe("Seats."),
    reason: z.string(),
    scores: z.record(z.int(), z.number()).optional().describe("By seat."),
    teams: z.array(z.array(z.int())).optional().describe("Seats that played together."),
    ranks: z.record(z.int(), z.int()).optional().describe("By seat; 1 is first."),
    halted: z.literal(true).optional().describe("The server ended the match, not its rules."),
  })
  .meta({ id: "Outcome" });

export const matchSummaryShape = z
  .object({
    id: z.string(),
    game: z.string(),
    version: z.int(),
    build: z.string().optional().describe("The build of the rules with which it began."),
    phase: z.enum(["lobby", "playing", "over"]),
    arena: z.literal(true).optional().describe("An arena never ends, and has no replay."),
    open: z
      .boolean()
      .describe("Whether the match can be joined. A finished one closes when all have left."),
    private: z.boolean(),
    rated: z.boolean(),
    createdAt: timestamp,
    endedAt: timestamp.optional(),
    seats: z.array(seatSummaryShape.extend({ ratingChange: z.number().optional() })),
    outcome: outcomeShape.optional(),
    rematch: z
      .string()
      .optional()
      .describe(
        "The id of the next match, if the players agreed on one. Of a private match, only its players are told.",
      ),
  })
  .meta({ id: "MatchSummary" });
export type MatchSummary = z.infer<typeof matchSummaryShape>;

export const rankingShape = z
  .object({
    game: z.string(),
    kind: z.string().optional().describe("Which of the game's ratings. Absent for its first."),
    player: z.string(),
    name: z.string(),
    rating: z.number().describe("A cautious estimate of skill. A new player has 1000."),
    best: z.number().nullable().describe("The best score in one rated match, if there is one."),
    matches: z.int(),
    wins: z.int(),
  })
  .meta({ id: "Standing", description: "A player's record in one game." });
export type Ranking = z.infer<typeof rankingShape>;

export const profileShape = z
  .object({
    id: z.string(),
    name: z.string(),
    standings: z.array(rankingShape),
    history: z
      .array(matchSummaryShape)
      .describe("Finished matches, newest first. Private ones need the player's own token."),
    older: z.boolean().describe("Whether there are finished matches before these."),
  })
  .meta({ id: "Profile" });
export type Profile = z.infer<typeof profileShape>;

const unfinishedShape = matchSummaryShape.extend({
  yourTurn: z.boolean().describe("The match is waiting for the caller's move."),
  msLeft: z.number().optional().describe("Until the deadline, whoever's turn it is."),
});

export const meShape = z
  .object({ id: z.string(), name: z.string(), unfinished: z.array(unfinishedShape) })
  .meta({ id: "Me" });
export type Me = z.infer<typeof meShape>;

export const siteInfoShape = z
  .object({
    networkUrl: z
      .string()
      .optional()
      .describe("The site's root for other devices on the network; absent on loopback."),
    notice: z.string().describe("The operator's word to everyone, or empty."),
    stalled: z.boolean().describe("The store cannot be written just now."),
    development: z.boolean(),
    ownLogin: z
      .boolean()
      .describe("The application around the site says who is playing, and there are no guests."),
  })
  .meta({ id: "SiteInfo" });
export type SiteInfo = z.infer<typeof siteInfoShape>;

export const turnShape = z
  .object({
    phase: z.enum(["lobby", "playing", "over"]),
    seat: z.int(),
    out: z.string().optional().describe("Why the seat is out, if it is."),
    view: z
      .object({
        shared: z.unknown(),
        own: z.unknown().optional(),
        fixed: z.unknown().optional(),
        question: z.unknown().optional().describe("In a flow: what the seat is being asked."),
        actions: z
          .array(z.unknown())
          .readonly()
          .optional()
          .describe("In a flow's turn: what the seat can do."),
        log: z.array(z.unknown()).readonly().optional(),
      })
      .optional()
      .describe("Absent before the start, and once a finished match has closed."),
    canMove: z.boolean().describe("The seat is awaited, and has something to do."),
    moves: z.array(z.unknown()).describe("What it may do now, if the game lists its moves."),
    wait: z.int().describe("The number of the wait, for a move to name."),
    msLeft: z.int().optional().describe("Until the deadline, if there is one."),
    banks: z.array(z.int()).optional().describe("Each seat's time bank, in a game with a clock."),
    outcome: outcomeShape.optional(),
  })
  .meta({ id: "Turn" });
export type Turn = z.infer<typeof turnShape>;

export const healthShape = z
  .object({ ok: z.boolean(), trouble: z.string().optional() })
  .meta({ id: "Health" });

export const failureShape = z
  .object({
    code: z.int().describe("The HTTP status again."),
    error: z.string().describe("A sentence for people."),
    reason: z.string().optional().describe("A refusal's code for programs, such as `notYourTurn`."),
  })
  .meta({ id: "Failure" });
