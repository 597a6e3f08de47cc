import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { cell, useCell } from "../data/cell.ts";
import { Dialog } from "../parts/dialog.tsx";

interface Asked {
  question: string;
  action: string;
  answer(agreed: boolean): void;
}

const asked = cell<Asked | undefined>(undefined);

/** Answers the open question, if there is one, with a no. */
export function cancelConfirmation(): void {
  asked.get()?.answer(false);
}

/** Resolves to whether the player pressed the button that says `action`. */
export function confirm(question: string, action: string): Promise<boolean> {
  cancelConfirmation();
  return new Promise((resolve) => {
    function answer(agreed: boolean): void {
      asked.set(undefined);
      resolve(agreed);
    }
    asked.set({ question, action, answer });
  });
}

/** Draws what `confirm` asks. Leaving the page is a no. */
export function Confirmation(): VNode | null {
  const open = useCell(asked);
  useLayoutEffect(() => cancelConfirmation, []);
  if (!open) return null;
  return (
    <Dialog title={open.question} onClose={() => open.answer(false)}>
      <div class="row">
        <button class="button" onClick={() => open.answer(false)}>
          Cancel
        </button>
        <button class="button danger" onClick={() => open.answer(true)}>
          {open.action}
        </button>
      </div>
    </Dialog>
  );
}
