import type { ComponentChildren, VNode } from "preact";
import { useRef } from "preact/hooks";
import { report } from "../shell/messages.tsx";

interface Props {
  /** Resolves to undefined, or to a refusal. */
  send(): Promise<string | undefined>;
  class?: string;
  title?: string;
  disabled?: boolean;
  children: ComponentChildren;
}

/** Asks the server for something once, however the finger bounces, and shows a refusal. */
export function RequestButton({ send, class: kind = "", ...rest }: Props): VNode {
  const waiting = useRef(false);
  function onClick({ detail }: MouseEvent): void {
    // By the second click of two, another such button may have taken the first one's place.
    if (detail > 1 || waiting.current) return;
    waiting.current = true;
    report(send().finally(() => (waiting.current = false)));
  }
  return <button type="button" class={`button ${kind}`.trim()} onClick={onClick} {...rest} />;
}
