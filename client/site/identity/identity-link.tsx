import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../../rules/text/refusal.ts";
import { shortName } from "../../../rules/text/short-name.ts";
import type { Guest, Me } from "../../../schema/api.ts";
import { api, shareable, siteInfo } from "../data/api.ts";
import { Dialog } from "../parts/dialog.tsx";
import { Icon } from "../parts/icon.tsx";
import { identity, revokeOthers } from "./identity.ts";
import { useLoad } from "../data/loading.ts";
import { toast } from "../shell/messages.tsx";
import { LinkField, OnlyThisComputer, QrCode } from "../parts/share.tsx";

// Browsers send no fragment to a server, so the token stays out of every log.
const FRAGMENT = "#identity=";

function OwnLink({ guest, withCode }: { guest: Guest; withCode: boolean }): VNode {
  const { value: site, error } = useLoad(siteInfo, []);
  if (!site) return <p class="hint">{error ? messageOf(error) : "Loading…"}</p>;
  const { url, reachable } = shareable(`p/${guest.id}${FRAGMENT}${guest.token}`, site);
  return (
    <>
      {withCode && (reachable ? <QrCode url={url} /> : <OnlyThisComputer />)}
      <LinkField url={url} label="Your secret link" />
    </>
  );
}

function Revocation({ guest }: { guest: Guest }): VNode {
  const [step, setStep] = useState<"offered" | "asking" | "busy" | "done">("offered");
  const [refusal, setRefusal] = useState<string>();
  function revoke(): void {
    if (step === "busy") return;
    setStep("busy");
    revokeOthers(guest).then(
      () => setStep("done"),
      (error: unknown) => {
        setStep("asking");
        setRefusal(messageOf(error));
      },
    );
  }
  if (step === "done") {
    return <p role="status">Other devices are signed out. Only the new link above works now.</p>;
  }
  if (step === "offered") {
    return (
      <button class="button" onClick={() => setStep("asking")}>
        <Icon name="shield" />
        Sign out other devices
      </button>
    );
  }
  return (
    <>
      <p role="alert">
        {refusal ?? "This also revokes every link that you have saved or sent. You get a new one."}
      </p>
      <div class="row">
        <button class="button" onClick={() => setStep("offered")}>
          Cancel
        </button>
        <button class="button danger" aria-busy={step === "busy"} onClick={revoke}>
          Yes, sign them out
        </button>
      </div>
    </>
  );
}

export function GiveIdentity({ guest, onClose }: { guest: Guest; onClose(): void }): VNode {
  return (
    <Dialog title="Play on another device" onClose={onClose}>
      <p>
        Open this link there to keep your name, seats and ratings. <b>Keep it secret:</b> whoever
        has it can play as you.
      </p>
      <OwnLink guest={guest} withCode />
      <p class="hint">
        Save the link somewhere safe, too. Safari clears a site's storage after seven days of
        browsing without a visit, and then only the link brings you back.
      </p>
      <Revocation guest={guest} />
    </Dialog>
  );
}

/** Takes the token out of the address, and so out of the history. */
function takeToken(): string | undefined {
  if (!location.hash.startsWith(FRAGMENT)) return undefined;
  const token = location.hash.slice(FRAGMENT.length);
  history.replaceState(null, "", location.pathname + location.search);
  return token;
}

/** Follows an identity link. It asks before it replaces the player that this browser has. */
export function TakeIdentity(): VNode | null {
  const [token, setToken] = useState(takeToken);
  const close = (): void => setToken(undefined);
  function become(guest: Guest): void {
    identity.set(guest);
    toast(`You now play as ${shortName(guest.name)} on this device.`);
    close();
  }
  const { value: offered, error } = useLoad(async () => {
    if (token === undefined) return undefined;
    if (!/^[\w.-]+$/.test(token)) throw new Error("It is damaged.");
    const { id, name } = await api<Me>("me", { token });
    const guest = { id, name, token };
    if ((identity.get()?.id ?? id) !== id) return guest;
    become(guest);
    return undefined;
  }, []);

  if (token === undefined) return null;
  if (error !== undefined) {
    return (
      <Dialog title="This link does not work" onClose={close}>
        <p>{messageOf(error)}</p>
        <p>
          Copy the whole link from your page on the other device. Nothing has changed on this one.
        </p>
      </Dialog>
    );
  }
  const current = identity.get();
  if (!offered || !current) return null;
  return (
    <Dialog title={`Play as ${shortName(offered.name)}?`} onClose={close}>
      <div class="row">
        <button class="button" onClick={close}>
          Stay <bdi>{current.name}</bdi>
        </button>
        <button class="button danger" onClick={() => become(offered)}>
          Become <bdi>{offered.name}</bdi>
        </button>
      </div>
      <p>
        This browser would forget <bdi>{current.name}</bdi>, with those seats and ratings. To come
        back later, save this link first.
      </p>
      <OwnLink guest={current} withCode={false} />
    </Dialog>
  );
}
