import { distanceBetween } from "../rules/geometry.ts";
import { playSound, type Tone } from "roomwright/client";
import type { Cue } from "./cues.ts";
import type { Scene } from "./draw/scene.ts";

const TONES: Record<Cue["type"], Tone[]> = {
  fire: [
    { pitch: 520, slideTo: 70, ms: 150, wave: "sawtooth", volume: 0.11 },
    { ms: 70, volume: 0.12 },
  ],
  hit: [{ pitch: 900, slideTo: 500, ms: 70, wave: "square", volume: 0.06 }],
  ricochet: [{ pitch: 2400, slideTo: 1300, ms: 110, wave: "triangle", volume: 0.05 }],
  ready: [{ pitch: 1500, ms: 25, wave: "triangle", volume: 0.04 }],
  kill: [
    { pitch: 240, slideTo: 50, ms: 280, wave: "square", volume: 0.1 },
    { pitch: 330, slideTo: 560, ms: 600, afterMs: 260, volume: 0.05 },
  ],
  hurt: [{ pitch: 110, slideTo: 60, ms: 130, wave: "sawtooth", volume: 0.16 }],
  down: [{ pitch: 300, slideTo: 40, ms: 900, wave: "sawtooth", volume: 0.16 }],
};
const HALF_AS_LOUD = 220;

/** Plays each kind of cue at most once a frame, the quieter the farther away it was. */
export function playCues({ cues, eyes }: Scene): void {
  if (!eyes) return;
  const played = new Set<string>();
  for (const { type, at, seat } of cues) {
    if (played.has(type) || (type === "hurt" && seat !== eyes.seat)) continue;
    played.add(type);
    const loudness = 1 / (1 + distanceBetween(at, eyes) / HALF_AS_LOUD);
    playSound(...TONES[type].map((tone) => ({ ...tone, volume: tone.volume! * loudness })));
  }
}
