import type { ComponentChildren, VNode } from "preact";
import type { GameInfo } from "../../../schema/api.ts";
import { Picture } from "./game-parts.tsx";

interface RowProps {
  href: string;
  /** Undefined if the site no longer has the game. */
  game: GameInfo | undefined;
  title: string;
  notes: (string | false | undefined)[];
  /** How the match stands for the player, on a line of its own. */
  call?: ComponentChildren;
  children: ComponentChildren;
}

/** A match in a list. */
export function MatchRow({ href, game, title, notes, call, children }: RowProps): VNode {
  return (
    <li>
      <a class="match-row" href={href}>
        <Picture game={game} />
        <span class="who">
          <bdi>{title}</bdi>
          <small>{notes.filter(Boolean).join(" · ")}</small>
          {call}
        </span>
        {children}
      </a>
    </li>
  );
}

export function RatingChange({ by }: { by: number | undefined }): VNode | null {
  if (by === undefined) return null;
  const points = Math.round(by);
  return (
    <span class={points < 0 ? "change bad" : "change good"}>
      <span class="sr-only">Rating </span>
      {points < 0 ? "−" : "+"}
      {Math.abs(points)}
    </span>
  );
}
