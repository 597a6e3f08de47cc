import type { VNode } from "preact";
import { cell, useCell, type Cell } from "../data/cell.ts";
import { route } from "./router.ts";

interface Message {
  id: number;
  text: string;
  /** It is kept in full elsewhere, so two lines of it will do. */
  brief?: boolean;
}

const SHOWN_MS = 5000;
const MAX_SHOWN = 3;

const toasts = cell<Message[]>([]);
const announcements = cell<Message[]>([]);
let lastId = 0;
let hushed = false;

function post(list: Cell<Message[]>, text: string, brief?: boolean): void {
  if (hushed) return;
  const message = { id: ++lastId, text, brief };
  list.set([...list.get().filter((old) => old.text !== text), message].slice(-MAX_SHOWN));
  setTimeout(() => list.set(list.get().filter((old) => old !== message)), SHOWN_MS);
}

export function toast(text: string, { brief = false } = {}): void {
  post(toasts, text, brief);
}

/** Says something to a screen reader. */
export function announce(text: string): void {
  post(announcements, text);
}

/** Takes every message away, and drops new ones until the function that it returns is called. */
export function hush(): () => void {
  hushed = true;
  toasts.set([]);
  announcements.set([]);
  return () => void (hushed = false);
}

/** Shows the refusal, if the request meets one. On another page it would be about the wrong thing. */
export function report(request: Promise<string | undefined>): void {
  const { visit } = route.get();
  void request.then((refusal) => {
    if (refusal !== undefined && route.get().visit === visit) toast(refusal);
  });
}

export function Messages(): VNode {
  const lines = (list: Message[]): VNode[] =>
    list.map(({ id, text, brief }) => (
      <p key={id}>
        <span class={brief ? "brief" : undefined}>{text}</span>
      </p>
    ));
  return (
    <>
      <div class="toasts" role="status" aria-atomic="false">
        {lines(useCell(toasts))}
      </div>
      <div id="announcements" class="sr-only" aria-live="polite">
        {lines(useCell(announcements))}
      </div>
    </>
  );
}
