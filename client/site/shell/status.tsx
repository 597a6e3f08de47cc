import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { messageOf } from "../../../rules/text/refusal.ts";
import { REFUSED } from "../../../schema/protocol.ts";
import { codeOf } from "../data/api.ts";
import { Doorway } from "../parts/icon.tsx";
import { brand } from "./brand.ts";

export function useTitle(...parts: (string | false | undefined)[]): void {
  // A site may be named after its game.
  const title = [...new Set([...parts, brand.name])].filter(Boolean).join(" · ");
  useLayoutEffect(() => void (document.title = title), [title]);
}

function Loading({ text = "Loading…" }: { text?: string }): VNode {
  return (
    <div class="status loading" role="status">
      <Doorway />
      <p>{text}</p>
    </div>
  );
}

export function HomeLink({ primary = false }: { primary?: boolean }): VNode {
  return (
    <a class={primary ? "button primary" : "button"} href="./">
      {brand.frontGame ? "To the front page" : "See the games"}
    </a>
  );
}

interface NoticeProps {
  title: string;
  text: string;
  /** What the player can do about it. */
  children?: ComponentChildren;
}

/** Stands where a page or a game should have been. */
export function DeadEnd({ title, text, children }: NoticeProps): VNode {
  return (
    <div class="status" role="alert">
      <Doorway empty />
      <h1>{title}</h1>
      <p>{text}</p>
      <div class="row">{children}</div>
    </div>
  );
}

export function NotFound({ text = "No page has this address." }: { text?: string }): VNode {
  useTitle("Not found");
  return (
    <DeadEnd title="Nobody in this room" text={text}>
      <HomeLink primary />
    </DeadEnd>
  );
}

function Trouble({ error }: { error: unknown }): VNode {
  useTitle("Error");
  return (
    <DeadEnd title="That did not work" text={messageOf(error)}>
      {/* A browser remembers a script that failed to load, until the page is loaded again. */}
      <button class="button primary" onClick={() => location.reload()}>
        Try again
      </button>
      <HomeLink />
    </DeadEnd>
  );
}

function SignedOut(): VNode {
  useTitle("Sign in");
  return (
    <DeadEnd title="Sign in first" text="This page is for those who are signed in.">
      <button class="button primary" onClick={() => location.reload()}>
        I have signed in
      </button>
    </DeadEnd>
  );
}

/** Stands in for a page that is still loading, or that failed to. */
export function Pending({ error, text }: { error: unknown; text?: string }): VNode {
  if (error === undefined) return <Loading text={text} />;
  if (codeOf(error) === REFUSED.badToken) return <SignedOut />;
  return codeOf(error) === 404 ? <NotFound text={messageOf(error)} /> : <Trouble error={error} />;
}
