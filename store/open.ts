import { openSqliteStore } from "./sqlite/store.ts";
import type { Store, StoreSettings } from "./store.ts";

/** Throws a `Refusal` that says why, if the store cannot be used. */
export async function openStore(settings: StoreSettings): Promise<Store> {
  const { database } = settings;
  if (database === undefined) return openSqliteStore(settings);
  const { refusingPostgres } = await import("./postgres/opening.ts");
  const { openPostgresStore } = await import("./postgres/store.ts");
  return refusingPostgres(database, () => openPostgresStore(database, settings));
}
