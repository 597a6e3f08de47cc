import type { VNode } from "preact";
import type { Me } from "../../../schema/api.ts";
import type { LiveMatch } from "../../net/live-match.ts";
import { api } from "../data/api.ts";
import { useLoad } from "../data/loading.ts";
import { identity } from "../identity/identity.ts";
import { Icon } from "../parts/icon.tsx";
import { isMyTurn } from "./turn-bar.tsx";

const EVERY_MS = 30_000;
/** With less on the opponent's clock, the player is better off staying. */
const LEISURE_MS = 600_000;

/** Once there is nothing to do here, leads to the most urgent match in which it is the player's turn. */
export function NextMatch({ match }: { match: LiveMatch }): VNode | null {
  const over = match.phase === "over";
  const free = over || (!isMyTurn(match) && (match.msLeft() ?? Infinity) > LEISURE_MS);
  const wanted = free && match.seat !== undefined;
  const { value: me } = useLoad(
    async () => (wanted ? api<Me>("me", { token: identity.get()?.token }) : undefined),
    [wanted],
    wanted ? EVERY_MS : undefined,
  );
  const due = me?.unfinished.filter(({ id, yourTurn }) => yourTurn && id !== match.id) ?? [];
  if (!wanted || due.length === 0) return null;
  return (
    <a class={over ? "button" : "button primary"} href={`m/${due[0].id}`}>
      {due.length > 1 ? `Next match (${due.length})` : "Next match"}
      <Icon name="forward" />
    </a>
  );
}
