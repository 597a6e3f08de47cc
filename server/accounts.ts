import type { Players } from "../store/players.ts";

const MAX_REMEMBERED = 1000;

/**
 * Every request with a token reads its account. Where no other process can change one, as with
 * SQLite, this reads each only once between changes.
 */
export function rememberingAccounts<Store extends Players>(store: Store): Store {
  const known = new Map<string, ReturnType<Players["account"]>>();
  // A write that fails may still have happened.
  const changing = <Result>(id: string, write: Promise<Result>): Promise<Result> =>
    write.finally(() => known.delete(id));
  const players: Omit<Players, "nameOf"> = {
    account(id) {
      let reading = known.get(id);
      if (reading) return reading;
      if (known.size >= MAX_REMEMBERED) known.clear();
      known.set(id, (reading = store.account(id)));
      reading.catch(() => known.delete(id));
      return reading;
    },
    rename: (id, name) => changing(id, store.rename(id, name)),
    revoke: (holder, receipt) => changing(holder.id, store.revoke(holder, receipt)),
  };
  return { ...store, ...players };
}
