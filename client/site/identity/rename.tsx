import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../../rules/text/refusal.ts";
import { Dialog } from "../parts/dialog.tsx";
import { identity, renameGuest } from "./identity.ts";

interface RenameProps {
  /** The match on this page. */
  match?: { rename(name: string): Promise<string | undefined> };
  onClose(): void;
}

export function RenameDialog({ match, onClose }: RenameProps): VNode {
  const [name, setName] = useState(identity.get()?.name ?? "");
  const [refusal, setRefusal] = useState<string>();
  async function save(event: Event): Promise<void> {
    event.preventDefault();
    // An application's own login names its players, who can change only what one match calls them.
    const ownLogin = identity.get()?.token === "";
    const refused = await (ownLogin && match
      ? match.rename(name)
      : renameGuest(name).then(() => undefined, messageOf));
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
