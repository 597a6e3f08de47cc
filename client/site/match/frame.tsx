import "../styles/match/index.css";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { GameInfo } from "../../../schema/api.ts";
import type { ShownMatch } from "../../view/match.ts";
import { Dialog } from "../parts/dialog.tsx";
import { Help } from "../parts/game-parts.tsx";
import { Icon, IconButton } from "../parts/icon.tsx";
import { Masthead } from "../shell/masthead.tsx";
import { optionsInWords } from "../text/options.ts";

interface FrameProps {
  match: ShownMatch;
  /** The game takes the whole window, and `side` goes in a drawer. */
  fills?: boolean;
  /** There is something new in the drawer. */
  unread?: unknown;
  above?: ComponentChildren;
  below?: ComponentChildren;
  side: ComponentChildren;
  children: ComponentChildren;
}

/** A button that kept the focus after a click would take Space and Enter from the game or its replay. */
function giveKeysBack({ target, detail }: MouseEvent): void {
  const button = (target as Element).closest("button");
  if (detail > 0 && !button?.closest("dialog")) button?.blur();
}

/** The layout that live matches and replays share. */
export function Frame({ match, fills, unread, above, below, side, children }: FrameProps): VNode {
  const [open, setOpen] = useState(false);
  const [read, setRead] = useState(unread);
  // The result, and what a player can do after resigning, show where the drawer would cover them.
  const out = match.seat !== undefined && match.seats[match.seat]?.out;
  useLayoutEffect(() => setOpen(false), [match.phase, out]);
  const handle = useRef<HTMLButtonElement>(null);
  function toggle(): void {
    setOpen(!open);
    setRead(unread);
  }
  useLayoutEffect(() => {
    if (!fills || !open) return undefined;
    function onKey({ key, target }: KeyboardEvent): void {
      // A dialog closes first.
      if (key !== "Escape" || document.querySelector("dialog[open]")) return;
      // The keyboard's place would go with the drawer.
      if ((target as Element).matches(".side :is(button, a)")) handle.current!.focus();
      toggle();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [fills, open, unread]);
  return (
    <div
      class={fills ? "match fills" : "match"}
      data-phase={match.phase}
      data-live={match.live}
      onClick={giveKeysBack}
    >
      <div class="table">
        <div class="above">{above}</div>
        {children}
        {below}
      </div>
      {fills && (
        <button
          ref={handle}
          class="drawer-handle icon-button"
          aria-label="Seats, chat and menu"
          aria-expanded={open}
          data-unread={(!open && read !== unread) || undefined}
          onClick={(event) => {
            toggle();
            if (open) event.currentTarget.blur();
          }}
        >
          <Icon name={open ? "close" : "menu"} />
        </button>
      )}
      <div class="side" hidden={fills && !open}>
        {fills && <Masthead />}
        {side}
      </div>
    </div>
  );
}

interface HeadingProps {
  info: GameInfo;
  options: object;
  tags: (string | false)[];
}

export function Heading({ info, options, tags }: HeadingProps): VNode {
  const [helping, setHelping] = useState(false);
  return (
    <div class="heading">
      <h1>
        <a href={`g/${info.name}`}>{info.title}</a>
      </h1>
      <IconButton icon="help" label="How to play" onClick={() => setHelping(true)} />
      <ul class="tags">
        {[...tags, ...optionsInWords(info, options)].map((tag) => tag && <li>{tag}</li>)}
      </ul>
      {helping && (
        <Dialog title={`How to play ${info.title}`} onClose={() => setHelping(false)}>
          <Help game={info} />
        </Dialog>
      )}
    </div>
  );
}
