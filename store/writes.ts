import type { MatchRecord, Sleep, Verdict, Write } from "../match/stored.ts";
import type { MatchSummary } from "../schema/api.ts";
import type { MatchEndEvent } from "../server/application/hooks.ts";
import { charge, overAllowance, type Allowance } from "./allowance.ts";
import type { Append } from "./batches.ts";
import { turnOf } from "./clock.ts";
import { addRun } from "./journal.ts";
import { announceEnd, announceScore, dropReminders, remind } from "./outbox.ts";
import { addScore, rateMatch } from "./ratings.ts";
import { dropSnapshot, keepSnapshot } from "./snapshots.ts";
import { query, queryOne, type Work } from "./sql.ts";

/** A row of `open_matches`. */
interface Hold {
  epoch: number;
  length: number;
  started: number;
  ended: number;
}

/** A write does not follow on from what is stored of its match. */
export class Gap extends Error {
  override name = "Gap";
}

/** Whether a write only adds entries, as nearly all do. Each database has a fast path for these. */
export function isPlain(write: Write): boolean {
  const { entries, record, roster, snapshot, ending, sleep, chat, reminders, scores } = write;
  const more =
    write.build ??
    record ??
    roster ??
    snapshot ??
    ending ??
    sleep ??
    chat ??
    scores ??
    reminders?.length;
  return entries.length > 0 && !more;
}

/** The process that commits. */
export interface Writer {
  owner: string;
  /** The store's clock. */
  now: number;
  allowance?: Allowance;
}

/** Applies any write, within a transaction that has the match and its creator to itself. */
export function* applyWrite({ write, json }: Append, writer: Writer): Work<Verdict> {
  const { id, record, roster, snapshot, ending, sleep, chat } = write;
  const created = record !== undefined && (yield* create(write, record, writer));
  const hold = created
    ? { epoch: write.epoch, length: 0, started: 0, ended: 0 }
    : yield* queryOne<Hold>(
        `SELECT epoch, length, started, ended FROM open_matches WHERE id = $1`,
        id,
      );
  if (hold?.epoch !== write.epoch) return "fenced";
  if (record && !created && !(yield* isRecordOf(id, record))) return "fenced";

  if (chat) yield* addChat(id, chat);
  const length = write.first + write.entries.length;
  const isRepeat = length <= hold.length && (write.first < hold.length || hold.ended === 1);
  if (isRepeat) return "committed";
  if (hold.ended) throw new Error(`Match ${id} is over, and takes no more entries.`);
  if (write.first !== hold.length) {
    throw new Gap(`Match ${id} has ${hold.length} entries, so ${write.first} is not the next.`);
  }

  const started =
    hold.started === 1 ||
    roster?.phase === "playing" ||
    write.entries.some((entry) => entry.type === "start");
  yield* query(
    `UPDATE open_matches SET length = $2, started = $3, ended = $4, origin = coalesce($5, origin),
       due_at = $6, awaited = $7, alone_since = NULL, bytes = bytes + $8 WHERE id = $1`,
    id,
    length,
    Number(started),
    Number(ending !== undefined),
    ...turnOf(write, writer.now),
    Buffer.byteLength(json),
  );
  if (write.entries.length > 0) yield* addRun(id, write.first, json);
  if (write.build) yield* query(`UPDATE matches SET upgraded = $2 WHERE id = $1`, id, write.build);
  if (snapshot) yield* keepSnapshot(id, snapshot, write.cut);
  if (write.scores) yield* keepScores(write, length);
  for (const reminder of write.reminders ?? []) yield* remind(id, length, reminder);
  if (ending) yield* end(id, roster!, ending, started);
  else if (roster && !created) yield* reseat(id, roster);
  if (sleep) yield* putToSleep(id, sleep);
  return "committed";
}

function* keepScores(write: Append["write"], length: number): Work {
  const { id, scores = [], lowestWins = false, announcesScores } = write;
  const { header, ratable, kind = "", creator } = JSON.parse(yield* recordOf(id)) as MatchRecord;
  const { game, seed } = header;
  const isPractice = seed !== undefined && creator !== "";
  for (const [index, scored] of scores.entries()) {
    if (ratable) yield* addScore({ game, kind, lowestWins }, scored);
    if (!announcesScores || isPractice) continue;
    yield* announceScore({ id, life: `${id}.${length}.${index}`, game, ...scored, rated: ratable });
  }
}

/** The epoch rises, so that no write of the room that has closed can follow. */
function* putToSleep(id: string, sleep: Sleep): Work {
  const { wakeAt, aloneSince, awaySince, table, listed } = sleep;
  yield* query(
    `UPDATE open_matches SET owner = 'asleep', claim = '', epoch = epoch + 1,
       wake_at = origin + $2, alone_since = $3, table_key = $4, listed = $5, away_since = $6
     WHERE id = $1`,
    id,
    wakeAt === undefined ? null : Math.ceil(wakeAt),
    Math.round(aloneSince),
    table ?? null,
    listed ? JSON.stringify(listed) : null,
    awaySince ? JSON.stringify(awaySince) : null,
  );
}

function* addChat(id: string, { add, drop }: NonNullable<Write["chat"]>): Work {
  for (const line of add) {
    const text = `INSERT INTO chat (match_id, number, line) VALUES ($1, $2, $3)
      ON CONFLICT (match_id, number) DO UPDATE SET line = excluded.line`;
    yield* query(text, id, line.number, JSON.stringify(line));
  }
  for (const number of drop) {
    yield* query(`DELETE FROM chat WHERE match_id = $1 AND number = $2`, id, number);
  }
}

/** False if the id is taken, or the creator is over their allowance. */
function* create(write: Append["write"], record: MatchRecord, writer: Writer): Work<boolean> {
  const { id, epoch, roster = { phase: "lobby", seats: [] } } = write;
  const { creator, createdAt, rematchOf } = record;
  const address = write.address ?? (rematchOf && (yield* addressOf(rematchOf))) ?? "";
  const payer = { id: creator, address };
  if (creator && (yield* overAllowance(writer.allowance ?? {}, payer, createdAt))) return false;
  const inserted = yield* query(
    `INSERT INTO matches (id, record, created_at, phase, seats, rated, build)
     VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (id) DO NOTHING RETURNING id`,
    id,
    JSON.stringify(record),
    Math.round(createdAt),
    roster.phase,
    JSON.stringify(summariesOf(roster)),
    ratedSoFar(record, roster),
    record.header.build ?? null,
  );
  if (inserted.length === 0) return false;
  yield* query(
    `INSERT INTO open_matches (id, owner, claim, epoch, length, started, ended, creator, address)
     VALUES ($1, $2, '', $3, 0, 0, 0, $4, $5)`,
    id,
    writer.owner,
    epoch,
    creator,
    address,
  );
  const members = membersOf(record, roster);
  // A creator who has yet to take their seat counts already.
  if (creator !== "" && roster.seats.length === 0) members.add(creator);
  for (const player of members) yield* addMember(id, player);
  if (rematchOf !== undefined) {
    yield* query(`UPDATE matches SET rematch = $2 WHERE id = $1`, rematchOf, id);
  }
  return true;
}

function* addressOf(id: string): Work<string | undefined> {
  const text = `SELECT address FROM open_matches WHERE id = $1`;
  return (yield* queryOne<{ address: string }>(text, id))?.address;
}

function* recordOf(id: string): Work<string> {
  const text = `SELECT record FROM matches WHERE id = $1`;
  return (yield* queryOne<{ record: string }>(text, id))!.record;
}

/** Tells a repeated creation from another match that drew the same id. */
function* isRecordOf(id: string, record: MatchRecord): Work<boolean> {
  return (yield* recordOf(id)) === JSON.stringify(record);
}

function* addMember(id: string, player: string): Work {
  yield* query(`INSERT INTO members (match_id, player) VALUES ($1, $2)`, id, player);
}

export type Roster = NonNullable<Write["roster"]>;

function summariesOf({ seats }: Roster): MatchSummary["seats"] {
  return seats.map(({ player, name, bot }) => ({ player, name, bot }));
}

function ratedSoFar({ ratable, arena }: MatchRecord, { seats }: Roster): number {
  return Number(ratable && !arena && !seats.some(({ bot, wasBot }) => bot || wasBot));
}

function membersOf({ creator, creatorWatches }: MatchRecord, { seats }: Roster): Set<string> {
  const members = new Set(seats.filter((s) => !s.bot && !s.left).map((s) => s.player));
  if (creator !== "" && creatorWatches) members.add(creator);
  return members;
}

function* reseat(id: string, roster: Roster): Work {
  const [row] = yield* query<{ record: string; rated: number }>(
    `UPDATE matches SET phase = $2, seats = $3 WHERE id = $1 RETURNING record, rated`,
    id,
    roster.phase,
    JSON.stringify(summariesOf(roster)),
  );
  const record = JSON.parse(row.record) as MatchRecord;
  const rated = ratedSoFar(record, roster);
  if (rated !== row.rated) yield* query(`UPDATE matches SET rated = $2 WHERE id = $1`, id, rated);
  const wanted = membersOf(record, roster);
  const text = `SELECT player FROM members WHERE match_id = $1`;
  for (const { player } of yield* query<{ player: string }>(text, id)) {
    if (wanted.delete(player)) continue;
    yield* query(`DELETE FROM members WHERE match_id = $1 AND player = $2`, id, player);
  }
  for (const player of wanted) yield* addMember(id, player);
}

function* end(
  id: string,
  roster: Roster,
  ending: NonNullable<Write["ending"]>,
  started: boolean,
): Work {
  const { result, at, places, lowestWins = false } = ending;
  const { outcome } = result;
  const recordJson = yield* recordOf(id);
  const record = JSON.parse(recordJson) as MatchRecord;
  const seats = summariesOf(roster);
  const { game } = record.header;
  const rated = ending.rated && !record.arena && places !== undefined;
  if (rated) {
    const changes = yield* rateMatch({
      game,
      kind: record.kind ?? "",
      roster: roster.seats,
      outcome,
      places,
      lowestWins,
    });
    for (const [seat, change] of changes) seats[seat].ratingChange = change;
  }
  const [seatsJson, resultJson] = [JSON.stringify(seats), JSON.stringify(result)];
  yield* query(
    `UPDATE matches SET phase = 'over', seats = $2, rated = $3, ended_at = $4, result = $5
     WHERE id = $1`,
    id,
    seatsJson,
    Number(rated),
    Math.round(at),
    resultJson,
  );
  yield* charge(id, Buffer.byteLength(recordJson + seatsJson + resultJson), at);
  yield* dropReminders(id);
  if (ending.announced && !ending.practice) {
    yield* announceEnd({ id, game, seats, outcome: outcome as MatchEndEvent["outcome"], rated });
  }
  yield* query(`DELETE FROM members WHERE match_id = $1`, id);
  if (!started || record.arena) return;
  for (const player of new Set(seats.filter((seat) => !seat.bot).map((seat) => seat.player))) {
    yield* query(
      `INSERT INTO histories (player, ended_at, match_id, private) VALUES ($1, $2, $3, $4)`,
      player,
      Math.round(at),
      id,
      Number(record.private),
    );
  }
}

/** Forgets that a finished match was open. It must run in a transaction. */
export function* closeMatch(id: string, epoch: number): Work {
  const text = `DELETE FROM open_matches WHERE id = $1 AND epoch = $2 AND ended = 1 RETURNING id`;
  const closed = yield* query(text, id, epoch);
  if (closed.length > 0) yield* dropSnapshot(id);
}
