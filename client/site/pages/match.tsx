import type { VNode } from "preact";
import { editionOf } from "../../../rules/contract.ts";
import type { MatchSummary } from "../../../schema/api.ts";
import { REFUSED } from "../../../schema/protocol.ts";
import type { LiveMatch } from "../../net/live-match.ts";
import type { PageProps } from "../app.tsx";
import { join, takeArriving } from "../match/entering.ts";
import { resultHeld } from "../match/held-result.ts";
import { Live } from "../match/live.tsx";
import { loadGame, loadView } from "../match/load-game.ts";
import { loadReplay } from "../replay/load-replay.ts";
import { StoredResult } from "../replay/stored-result.tsx";
import { ReplayViewer } from "../replay/viewer.tsx";
import { ShownReplay } from "../replay/shown-replay.ts";
import { api, codeOf, gameInfo, listGames, shareable, siteInfo } from "../data/api.ts";
import { identity } from "../identity/identity.ts";
import { useLoad } from "../data/loading.ts";
import { announce, toast } from "../shell/messages.tsx";
import { DeadEnd, Pending } from "../shell/status.tsx";
import type { Page } from "../../view/match.ts";
import { messageOf } from "../../../rules/refusal.ts";

async function pageFor(id: string): Promise<Page> {
  const invitation = shareable(`m/${id}`, await siteInfo());
  return { invitation, announce, toast, holdResult: (held) => resultHeld.set(held) };
}

async function openReplay(summary: MatchSummary, query: URLSearchParams): Promise<VNode> {
  const info = (await listGames()).find(({ name }) => name === summary.game);
  const game = info && editionOf(await loadGame(info), summary.version);
  if (!game) {
    const why = "This site no longer has the rules that it was played by.";
    return <StoredResult summary={summary} title={info?.title ?? summary.game} why={why} />;
  }
  const [replay, view, page] = await Promise.all([
    loadReplay(summary.id),
    loadView(game),
    pageFor(summary.id),
  ]);
  try {
    const match = new ShownReplay(game.rules, replay);
    return <ReplayViewer {...{ match, replay, summary, info, game, view, page, query }} />;
  } catch (error) {
    const why = `Its journal does not play: ${messageOf(error)}`;
    return <StoredResult summary={summary} title={info.title} why={why} />;
  }
}

/** Those who played may still be talking, or agreeing on a rematch. Others get the replay. */
function wantsReplay({ phase, open, seats }: MatchSummary, query: URLSearchParams): boolean {
  if (phase !== "over") return false;
  const belongs = query.has("watch") || seats.some(({ player }) => player === identity.get()?.id);
  return !open || !belongs || query.has("t") || query.has("replay");
}

async function open({ id, query }: PageProps, unwanted: AbortSignal): Promise<VNode> {
  function hold(match: LiveMatch): LiveMatch {
    if (unwanted.aborted) void match.leave();
    else unwanted.addEventListener("abort", () => void match.leave());
    return match;
  }
  const arrived = takeArriving(id);
  if (arrived) hold(arrived);

  const summary = await api<MatchSummary>(`matches/${id}`);
  if (!arrived && wantsReplay(summary, query)) return openReplay(summary, query);
  const info = await gameInfo(summary.game);
  const latest = await loadGame(info);
  const game = editionOf(latest, summary.version);
  if (!game) throw new Error("This match has other rules than this page. The site was updated.");
  // Taking the last seat starts the clock, so the view comes first.
  const [view, page] = await Promise.all([loadView(game), pageFor(id)]);
  unwanted.throwIfAborted();
  try {
    const match = arrived ?? hold(await join(latest, id, query.has("watch")));
    return <Live {...{ match, info, game, view, page }} quick={query.has("quick")} />;
  } catch (error) {
    const now = await api<MatchSummary>(`matches/${id}`);
    if (now.phase === "over") return openReplay(now, query);
    throw error;
  }
}

export default function MatchPage(props: PageProps): VNode {
  const { value, error } = useLoad((unwanted) => open(props, unwanted), []);
  if (codeOf(error) === REFUSED.forbidden) {
    return (
      <DeadEnd title="This door is closed" text={messageOf(error)}>
        <a class="button primary" href="./">
          See the games
        </a>
      </DeadEnd>
    );
  }
  return value ?? <Pending error={error} text="Opening the match…" />;
}
