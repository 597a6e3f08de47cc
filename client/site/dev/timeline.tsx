import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { SeatToken } from "../match/seats.tsx";
import { Icon, IconButton } from "../parts/icon.tsx";
import type { Bench } from "./bench.ts";

const AHEAD = [10, 100, 1000];

function Ahead({ bench }: { bench: Bench }): VNode {
  const [busy, setBusy] = useState(false);
  const unit = bench.info.realTime ? "ticks" : "steps";
  async function go(ahead: number): Promise<void> {
    setBusy(true);
    await bench.branch({ ahead });
    setBusy(false);
  }
  return (
    <span class="ahead" role="group" aria-label="Let bots play ahead" aria-busy={busy}>
      <Icon name="bot" />
      {AHEAD.map((count) => (
        <button
          title={`Let bots play ${count} ${unit}`}
          disabled={busy || bench.moment.isOver}
          onClick={() => void go(count)}
        >
          +{count}
        </button>
      ))}
    </span>
  );
}

function ClockControls({ bench }: { bench: Bench }): VNode {
  const { stopped, moment, info } = bench;
  return (
    <>
      {info.realTime ? (
        <button class="button" disabled={!stopped} onClick={() => void bench.act({ type: "tick" })}>
          One tick
        </button>
      ) : (
        <button
          class="button"
          disabled={moment.msLeft === undefined}
          onClick={() => void bench.act({ type: "skip" })}
        >
          Time's up
        </button>
      )}
      <button class="button clock-switch" onClick={() => bench.setStopped(!stopped)}>
        <Icon name={stopped ? "play" : "pause"} /> {stopped ? "Run the clock" : "Stop the clock"}
      </button>
    </>
  );
}

/** Where on the timeline the page stands, and the ways to go on from there. */
export function Transport({ bench }: { bench: Bench }): VNode {
  const { position, moment, info } = bench;
  const { end, isOver } = moment;
  const [atStart, atEnd] = [position === 0, position === end];
  return (
    <div class="transport-bar" role="group" aria-label="Time" data-past={!atEnd || undefined}>
      <span class="steps">
        <IconButton
          icon="first"
          label="Go to the start"
          disabled={atStart}
          onClick={() => bench.seek(0)}
        />
        <IconButton
          icon="back"
          label="Step back"
          disabled={atStart}
          onClick={() => bench.seek(position - 1)}
        />
        <IconButton
          icon="forward"
          label="Step forward"
          disabled={atEnd}
          onClick={() => bench.seek(position + 1)}
        />
        <IconButton
          icon="last"
          label="Go to the end"
          disabled={atEnd}
          onClick={() => bench.seek(end)}
        />
      </span>
      <input
        type="range"
        aria-label="Position"
        min={0}
        max={end}
        value={position}
        onInput={(event) => bench.seek(event.currentTarget.valueAsNumber)}
      />
      <span class="position">
        {position} / {end}
      </span>
      <span class="ways">
        {info.bots !== undefined && <Ahead bench={bench} />}
        {bench.isInPlay ? (
          <ClockControls bench={bench} />
        ) : (
          <button class="button primary" disabled={isOver} onClick={() => void bench.branch()}>
            <Icon name="play" /> Play on from here
          </button>
        )}
      </span>
    </div>
  );
}

export function Journal({ bench }: { bench: Bench }): VNode {
  const { rows, at, end, fault } = bench.moment;
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    // Not `scrollIntoView`, which would also move the page.
    const box = list.current!;
    const row = box.querySelector<HTMLElement>("[aria-current]");
    if (!row) return;
    const margin = 2 * row.offsetHeight;
    const least = row.offsetTop + margin - box.clientHeight;
    box.scrollTop = Math.max(least, Math.min(box.scrollTop, row.offsetTop - margin));
  }, [at]);
  return (
    <section class="panel journal" aria-label="Timeline">
      <header>
        <h2>Timeline</h2>
      </header>
      <ol ref={list}>
        {rows.map((row) => (
          <li key={row.at}>
            <button
              aria-current={row.at === at ? "step" : undefined}
              class={fault && row.at === end + 1 ? "faulty" : row.at > at ? "later" : undefined}
              disabled={row.at > end}
              title={row.text}
              onClick={() => bench.seek(row.at)}
            >
              <small>{row.at}</small>
              {row.seat !== undefined && <SeatToken seat={row.seat} />}
              <span>{row.text}</span>
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}
