import type { VNode } from "preact";
import type { MatchSummary } from "../../../schema/api.ts";
import { Icon } from "../parts/icon.tsx";
import { DeadEnd, useTitle } from "../shell/status.tsx";
import { agoText, namesOf, resultText } from "../text/wording.ts";

export function Download({ summary: { id, game } }: { summary: MatchSummary }): VNode {
  return (
    <a class="button" href={`api/matches/${id}/replay`} download={`${game}-${id}.jsonl`}>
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
}

/** What is left of a finished match that this page cannot play again. */
export function StoredResult({ summary, title, why }: Props): VNode {
  const { outcome, seats, endedAt, createdAt } = summary;
  const { headline, detail } = resultText(outcome!, seats);
  const facts = [title, namesOf(seats), detail, agoText(endedAt ?? createdAt)];
  useTitle(headline, title);
  return (
    <DeadEnd title={headline} text={facts.filter(Boolean).join(" · ")}>
      <p class="hint">This match cannot be shown. {why}</p>
      <Download summary={summary} />
    </DeadEnd>
  );
}
