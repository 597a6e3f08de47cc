import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Rules } from "../../../rules/contract.ts";
import { messageOf } from "../../../rules/text/refusal.ts";
import {
  checkReplay,
  isUpgraded,
  UPGRADED,
  type Finding,
  type Witness,
} from "../../../rules/replay/check.ts";
import type { Replay } from "../../../rules/replay/file.ts";
import { statesOf } from "../../../rules/replay/player.ts";
import type { GameView } from "../../view/match.ts";
import { witnessOf } from "../match/witness.ts";
import { Dialog } from "../parts/dialog.tsx";
import { Icon } from "../parts/icon.tsx";
import { useLoad } from "../data/loading.ts";

interface CheckProps {
  rules: Rules;
  view: GameView;
  load(): Promise<Replay>;
}

function drewRandom(rules: Rules, replay: Replay): boolean {
  try {
    for (const { random } of statesOf(rules, replay)) if (random.position > 0) return true;
  } catch {
    // The check itself says what is wrong with the journal.
  }
  return false;
}

function* worldsOf(rules: Rules, replay: Replay): Generator {
  for (const { world } of statesOf(rules, replay)) yield world;
}

/** What a check without a failure proves, and what it does not. */
function meaningOf({ header }: Replay, shuffled: boolean, witness?: Witness): string {
  if (!shuffled) {
    return "Your browser played the match again. Every move was legal, and the result follows from them. Chance had no part in it.";
  }
  if (header.seed !== undefined) {
    return "Every draw follows from the seed that the creator chose. The server changed none, but the creator could have known them all.";
  }
  if (!witness) {
    return "Every draw follows from the revealed secret and the players' salts. This browser was not there before the start, so it cannot tell when the secret was chosen. A player who was there can.";
  }
  if (witness.salt === undefined) {
    return "The server chose its secret before the start, and every draw follows from it and the players' salts. This browser sent no salt, so it relies on theirs. An operator could still have looked at the draws.";
  }
  return "The server chose its secret before it saw your salt, and every draw follows from the secret and the salts. So the draws were fixed before the first move. This does not rule out an operator who looks at them, or who takes a seat and salts last.";
}

function Verdict({ rules, view, replay }: Omit<CheckProps, "load"> & { replay: Replay }): VNode {
  const [findings, setFindings] = useState<Finding[]>();
  const [shuffled, setShuffled] = useState(false);
  const evidence = useRef<HTMLDivElement>(null);
  const witness = witnessOf(replay.id);
  // An effect runs after "Playing…" is on the screen.
  useEffect(() => {
    setShuffled(drewRandom(rules, replay));
    setFindings(checkReplay(rules, replay, witness));
    if (isUpgraded(replay)) return;
    try {
      view.evidence?.(evidence.current!, worldsOf(rules, replay));
    } catch (error) {
      evidence.current!.textContent = `The game cannot show its draws: ${messageOf(error)}`;
    }
  }, []);
  const passed = findings?.every((finding) => finding.passed);
  return (
    <div class="check stack" tabIndex={0} role="group" aria-label="Findings">
      <p role="status" class="verdict" data-passed={passed}>
        {!findings
          ? "Playing the match again…"
          : passed
            ? isUpgraded(replay)
              ? "Only a part can be checked."
              : "It all checks out."
            : "This does not check out."}
      </p>
      {findings && (
        <ul class="findings">
          {findings.map(({ check, passed, text }) => (
            <li key={check} data-passed={passed}>
              <Icon name={passed ? "check" : "close"} />
              <span class="sr-only">{passed ? "Passed: " : "Failed: "}</span>
              {text}
            </li>
          ))}
        </ul>
      )}
      {findings && (
        <p>
          {passed
            ? isUpgraded(replay)
              ? UPGRADED
              : meaningOf(replay, shuffled, witness)
            : "The server's record is not what it promised, or not what these rules give. Download the replay and keep it."}
        </p>
      )}
      {shuffled && (
        <dl class="hashes">
          <dt>{witness ? "Commitment that you were shown" : "Commitment"}</dt>
          <dd>{witness?.commitment ?? replay.commitment}</dd>
          <dt>Secret</dt>
          <dd>{replay.header.secret}</dd>
          {witness?.salt && <dt>Your salt</dt>}
          {witness?.salt && <dd>{witness.salt}</dd>}
        </dl>
      )}
      <div ref={evidence} class="evidence" data-view />
    </div>
  );
}

function Check({ load, ...props }: CheckProps): VNode {
  const { value: replay, error } = useLoad(load, []);
  if (replay) return <Verdict {...props} replay={replay} />;
  return (
    <p role="status" class={error ? "refusal" : "hint"}>
      {error ? messageOf(error) : "Fetching the replay…"}
    </p>
  );
}

export function CheckButton(props: CheckProps): VNode {
  const [open, setOpen] = useState(false);
  const title = "evidence" in props.view ? "Check this shuffle" : "Check this match";
  return (
    <>
      <button class="button" onClick={() => setOpen(true)}>
        <Icon name="shield" />
        {title}
      </button>
      {open && (
        <Dialog title={title} onClose={() => setOpen(false)}>
          <Check {...props} />
        </Dialog>
      )}
    </>
  );
}
