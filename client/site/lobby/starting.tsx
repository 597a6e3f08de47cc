// From the lobby to the first move: what this page tells the server, and what it tells the player.
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { LiveMatch } from "../../net/live-match.ts";
import type { GameView } from "../../view/match.ts";
import { playSound } from "../../view/sound.ts";
import { useLoad } from "../data/loading.ts";
import { navigate } from "../shell/router.ts";
import { namesOf } from "../text/wording.ts";
import { useRedrawing } from "../match/clocks.tsx";
import { preload } from "../match/load-game.ts";
import { moveSearch } from "./searches.ts";

const LOOK_AROUND_MS = 2000;

/**
 * Loads the view in the lobby, and tells the server whether the player could see a start.
 * Returns the function to call once the view has drawn its first picture.
 */
export function useReadiness(match: LiveMatch, view: GameView): () => void {
  const inLobby = match.phase === "lobby";
  const { value: loaded } = useLoad(() => preload(view).then(() => true), []);
  useLayoutEffect(() => {
    if (!inLobby) return undefined;
    const tell = (): void =>
      match.tellPageState(document.hidden ? "hidden" : loaded ? "ready" : "loading");
    tell();
    document.addEventListener("visibilitychange", tell);
    return () => document.removeEventListener("visibilitychange", tell);
  }, [inLobby, loaded]);

  const [drawn, setDrawn] = useState(false);
  const awaited = drawn && !inLobby && match.heldFor === "loading";
  useLayoutEffect(() => {
    if (awaited) match.tellPageState("drawn");
  }, [awaited]);
  return () => setDrawn(true);
}

/** While the player waits alone, moves them to any other lobby that waits for the same match. */
export function useSearch(match: LiveMatch, searching: boolean): void {
  const alone =
    searching && match.phase === "lobby" && match.seats.length === 1 && match.seat === 0;
  useEffect(() => {
    if (!alone) return undefined;
    let timer: ReturnType<typeof setTimeout>;
    let wanted = true;
    async function look(): Promise<void> {
      const id = await match.findCompany();
      if (id !== undefined) {
        moveSearch(match.id, id);
        // By now the seat here is gone, which is no reason to stay. Having left the page is one.
        if (location.pathname.endsWith(match.id)) navigate(`m/${id}?quick`, { replace: true });
      } else if (wanted) {
        // Two who look at the same moment turn each other down, and must not do so again.
        timer = setTimeout(() => void look(), LOOK_AROUND_MS * (0.5 + Math.random()));
      }
    }
    void look();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [alone]);
}

/** Says whom a match is waiting for that would have started otherwise. */
export function HoldUp({ match }: { match: LiveMatch }): VNode | null {
  const { heldFor, heldBy, seats } = match;
  if (heldFor !== "players" && heldFor !== "loading") return null;
  const others = heldBy.filter((seat) => seat !== match.seat).map((seat) => seats[seat]);
  const loading = others.length > 0 ? ` for ${namesOf(others)}` : "";
  return (
    <p class="banner" role="status">
      {heldFor === "loading"
        ? `The game is loading${loading}. It starts in a moment.`
        : `Waiting for ${namesOf(others) || "you"} to come back. The match starts when everyone is here.`}
    </p>
  );
}

/** The last seconds before a race starts or goes on, over the game's picture. */
export function Countdown({ match }: { match: LiveMatch }): VNode | null {
  const counts = match.heldFor === "countdown" || match.heldFor === "recovery";
  const seconds = counts ? Math.ceil((match.msLeft() ?? 0) / 1000) : 0;
  useRedrawing(counts);
  useEffect(() => {
    if (seconds) playSound({ pitch: 587, ms: 80 });
  }, [seconds]);
  if (!seconds) return null;
  return (
    <div class="countdown" role="timer">
      <p>{match.heldFor === "recovery" ? "Play resumes in" : "Starting in"}</p>
      <b key={seconds}>{seconds}</b>
    </div>
  );
}
