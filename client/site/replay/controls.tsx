import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { isForThePage } from "../../view/look.ts";
import { Icon, IconButton } from "../parts/icon.tsx";
import { clockText } from "../text/wording.ts";
import type { ShownReplay } from "./shown-replay.ts";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];

export function momentText(position: number, { tickMs }: ShownReplay): string {
  return tickMs ? clockText(Math.floor(position / Math.round(1000 / tickMs))) : String(position);
}

export function Controls({ match }: { match: ShownReplay }): VNode {
  const { length, playing, target } = match;
  const position = target ?? match.position;
  const [now, end] = [position, length].map((each) => momentText(each, match));
  const toggle = (): void => (match.playing ? match.pause() : match.play());

  useLayoutEffect(() => {
    const stride = match.tickMs ? Math.round(1000 / match.tickMs) : 1;
    const keys: Record<string, (() => void) | undefined> = {
      " ": toggle,
      ArrowLeft: () => match.step(-stride),
      ArrowRight: () => match.step(stride),
      Home: () => match.step(-Infinity),
      End: () => match.step(Infinity),
    };
    function onKey(event: KeyboardEvent): void {
      const act = keys[event.key];
      if (!act || isForThePage(event)) return;
      // These keys are the replay's, whatever they mean to the game.
      event.preventDefault();
      event.stopPropagation();
      act();
    }
    addEventListener("keydown", onKey, true);
    return () => removeEventListener("keydown", onKey, true);
  }, [match]);

  return (
    <div class="replay-controls" role="group" aria-label="Replay">
      <div class="transport">
        <IconButton icon="first" label="Go to the start" onClick={() => match.step(-Infinity)} />
        <IconButton icon="back" label="Step back" onClick={() => match.step(-1)} />
        <button class="button primary" aria-label={playing ? "Pause" : "Play"} onClick={toggle}>
          <Icon name={playing ? "pause" : "play"} />
        </button>
        <IconButton icon="forward" label="Step forward" onClick={() => match.step(1)} />
        <IconButton icon="last" label="Go to the end" onClick={() => match.step(Infinity)} />
      </div>
      <input
        type="range"
        aria-label="Moment"
        aria-valuetext={`${now} of ${end}`}
        aria-busy={target !== undefined}
        min={0}
        max={length}
        value={position}
        onInput={(event) => match.seek(event.currentTarget.valueAsNumber)}
      />
      <span class="moment">{target === undefined ? `${now} / ${end}` : "Seeking…"}</span>
      <select
        aria-label="Speed"
        value={match.speed}
        onChange={(event) => match.setSpeed(Number(event.currentTarget.value))}
      >
        {SPEEDS.map((speed) => (
          <option value={speed}>{speed}×</option>
        ))}
      </select>
    </div>
  );
}
