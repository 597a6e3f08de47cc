import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../../rules/text/refusal.ts";
import { Dialog } from "../parts/dialog.tsx";
import { identity, renameGuest } from "./identity.ts";

/** An application's own login names its players. */
export function mayRename(): boolean {
  return identity.get()?.token !== "";
}

export function RenameDialog({ onClose }: { onClose(): void }): VNode {
  const [name, setName] = useState(identity.get()?.name ?? "");
  const [refusal, setRefusal] = useState<string>();
  async function save(event: Event): Promise<void> {
    event.preventDefault();
    const refused = await renameGuest(name).then(() => undefined, messageOf);
    if (refused === undefined) onClose();
    else setRefusal(refused);
  }
  return (
    <Dialog title="Change your name" onClose={onClose}>
      <form class="stack" onSubmit={(event) => void save(event)}>
        <div class="joined">
          <input
            aria-label="Name"
            autocomplete="nickname"
            required
            value={name}
            onFocus={(event) => event.currentTarget.select()}
            onInput={(event) => {
              setName(event.currentTarget.value);
              setRefusal(undefined);
            }}
          />
          <button class="button primary">Save</button>
        </div>
        {refusal && (
          <p class="refusal" role="alert">
            {refusal}
          </p>
        )}
      </form>
    </Dialog>
  );
}
