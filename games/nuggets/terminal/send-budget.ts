export interface Peer {
  address: string;
  port: number;
}

export const WINDOW_MS = 250;

/** The most bytes in one window. A peer's has room for two of the largest `DISPLAY`. */
export const WINDOW_BYTES = { peer: 160_000, address: 640_000, all: 2_560_000 } as const;

/** Counted with each datagram for its headers. It also bounds how many peers a window can name. */
const OVERHEAD_BYTES = 64;
/** What a message that can wait may use, so that `GOLD` and `QUIT` always find room. */
const DEFERRABLE_SHARE = 7 / 8;

export function nameOf({ address, port }: Peer): string {
  return `${address} ${port}`;
}

/** Caps what the gateway sends to one port, to one address and in all. */
export class SendBudget {
  readonly #spent = new Map<string, number>();
  #windowEnd = 0;

  /** Whether the datagram may go now. If so, it is counted. */
  take(peer: Peer, bytes: number, deferrable: boolean, now = performance.now()): boolean {
    if (now >= this.#windowEnd) {
      this.#spent.clear();
      this.#windowEnd = now + WINDOW_MS;
    }
    const accounts = [
      [nameOf(peer), WINDOW_BYTES.peer],
      [peer.address, WINDOW_BYTES.address],
      ["all", WINDOW_BYTES.all],
    ] as const;
    const after = (account: string): number =>
      (this.#spent.get(account) ?? 0) + bytes + OVERHEAD_BYTES;
    const share = deferrable ? DEFERRABLE_SHARE : 1;
    if (accounts.some(([account, limit]) => after(account) > share * limit)) return false;
    for (const [account] of accounts) this.#spent.set(account, after(account));
    return true;
  }
}
