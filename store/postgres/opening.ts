import { messageOf, Refusal } from "../../rules/text/refusal.ts";
import { migrate } from "../migrations.ts";
import { queryOne, type Work } from "../sql.ts";
import { placeOf } from "./pool.ts";

/** SQL_ASCII stores any bytes as they come. */
const UNICODE_ENCODINGS = ["UTF8", "SQL_ASCII"];

/** Processes that start together migrate one after another. It must run in a transaction. */
export function* migratePostgres(url: string): Work<Uint8Array> {
  const { encoding } = (yield* queryOne<{ encoding: string }>(
    `SELECT current_setting('server_encoding') AS encoding, pg_advisory_xact_lock(0, 0)`,
  ))!;
  if (!UNICODE_ENCODINGS.includes(encoding)) {
    throw new Refusal(
      `The database ${placeOf(url)} has the encoding ${encoding}, which cannot hold Unicode names: make one with ENCODING 'UTF8'.`,
    );
  }
  return yield* migrate("postgres", placeOf(url));
}

/** Turns any failure of `open` into a sentence that names the database but not its password. */
export async function refusingPostgres<Value>(
  url: string,
  open: () => Promise<Value>,
): Promise<Value> {
  const place = checkedPlace(url);
  try {
    return await open();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const cause = messageOf(error);
    const advice = /self.signed|unable to (verify|get local issuer)/.test(cause)
      ? " Put sslmode=verify-full&sslrootcert=FILE in the URL to trust that certificate, or sslmode=no-verify to encrypt without checking it."
      : "";
    throw new Refusal(`The database ${place} cannot be used: ${cause}.${advice}`);
  }
}

function checkedPlace(url: string): string {
  const refusal = "--database must be a URL such as postgres://user:password@host/roomwright";
  if (!/^postgres(ql)?:\/\//.test(url)) throw new Refusal(`${refusal}.`);
  try {
    return placeOf(url);
  } catch (error) {
    throw new Refusal(`${refusal}: ${messageOf(error)}.`);
  }
}
