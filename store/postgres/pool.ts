import pg from "pg";
import { messageOf } from "../../rules/text/refusal.ts";
import type { Database, Query, Work } from "../sql.ts";

/** The database is away, full or not answering: the query was not at fault, and may have run. */
export class Outage extends Error {
  override name = "Outage";
}

/** SQLSTATE classes: connection, transaction state, login, resources, operator's act, system. */
const OUTAGE_CODES = /^(08|25|28|3D|53|57|58)/;
const ANSWER_TIMEOUT_MS = 10_000;
const SERIALIZATION_FAILURE = "40001";

export const LOCKING = "FOR UPDATE SKIP LOCKED";
/** Expressions that say whether this transaction's commit waits for the disk, whatever the default. */
export const SYNCED = `set_config('synchronous_commit',
  replace(current_setting('synchronous_commit'), 'off', 'on'), true)`;
/** The WAL writer syncs it within three times `wal_writer_delay`, which is 0.6 s by default. */
export const UNSYNCED = `set_config('synchronous_commit', 'off', true)`;

/**
 * Each statement must see what others committed while it waited for a lock. A paused process must
 * not keep its row locks for longer than its lease.
 */
const BEGIN = `BEGIN ISOLATION LEVEL read committed;
  SET LOCAL idle_in_transaction_session_timeout = 3000; SELECT ${SYNCED}`;

interface Postgres extends Database {
  close(): Promise<void>;
}

/** Where the driver takes the URL to lead, without its password, for messages. */
export function placeOf(url: string): string {
  const { host, port, database } = new pg.Client(url);
  return `postgres://${host}:${port}/${database}`;
}

function fail(error: unknown): never {
  if (error instanceof pg.DatabaseError && !OUTAGE_CODES.test(error.code ?? "")) throw error;
  throw new Outage(messageOf(error) || String((error as NodeJS.ErrnoException).code));
}

async function ask(client: pg.PoolClient, { text, parameters }: Query): Promise<unknown[]> {
  return (await client.query(text, parameters)).rows;
}

/**
 * A statement by itself takes one round trip and holds no lock after it, but runs at the database's
 * default isolation. A stricter one than ours gives the same result or refuses the statement.
 */
async function askAlone(client: pg.PoolClient, statement: Query): Promise<unknown[]> {
  try {
    return await ask(client, statement);
  } catch (error) {
    if ((error as pg.DatabaseError).code !== SERIALIZATION_FAILURE) throw error;
    await client.query(BEGIN);
    const rows = await ask(client, statement);
    await client.query("COMMIT");
    return rows;
  }
}

/**
 * Nothing outlives a transaction: no setting of the session, and no named statement. So the
 * database may sit behind a pooler that gives each transaction another connection.
 */
export function connectPostgres(
  url: string,
  connections: number,
  timeoutMs = ANSWER_TIMEOUT_MS,
): Postgres {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url,
    max: connections,
    types,
    application_name: "roomwright",
    keepAlive: true,
    connectionTimeoutMillis: timeoutMs,
    query_timeout: timeoutMs,
  });
  // A connection that breaks between queries fails the next one, which is where it is handled.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));

  async function perform<Value>(work: Work<Value>, atomic: boolean): Promise<Value> {
    const client = await pool.connect().catch(fail);
    try {
      if (atomic) await client.query(BEGIN).catch(fail);
      let step = work.next([]);
      while (!step.done) {
        step = work.next(await (atomic ? ask : askAlone)(client, step.value).catch(fail));
      }
      if (atomic) await client.query("COMMIT").catch(fail);
      client.release();
      return step.value;
    } catch (error) {
      // Dropping the connection rolls back, whatever state it is in.
      client.release(true);
      throw error;
    }
  }

  return {
    run: (work) => perform(work, false),
    transact: (work) => perform(work, true),
    close: () => pool.end(),
  };
}
