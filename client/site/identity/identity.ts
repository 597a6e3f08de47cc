import { messageOf } from "../../../rules/text/refusal.ts";
import type { Guest, Me } from "../../../schema/api.ts";
import { REFUSED, TOKEN_REVOKED } from "../../../schema/protocol.ts";
import { api, codeOf, siteInfo } from "../data/api.ts";
import { storedCell } from "../data/cell.ts";
import { toast } from "../shell/messages.tsx";
import { route } from "../shell/router.ts";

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

function isRevocation(error: unknown): boolean {
  return messageOf(error) === TOKEN_REVOKED;
}

function forget(guest: Guest, error: unknown): void {
  // Another tab may have a newer token by now.
  if (identity.get()?.token !== guest.token) return;
  identity.set(undefined);
  const why = isRevocation(error)
    ? `${guest.name} was signed out of this device`
    : `This server no longer knows ${guest.name}`;
  toast(`${why}, so you play as a new guest.`);
}

/** The name in this browser is only a copy of the server's, which another device may change. */
export function followName(): void {
  async function ask(): Promise<void> {
    const guest = identity.get();
    if (!guest?.token || document.hidden) return;
    try {
      const { name } = await api<Me>("me", { token: guest.token });
      if (identity.get() === guest && name !== guest.name) identity.set({ ...guest, name });
    } catch (error) {
      if (isRevocation(error)) forget(guest, error);
    }
  }
  document.addEventListener("visibilitychange", () => void ask());
  route.onChange(() => void ask());
  void ask();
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
    forget(guest, error);
    return act(await ensureGuest());
  }
}

export async function renameGuest(name: string): Promise<void> {
  const body = { name };
  identity.set(await asGuest(({ token }) => api<Guest>("me", { method: "PATCH", body, token })));
}

/** Signs the player out of every other device, and ends their identity links. */
export async function revokeOthers({ token }: Guest): Promise<void> {
  identity.set(await api<Guest>("me/revoke", { method: "POST", token }));
}
