import type { Guest, Me } from "../../../schema/api.ts";
import { REFUSED } from "../../../schema/protocol.ts";
import { api, codeOf, siteInfo } from "../data/api.ts";
import { storedCell } from "../data/cell.ts";
import { toast } from "../shell/messages.tsx";

/** Who plays in this browser. There is nobody until the first match. */
export const identity = storedCell("identity", (stored) => {
  const guest = stored as Guest | null;
  const whole = [guest?.id, guest?.name, guest?.token].every((part) => typeof part === "string");
  return whole ? guest! : undefined;
});

let signingUp: Promise<Guest> | undefined;

async function signUp(): Promise<Guest> {
  const guest = await api<Guest>("guests", { method: "POST", body: {} });
  // Another tab may have been quicker.
  if (!identity.get()) identity.set(guest);
  return identity.get()!;
}

async function ensureGuest(): Promise<Guest> {
  return identity.get() ?? (signingUp ??= signUp().finally(() => (signingUp = undefined)));
}

/** Acts as this browser's player, who is made first if the server knows of none. */
export async function asGuest<Result>(act: (guest: Guest) => Promise<Result>): Promise<Result> {
  if ((await siteInfo()).ownLogin) {
    // The application's cookie says who this is, and may have changed since the last visit.
    const { id, name } = await api<Me>("me");
    identity.set({ id, name, token: "" });
    return act(identity.get()!);
  }
  const guest = await ensureGuest();
  try {
    return await act(guest);
  } catch (error) {
    if (codeOf(error) !== REFUSED.badToken) throw error;
    if (identity.get()?.token === guest.token) identity.set(undefined);
    toast(`This server no longer knows ${guest.name}, so you play as a new guest.`);
    return act(await ensureGuest());
  }
}

export async function renameGuest(name: string): Promise<void> {
  const body = { name };
  identity.set(await asGuest(({ token }) => api<Guest>("me", { method: "PATCH", body, token })));
}
