import type { VNode } from "preact";
import { messageOf } from "../../../rules/text/refusal.ts";
import type { MatchSummary } from "../../../schema/api.ts";
import { Icon } from "../parts/icon.tsx";
import { toast } from "../shell/messages.tsx";
import { DeadEnd, useTitle } from "../shell/status.tsx";
import { agoText, namesOf, resultText } from "../text/wording.ts";
import { fetchReplay } from "./load-replay.ts";

export function Download({ summary: { id, game } }: { summary: MatchSummary }): VNode {
  const download = `${game}-${id}.jsonl`;
  // The link alone would not send the player's token.
  async function save(event: Event): Promise<void> {
    event.preventDefault();
    try {
      const href = URL.createObjectURL(await (await fetchReplay(id)).blob());
      Object.assign(document.createElement("a"), { href, download }).click();
      URL.revokeObjectURL(href);
    } catch (error) {
      toast(messageOf(error));
    }
  }
  return (
    <a
      class="button"
      href={`api/matches/${id}/replay`}
      download={download}
      onClick={(event) => void save(event)}
    >
      <Icon name="download" />
      Download
    </a>
  );
}

interface Props {
  summary: MatchSummary;
  title: string;
  /** Why the match cannot be shown. */
  why: string;
  /** It has no replay for this player. */
  withheld?: boolean;
}

/** What is left of a finished match that this page cannot play again. */
export function StoredResult({ summary, title, why, withheld }: Props): VNode {
  const { outcome, seats, endedAt, createdAt } = summary;
  const { headline, detail } = resultText(outcome!, seats);
  const facts = [title, namesOf(seats), detail, agoText(endedAt ?? createdAt)];
  useTitle(headline, title);
  return (
    <DeadEnd title={headline} text={facts.filter(Boolean).join(" · ")}>
      <p class="hint">{withheld ? why : `This match cannot be shown. ${why}`}</p>
      {withheld ? (
        <a class="button primary" href={`g/${summary.game}`}>
          Play {title}
        </a>
      ) : (
        <Download summary={summary} />
      )}
    </DeadEnd>
  );
}
