/** Decides which moment of the match is drawn, as a tick with a fraction. */
export interface Playhead {
  /** A view of this tick has come. After a jump, nothing before it is to be drawn. */
  heard(tick: number, nowMs: number, jumped: boolean): void;
  /** Moves on by one frame, and never beyond the latest view. */
  advance(nowMs: number, deltaMs: number): number;
}

/** The delay is the time between two patches, and this much to spare. */
const SPARE_MS = 10;
/** The most that uneven arrivals add to the delay. Beyond it, a freeze is the smaller evil. */
const MAX_JITTER_MS = 83;
const REMEMBERED_ARRIVALS = 20;
/** The playhead runs up to this much fast or slow to get where it should be. */
const MAX_SLEW = 0.15;
/** It makes up a smaller error over about this long, and jumps a larger one. */
const SNAP_MS = 267;

/** Runs at the speed of the clock, just far enough behind that the next view is there in time. */
export function livePlayhead(tickMs: number, ticksPerPatch: number): Playhead {
  const [spare, maxJitter, snap] = [SPARE_MS, MAX_JITTER_MS, SNAP_MS].map((ms) => ms / tickMs);
  // For each recent view, how far the local clock was ahead of its tick when it came.
  let offsets: number[] = [];
  let latest = 0;
  let position = -Infinity;
  return {
    heard(tick, nowMs, jumped) {
      const offset = nowMs / tickMs - tick;
      // The server has paused, so earlier arrivals say nothing about later ones.
      if (jumped || offset > Math.min(...offsets) + snap) offsets = [];
      if (offsets.push(offset) > REMEMBERED_ARRIVALS) offsets.shift();
      latest = tick;
      if (jumped) position = -Infinity;
    },
    advance(nowMs, deltaMs) {
      const offset = Math.min(Math.max(...offsets), Math.min(...offsets) + maxJitter);
      const wanted = nowMs / tickMs - offset - ticksPerPatch - spare;
      const ticks = deltaMs / tickMs;
      const error = wanted - (position + ticks);
      // Even then it does not go back: after a stall, it waits where it stopped.
      if (Math.max(error, ticks) > snap) position = Math.max(position, wanted);
      else if (error > -snap)
        position += ticks * (1 + Math.max(-MAX_SLEW, Math.min(MAX_SLEW, error / snap)));
      return (position = Math.min(position, latest));
    },
  };
}

/** Follows views that come at any speed, and comes to rest on the last one when they pause. */
export function replayPlayhead(tickMs: number): Playhead {
  let latest = 0;
  let position = 0;
  let heardAtMs = 0;
  let intervalMs = tickMs;
  let ticksPerMs = 0;
  return {
    heard(tick, nowMs, jumped) {
      intervalMs += (Math.min(nowMs - heardAtMs, 4 * tickMs) - intervalMs) / 4;
      heardAtMs = nowMs;
      latest = tick;
      if (jumped) position = tick;
      ticksPerMs = (latest - position) / (2 * Math.max(1, intervalMs));
    },
    advance: (_, deltaMs) => (position = Math.min(latest, position + ticksPerMs * deltaMs)),
  };
}
