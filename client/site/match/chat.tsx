import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { LiveMatch } from "../../net/live-match.ts";
import { storedCell, useCell } from "../data/cell.ts";
import { IconButton } from "../parts/icon.tsx";
import { capitalized, counted } from "../text/wording.ts";
import { ChatField } from "./chat-field.tsx";

const MAX_MUTED = 200;
const AT_THE_END_PX = 24;

/** The players whose lines this browser hides, in every match. */
const mutedPlayers = storedCell("mutedPlayers", (stored) =>
  Array.isArray(stored) ? stored.map(String) : [],
);

export function useChatLines(match: LiveMatch): LiveMatch["chat"] {
  const muted = useCell(mutedPlayers);
  return match.chat.filter(({ player }) => !muted.includes(player));
}

export function Chat({ match }: { match: LiveMatch }): VNode {
  const lines = useChatLines(match);
  const muted = mutedPlayers.get();
  const mutedHere = new Map(
    match.chat.filter(({ player }) => muted.includes(player)).map((l) => [l.player, l.name]),
  );
  const log = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current) log.current!.scrollTop = log.current!.scrollHeight;
  }, [lines.at(-1)]);

  function onScroll(): void {
    const { scrollHeight, scrollTop, clientHeight } = log.current!;
    following.current = scrollHeight - scrollTop - clientHeight < AT_THE_END_PX;
  }

  return (
    <section class={match.channels ? "chat panel in-play" : "chat panel"} aria-label="Chat">
      <header>
        <h2>Chat</h2>
        {match.spectators > 0 && <span class="hint">{counted(match.spectators, "spectator")}</span>}
      </header>
      <div
        ref={log}
        class="lines"
        role="log"
        aria-label="Chat lines"
        tabIndex={0}
        onScroll={onScroll}
      >
        {lines.length === 0 && <p class="hint">Nothing said yet.</p>}
        {lines.map(({ player, name, text, at, channel: said }) => (
          <p key={`${at} ${player} ${text}`} class={said ? "line private" : "line"}>
            <span>
              {said && <small class="channel">{capitalized(said)}</small>}
              <bdi class={player === match.player ? "name mine" : "name"}>{name}</bdi>{" "}
              <bdi>{text}</bdi>
            </span>
            {player !== match.player && (
              <IconButton
                icon="muted"
                label={`Mute ${name}`}
                onClick={() => mutedPlayers.set([...muted, player].slice(-MAX_MUTED))}
              />
            )}
          </p>
        ))}
      </div>
      {[...mutedHere].map(([player, name]) => (
        <button
          key={player}
          class="text-button"
          onClick={() => mutedPlayers.set(muted.filter((other) => other !== player))}
        >
          Unmute <bdi>{name}</bdi>
        </button>
      ))}
      <ChatField match={match} onSend={() => (following.current = true)} />
    </section>
  );
}
