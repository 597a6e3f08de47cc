import { change, type SmoothNumber } from "../../rules/real-time/smooth.ts";

interface Track {
  /** Oldest first, and never empty. */
  samples: { tick: number; value: number }[];
  /** By how much a tick it changed between the last two views. */
  speed: number;
}

/** Far more than a playhead is ever behind. */
const KEPT_MS = 2000;
/**
 * Without a declared `jump`, a number has jumped if it moved this many times faster than any has
 * kept up. A seat that catches up after a stall stays below it.
 */
const JUMP_FACTOR = 10;

/** The recent values of each smooth number, and what lies between them. */
export class Timeline {
  readonly #ticksPerPatch: number;
  readonly #keptTicks: number;
  #tracks = new Map<string, Track>();
  #topSpeed = 0;

  constructor(tickMs: number, ticksPerPatch: number) {
    this.#keptTicks = KEPT_MS / tickMs;
    this.#ticksPerPatch = ticksPerPatch;
  }

  /** Takes the numbers of a new view. Returns the things that jumped, whose past is forgotten. */
  add(numbers: Map<string, SmoothNumber>, tick: number): Set<string> {
    const jumped = new Set<string>();
    let topSpeed = this.#topSpeed;
    for (const { key, thing, value, rule } of numbers.values()) {
      const track = this.#tracks.get(key);
      if (!track) continue;
      const last = track.samples.at(-1)!;
      const distance = Math.abs(change(rule, last.value, value));
      const ticks = Math.max(this.#ticksPerPatch, tick - last.tick);
      const speed = distance / ticks;
      if (rule.jump !== undefined) {
        if (speed * this.#ticksPerPatch > rule.jump) jumped.add(thing);
      } else if (!rule.wrap) {
        const usual = Math.max(this.#topSpeed, track.speed);
        if (usual > 0 && speed > JUMP_FACTOR * usual) jumped.add(thing);
        topSpeed = Math.max(topSpeed, Math.min(speed, track.speed));
      }
      track.speed = speed;
    }
    this.#topSpeed = topSpeed;

    const tracks = new Map<string, Track>();
    for (const { key, thing, value } of numbers.values()) {
      const track = this.#tracks.get(key) ?? { samples: [], speed: 0 };
      const { samples } = track;
      if (jumped.has(thing)) samples.length = 0;
      if (samples.at(-1)?.tick === tick) samples.pop();
      samples.push({ tick, value });
      while (samples[1]?.tick < tick - this.#keptTicks) samples.shift();
      tracks.set(key, track);
    }
    this.#tracks = tracks;
    return jumped;
  }

  /** The next view has nothing to do with those before it. */
  clear(): void {
    this.#tracks.clear();
  }

  /** A thing that appeared after this tick waits where it appeared. */
  at({ key, value, rule }: SmoothNumber, tick: number): number {
    const samples = this.#tracks.get(key)?.samples;
    if (!samples) return value;
    const index = samples.findLastIndex((sample) => sample.tick <= tick);
    const [from, to] = [samples[index], samples[index + 1]];
    if (!from || !to) return (from ?? to).value;
    const share = (tick - from.tick) / (to.tick - from.tick);
    return from.value + change(rule, from.value, to.value) * share;
  }
}
