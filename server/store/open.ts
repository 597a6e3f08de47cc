import { openSqliteStore } from "./sqlite.ts";
import type { Store, StoreSettings } from "./store.ts";

/** Throws a `Refusal` that says why, if the store cannot be used. */
export async function openStore(settings: StoreSettings): Promise<Store> {
  return openSqliteStore(settings);
}
