import { messageOf } from "../../rules/text/refusal.ts";
import { connectPostgres } from "./pool.ts";
import { query, type Work } from "../sql.ts";

export const LEASE_MS = 4000;
const RENEWAL_MS = 1000;
/** A lease that is older than this has missed a renewal. */
const OVERDUE_MS = 1300;

export interface Lease {
  /** By this process's clock, which gives the lease up no later than the database's does. */
  isHeld(): boolean;
  /**
   * Whether it has been unbroken for a whole term. After an outage every lease has lapsed, and
   * the first process back must give the others time to renew theirs.
   */
  isSteady(): boolean;
  trouble(): string | undefined;
  release(): Promise<void>;
}

/** Ends the leases that have lapsed, and those of `suspects` that have missed a renewal. */
export function* endLeases(suspects: readonly string[]): Work {
  yield* query(
    `DELETE FROM leases WHERE expires < now() OR (expires < now() + $2 * interval '1 millisecond'
       AND owner IN (SELECT json_array_elements_text($1)))`,
    JSON.stringify(suspects),
    LEASE_MS - OVERDUE_MS,
  );
}

/** `review` runs after a lapse, before the lease counts as held again, and until it is steady. */
export async function takeLease(url: string, owner: string, review: () => Work): Promise<Lease> {
  // A connection of its own, so that no queue of other queries can make it lapse.
  const database = connectPostgres(url, 1, LEASE_MS / 2);
  let heldUntil = Infinity;
  let steadyFrom = 0;
  let trouble: string | undefined;
  let renewing: Promise<void> | undefined;
  const isHeld = (): boolean => performance.now() < heldUntil;
  const isSteady = (): boolean => isHeld() && performance.now() >= steadyFrom;

  async function renew(): Promise<void> {
    const asked = performance.now();
    const [{ made }] = await database.run(
      query<{ made: boolean }>(
        `INSERT INTO leases (owner, expires) VALUES ($1, now() + $2 * interval '1 millisecond')
         ON CONFLICT (owner) DO UPDATE SET expires = excluded.expires RETURNING xmax = 0 AS made`,
        owner,
        LEASE_MS,
      ),
    );
    // A row that had to be made again was ended by another process.
    const lapsed = !isHeld() || (made && heldUntil !== Infinity);
    if (lapsed) steadyFrom = performance.now() + LEASE_MS;
    if (!isSteady()) await database.run(review());
    heldUntil = asked + LEASE_MS;
    trouble = undefined;
  }

  try {
    await renew();
  } catch (error) {
    await database.close();
    throw error;
  }
  const timer = setInterval(() => {
    renewing ??= renew()
      .catch((error) => void (trouble = messageOf(error)))
      .finally(() => (renewing = undefined));
  }, RENEWAL_MS);

  return {
    isHeld,
    isSteady,
    trouble: () => trouble ?? (isHeld() ? undefined : "this process's lease has lapsed"),
    async release() {
      clearInterval(timer);
      await renewing;
      heldUntil = 0;
      // If the database is away, the lease lapses by itself.
      await database.run(query(`DELETE FROM leases WHERE owner = $1`, owner)).catch(() => {});
      await database.close();
    },
  };
}
