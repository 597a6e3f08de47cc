import type { VNode } from "preact";
import { cell, useCell, type Cell } from "../data/cell.ts";

interface Message {
  id: number;
  text: string;
}

const SHOWN_MS = 5000;
const MAX_SHOWN = 3;

const toasts = cell<Message[]>([]);
const announcements = cell<Message[]>([]);
let lastId = 0;

function post(list: Cell<Message[]>, text: string): void {
  const message = { id: ++lastId, text };
  list.set([...list.get().filter((old) => old.text !== text), message].slice(-MAX_SHOWN));
  setTimeout(() => list.set(list.get().filter((old) => old !== message)), SHOWN_MS);
}

export function toast(text: string): void {
  post(toasts, text);
}

/** Says something to a screen reader. */
export function announce(text: string): void {
  post(announcements, text);
}

/** Shows the refusal, if the request meets one. */
export function report(request: Promise<string | undefined>): void {
  void request.then((refusal) => refusal !== undefined && toast(refusal));
}

export function Messages(): VNode {
  const lines = (list: Message[]): VNode[] => list.map(({ id, text }) => <p key={id}>{text}</p>);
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
