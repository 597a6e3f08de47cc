import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./icon.tsx";

interface DialogProps {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}

/** A modal dialog, open for as long as it is drawn. */
export function Dialog({ title, onClose, children }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const element = dialog.current!;
    element.showModal();
    // Closing it, unlike removing it, gives the focus back.
    return () => element.close();
  }, []);
  return (
    <dialog ref={dialog} class="dialog" aria-labelledby={heading} onClose={onClose}>
      <h2 id={heading}>{title}</h2>
      {children}
      <IconButton icon="close" label="Close" onClick={onClose} />
    </dialog>
  );
}

interface ConfirmProps extends DialogProps {
  /** The words on the two buttons. */
  no: string;
  yes: string;
  onYes(): void;
}

/** Asks before something that cannot be undone. `children` say what will happen. */
export function Confirm({ title, no, yes, onYes, onClose, children }: ConfirmProps): VNode {
  return (
    <Dialog title={title} onClose={onClose}>
      <p>{children}</p>
      <div class="row">
        <button class="button" onClick={onClose}>
          {no}
        </button>
        <button class="button danger" onClick={onYes}>
          {yes}
        </button>
      </div>
    </Dialog>
  );
}
