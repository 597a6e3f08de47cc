import { shortName } from "../../../rules/text/short-name.ts";
import type { Guest, Me } from "../../../schema/api.ts";
import { REFUSED } from "../../../schema/protocol.ts";
import { api, ApiError, codeOf, siteInfo } from "../data/api.ts";
import { storedCell } from "../data/cell.ts";
import { toast } from "../shell/messages.tsx";
import { route } from "../shell/router.ts";

/** Of more strangers than twice this, the first and the latest so many are kept. */
const STRANGERS_AT_EACH_END = 10;

interface KeptGuest extends Guest {
  /** The key of a revocation whose reply has not come. */
  revoking?: string;
}

function isGuest(stored: unknown): stored is KeptGuest {
  const guest = stored as Guest | null;
  return [guest?.id, guest?.name, guest?.token].every((part) => typeof part === "string");
}

/** Who plays in this browser. There is nobody until the first match. */
export const identity = storedCell("identity", (stored) => (isGuest(stored) ? stored : undefined));

/** Guests whom the server did not know. It may have had the wrong store, and know them again. */
const strangers = storedCell("strangers", (stored) =>
  Array.isArray(stored) ? stored.filter(isGuest) : [],
);

/** Makes `next` this browser's player, and keeps the token of the one before. */
function changeTo(next: KeptGuest | undefined): void {
  const before = identity.get();
  const kept = [...strangers.get(), ...(before?.token ? [before] : [])].filter(
    ({ id }) => id !== next?.id,
  );
  if (kept.length > 2 * STRANGERS_AT_EACH_END) kept.splice(STRANGERS_AT_EACH_END, 1);
  strangers.set(kept);
  identity.set(next);
}

function isRevocation(error: unknown): boolean {
  return error instanceof ApiError && error.reason === "signedOut";
}

function revoke({ token, revoking }: KeptGuest): Promise<Guest> {
  return api<Guest>("me/revoke", { method: "POST", token, body: { key: revoking } });
}

/** The guest as the server has them now. Rejects with its refusal. */
async function checked(guest: KeptGuest): Promise<KeptGuest> {
  try {
    return { ...guest, name: (await api<Me>("me", { token: guest.token })).name };
  } catch (error) {
    if (isRevocation(error) && guest.revoking) return revoke(guest);
    throw error;
  }
}

/** The earliest of the strangers whom the server knows. */
async function knownAgain(): Promise<KeptGuest | undefined> {
  for (const stranger of strangers.get()) {
    try {
      return await checked(stranger);
    } catch (error) {
      if (codeOf(error) !== REFUSED.badToken) throw error;
    }
  }
  return undefined;
}

/**
 * Asks the server who this browser's guest is. If it knows neither them nor an earlier one, they
 * stay until a new guest is `needed`. Only a revoked token is ever dropped.
 */
async function settle(needed: boolean): Promise<void> {
  let guest = identity.get();
  // Another tab may change the guest during any request.
  const isCurrent = (): boolean => identity.get()?.token === guest?.token;
  if (guest?.token) {
    try {
      const { name, token } = await checked(guest);
      if (!isCurrent()) return;
      if (token !== guest.token) identity.set({ id: guest.id, name, token });
      else if (name !== guest.name) identity.set({ ...identity.get()!, name });
      return;
    } catch (error) {
      if (codeOf(error) !== REFUSED.badToken) throw error;
      if (isRevocation(error) && isCurrent()) {
        toast(
          `${shortName(guest.name)} was signed out of this device, so you play as a new guest.`,
        );
        identity.set((guest = undefined));
      }
    }
  }
  const known = await knownAgain();
  const next = known ?? (needed && (await api<Guest>("guests", { method: "POST", body: {} })));
  if (!next || !isCurrent()) return;
  changeTo(next);
  if (known) toast(`You play as ${shortName(known.name)} again.`);
  else if (guest?.token) {
    toast(
      `This server no longer knows ${shortName(guest.name)}, so you play as a new guest until it does.`,
    );
  }
}

let settling: Promise<void> | undefined;

async function workingGuest(): Promise<Guest> {
  await (settling ??= settle(true).finally(() => (settling = undefined)));
  return identity.get() ?? workingGuest();
}

/** The application's cookie says who this is, and may have changed since the last visit. */
async function signedIn(): Promise<Guest> {
  try {
    const { id, name } = await api<Me>("me");
    changeTo({ id, name, token: "" });
    return identity.get()!;
  } catch (error) {
    if (codeOf(error) === REFUSED.badToken) changeTo(undefined);
    throw error;
  }
}

/** What this browser holds is only a copy of the server's, which another device may change. */
export function followIdentity(): void {
  async function ask(): Promise<void> {
    if (document.hidden) return;
    await ((await siteInfo()).ownLogin ? signedIn() : settle(false));
  }
  const follow = (): void => void ask().catch(() => {});
  document.addEventListener("visibilitychange", follow);
  route.onChange(follow);
  follow();
}

/** Acts as this browser's player, who is made first if the server knows of none. */
export async function asGuest<Result>(act: (guest: Guest) => Promise<Result>): Promise<Result> {
  if ((await siteInfo()).ownLogin) return act(await signedIn());
  const guest = identity.get() ?? (await workingGuest());
  try {
    return await act(guest);
  } catch (error) {
    if (codeOf(error) !== REFUSED.badToken) throw error;
    return act(await workingGuest());
  }
}

/** For a read that shows more to its player. An application's login goes by its cookie instead. */
export async function readersToken(): Promise<string | undefined> {
  const token = identity.get()?.token;
  return token && !(await siteInfo()).ownLogin ? token : undefined;
}

export async function renameGuest(name: string): Promise<void> {
  const body = { name };
  const renamed = await asGuest(({ token }) => api<Guest>("me", { method: "PATCH", body, token }));
  const guest = identity.get();
  if (guest?.id === renamed.id) identity.set({ ...guest, name: renamed.name });
}

/** Signs the player out of every other device, and ends their identity links. */
export async function revokeOthers(guest: KeptGuest): Promise<void> {
  // Kept before it is sent: if the reply is lost, the same key fetches the new token.
  const revoking = guest.revoking ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  identity.set({ ...guest, revoking });
  identity.set(await revoke({ ...guest, revoking }));
}
