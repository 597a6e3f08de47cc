import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { LiveMatch } from "../../net/live-match.ts";
import { storedCell, useCell } from "../data/cell.ts";
import { Icon, IconButton } from "../parts/icon.tsx";
import { toast } from "../shell/messages.tsx";
import { capitalized, counted } from "../text/wording.ts";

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
  const [draft, setDraft] = useState("");
  const { channels } = match;
  // A draft keeps the channel that it was begun for, so that a whisper is never shouted.
  const [chosen, setChosen] = useState<string>();
  const channel = channels?.find(({ name }) => name === chosen) ?? channels?.[0];
  const draftChannel = useRef<string | undefined>(undefined);
  if (draft === "") draftChannel.current = channel?.name;
  const silenced = channels?.length === 0;
  const prompt = silenced
    ? "You cannot chat now"
    : channel?.private
      ? `Say to ${channel.name}`
      : "Say something";
  const log = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current) log.current!.scrollTop = log.current!.scrollHeight;
  }, [lines.at(-1)]);

  function onScroll(): void {
    const { scrollHeight, scrollTop, clientHeight } = log.current!;
    following.current = scrollHeight - scrollTop - clientHeight < AT_THE_END_PX;
  }

  async function send(event: Event): Promise<void> {
    event.preventDefault();
    if (draft.trim() === "") return;
    setDraft("");
    following.current = true;
    const refusal = await match.say(draft, draftChannel.current);
    if (refusal === undefined) return;
    toast(refusal);
    setDraft((typedSince) => typedSince || draft);
  }

  return (
    <section class={channels ? "chat panel in-play" : "chat panel"} aria-label="Chat">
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
      {channels && channels.length > 1 && (
        <div class="channels" role="group" aria-label="Channel">
          {channels.map(({ name }) => (
            <button
              key={name}
              aria-pressed={name === channel?.name}
              onClick={() => setChosen((draftChannel.current = name))}
            >
              {capitalized(name)}
            </button>
          ))}
        </div>
      )}
      <form class="joined" onSubmit={(event) => void send(event)}>
        <input
          aria-label="Say something"
          placeholder={prompt}
          disabled={silenced}
          autocomplete="off"
          enterKeyHint="send"
          value={draft}
          onInput={(event) => setDraft(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Escape" && event.currentTarget.blur()}
        />
        <button class="button" aria-label="Send" disabled={silenced}>
          <Icon name="send" />
        </button>
      </form>
    </section>
  );
}
