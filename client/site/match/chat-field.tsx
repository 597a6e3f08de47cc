import type { VNode } from "preact";
import { useReducer, useRef, useState } from "preact/hooks";
import type { LiveMatch } from "../../net/live-match.ts";
import { Icon } from "../parts/icon.tsx";
import { toast } from "../shell/messages.tsx";
import { capitalized } from "../text/wording.ts";

type Channel = NonNullable<LiveMatch["channels"]>[number];

/** The one chat of a lobby, a finished match, and a game whose rules make no channels. */
const COMMON: Channel = { name: "everyone", private: false };

/** Channels that everyone reads have the same readers, whatever they are called. */
function readersOf(channel: Channel): string {
  return channel.private ? `only ${channel.name}` : "everyone";
}

/** While the link is down, the channels that were last known. */
function useChannels(match: LiveMatch): Channel[] {
  const known = useRef([COMMON]);
  if (match.link === "online") known.current = match.channels ?? [COMMON];
  return known.current;
}

/**
 * Where a player writes. A line never goes to other readers than its writer chose: each draft
 * stays with its readers, and only the writer moves the field away from a private channel.
 */
export function ChatField({ match, onSend }: { match: LiveMatch; onSend(): void }): VNode {
  const channels = useChannels(match);
  const [drafts, setDrafts] = useState<Record<string, string | undefined>>({});
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const chosen = useRef(COMMON);
  const open =
    channels.find(
      ({ name, private: few }) => name === chosen.current.name && few === chosen.current.private,
    ) ??
    channels.find((each) => readersOf(each) === readersOf(chosen.current)) ??
    (chosen.current.private || drafts[readersOf(COMMON)] ? undefined : channels.at(0));
  const shown = (chosen.current = open ?? chosen.current);
  const readers = readersOf(shown);
  const draft = drafts[readers] ?? "";
  const canSend = open !== undefined && match.link === "online";

  async function send(event: Event): Promise<void> {
    event.preventDefault();
    if (!canSend || draft.trim() === "") return;
    setDrafts({ ...drafts, [readers]: "" });
    onSend();
    const refusal = await match.say(draft, shown === COMMON ? "" : shown.name);
    if (refusal === undefined) return;
    toast(refusal);
    setDrafts((since) => ({ ...since, [readers]: since[readers] || draft }));
  }

  function choose(channel: Channel): void {
    chosen.current = channel;
    redraw();
  }

  const listed =
    open || (channels.length === 0 && !shown.private) ? channels : [shown, ...channels];
  const prompt = shown.private ? `Say to ${shown.name}` : "Say something";
  const closed =
    channels.length > 0 ? `${capitalized(shown.name)} is closed` : "You cannot chat now";
  return (
    <>
      {listed.some((each) => each !== COMMON) && (
        <div class="channels" role="group" aria-label="Channel">
          {listed.map((each) => (
            <button
              key={each.name}
              aria-pressed={each === shown}
              disabled={!channels.includes(each)}
              onClick={() => choose(each)}
            >
              {capitalized(each.name)}
            </button>
          ))}
        </div>
      )}
      <form class="joined" onSubmit={(event) => void send(event)}>
        {/* Other readers get another field, which does not take over the keys being typed. */}
        <input
          key={readers}
          aria-label={prompt}
          placeholder={open ? prompt : closed}
          disabled={!open}
          autocomplete="off"
          enterKeyHint="send"
          value={draft}
          onInput={(event) => setDrafts({ ...drafts, [readers]: event.currentTarget.value })}
          onKeyDown={(event) => event.key === "Escape" && event.currentTarget.blur()}
        />
        <button class="button" aria-label="Send" disabled={!canSend}>
          <Icon name="send" />
        </button>
      </form>
    </>
  );
}
