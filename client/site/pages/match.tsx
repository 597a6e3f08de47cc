import type { VNode } from "preact";
import { isUpgraded } from "../../../rules/replay/check.ts";
import type { Replay } from "../../../rules/replay/file.ts";
import type { MatchSummary } from "../../../schema/api.ts";
import { REFUSED } from "../../../schema/protocol.ts";
import type { LiveMatch } from "../../net/live-match.ts";
import { handOver, join, joinedWith, takeArriving } from "../lobby/entering.ts";
import { ClosedTable } from "../lobby/closed-table.tsx";
import { Live } from "../match/live.tsx";
import { loadGameOf, loadView } from "../match/load-game.ts";
import { LOST_SEAT } from "../match/out-of-play.tsx";
import { StillAtTheTable } from "../match/rematch.tsx";
import { markSeen } from "../match/seen-results.ts";
import { pageWith } from "../match/surface.tsx";
import { isSearch } from "../lobby/searches.ts";
import { loadReplay } from "../replay/load-replay.ts";
import { StoredResult } from "../replay/stored-result.tsx";
import { ReplayViewer } from "../replay/viewer.tsx";
import { fetchedReel, playedReel } from "../replay/reel.ts";
import { ShownReplay } from "../replay/shown-replay.ts";
import { api, codeOf, gameInfo, listGames, shareable, siteInfo } from "../data/api.ts";
import { identity } from "../identity/identity.ts";
import { useLoad } from "../data/loading.ts";
import { toast } from "../shell/messages.tsx";
import { route, type PageProps } from "../shell/router.ts";
import { DeadEnd, HomeLink, Pending } from "../shell/status.tsx";
import type { Page } from "../../view/match.ts";
import { messageOf } from "../../../rules/text/refusal.ts";

export async function pageFor(id: string): Promise<Page> {
  return pageWith(shareable(`m/${id}`, await siteInfo()));
}

function lostSeatIn({ entries }: Replay, { seats }: MatchSummary): boolean {
  const own = seats.findIndex(({ player }) => player === identity.get()?.id);
  return entries
    .slice(entries.findIndex(({ type }) => type === "start"))
    .some((entry) => entry.type === "leave" && entry.reason === "away" && entry.seat === own);
}

/** `live` is the connection of someone who is still at the table. */
async function openReplay(
  summary: MatchSummary,
  query: URLSearchParams,
  live?: LiveMatch,
): Promise<VNode> {
  markSeen(summary.id);
  const info = (await listGames()).find(({ name }) => name === summary.game);
  if (summary.arena) {
    const title = info?.title ?? summary.game;
    return <StoredResult {...{ summary, title }} why="This arena has been closed." withheld />;
  }
  const loaded = await loadGameOf(summary).catch((error: unknown) => {
    if (codeOf(error) !== 409) throw error;
  });
  if (!info || !loaded) {
    const why = "This site no longer has the rules that it was played by.";
    return <StoredResult summary={summary} title={info?.title ?? summary.game} why={why} />;
  }
  const [replay, view, page] = await Promise.all([
    loadReplay(summary.id).catch((error: unknown) => {
      if (codeOf(error) !== REFUSED.forbidden) throw error;
      return messageOf(error);
    }),
    loadView(loaded),
    pageFor(summary.id),
  ]);
  if (typeof replay === "string") {
    return <StoredResult summary={summary} title={info.title} why={replay} withheld />;
  }
  if (!replay.entries.some(({ type }) => type === "start")) return <ClosedTable game={info} />;
  // Only the server has the rules of every build that it was played by.
  const game = isUpgraded(replay) ? { ...loaded, rules: undefined } : loaded;
  try {
    const reel = game.rules
      ? playedReel(game.rules, replay)
      : await fetchedReel(summary.id, loaded.rules);
    const match = new ShownReplay(loaded, replay, reel);
    if (!query.has("replay") && lostSeatIn(replay, summary)) toast(LOST_SEAT.away!);
    return (
      <ReplayViewer {...{ match, replay, summary, info, game, view, page, query }}>
        {live && <StillAtTheTable match={live} />}
      </ReplayViewer>
    );
  } catch (error) {
    const why = `Its journal does not play: ${messageOf(error)}`;
    return <StoredResult summary={summary} title={info.title} why={why} />;
  }
}

/** Those who played may still be talking, or agreeing on a rematch. Others get the replay alone. */
function belongsAt({ open, seats }: MatchSummary, query: URLSearchParams): boolean {
  const seated = seats.some(({ player }) => player === identity.get()?.id);
  return open && !query.has("t") && (seated || query.has("watch"));
}

async function open({ id, query }: PageProps, unwanted: AbortSignal): Promise<VNode> {
  function release(match: LiveMatch): void {
    // Between a result and its replay the connection stays, or the others would see the player go.
    const stays = match.phase === "over" && match.link === "online";
    if (stays && route.get().path.join("/") === `m/${id}`) handOver(match);
    else match.leave();
  }
  function hold(match: LiveMatch): LiveMatch {
    if (unwanted.aborted) match.leave();
    else unwanted.addEventListener("abort", () => release(match));
    return match;
  }
  const arrived = takeArriving(id);
  if (arrived) hold(arrived);

  const summary = await api<MatchSummary>(`matches/${id}`);
  const over = summary.phase === "over";
  if (over && !arrived && !belongsAt(summary, query)) return openReplay(summary, query);
  if (over && (query.has("replay") || query.has("t"))) {
    const joining = async (): Promise<LiveMatch> =>
      hold(await join((await loadGameOf(summary))!, id, query.has("watch")));
    return openReplay(summary, query, arrived ?? (await joining().catch(() => undefined)));
  }
  const info = await gameInfo(summary.game);
  const game = await loadGameOf(summary);
  if (!game) throw new Error("This match has other rules than this page. The site was updated.");
  const [view, page] = await Promise.all([loadView(game), pageFor(id)]);
  unwanted.throwIfAborted();
  try {
    // Across a deploy, the page before this one may have come with another build than the match's.
    const fits = arrived && joinedWith.get(arrived) === game;
    const match = fits ? arrived : hold(await join(game, id, query.has("watch")));
    if (!fits) arrived?.leave();
    const before = match.seat === undefined ? undefined : summary.seats[match.seat];
    if (before?.bot && summary.phase === "playing" && !summary.arena) {
      toast(`The match is under way. You take over from ${before.name}.`);
    }
    return (
      <Live {...{ match, info, game, view, page }} quick={query.has("quick") || isSearch(id)} />
    );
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
        <HomeLink primary />
      </DeadEnd>
    );
  }
  return value ?? <Pending error={error} text="Opening the match…" />;
}
