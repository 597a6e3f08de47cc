export interface Tone {
  /** In hertz. Without a pitch, the tone is noise. */
  pitch?: number;
  /** The pitch to slide to. */
  slideTo?: number;
  ms: number;
  /** When it starts, in milliseconds from now. */
  afterMs?: number;
  wave?: OscillatorType;
  /** From 0 to 1. Default: 0.15. */
  volume?: number;
}

/** Sounds beyond these are dropped, so that a backlog of events is never heard as a burst. */
const MAX_VOICES = 12;
const SILENCE = 0.0001;

const GESTURES = ["pointerup", "touchend", "click", "keydown"];

let noise: AudioBuffer | undefined;
let voices = 0;

// Both are kept on the page, because an outside game's bundle has its own copy of this module.
const MUTED = "data-muted";
const CONTEXT = Symbol.for("roomwright.audio");
const page = globalThis as { [CONTEXT]?: AudioContext };

export function setMuted(muted: boolean): void {
  document.documentElement.toggleAttribute(MUTED, muted);
  wakeOnGestures();
  if (navigator.userActivation?.isActive) wake();
}

/** Safari starts audio only within a gesture, and stops it again for a call or a locked screen. */
function wakeOnGestures(): void {
  for (const type of GESTURES) addEventListener(type, wake, { capture: true, passive: true });
}

/** Undefined while the page must be silent. */
function wake(): AudioContext | undefined {
  if (document.documentElement.hasAttribute(MUTED)) return undefined;
  // Browsers keep a page silent until it has been used, and would play the queue then.
  if (navigator.userActivation?.hasBeenActive === false) return undefined;
  const context = (page[CONTEXT] ??= new AudioContext());
  if (context.state !== "running") context.resume().catch(() => {});
  return context;
}

/** Plays tones, unless the player has muted the site or the page is hidden. */
export function playSound(...tones: Tone[]): void {
  if (!document.hidden) playAlert(...tones);
}

/** Plays tones on a hidden page too, to call back a player who waits in another tab. */
export function playAlert(...tones: Tone[]): void {
  wakeOnGestures();
  const context = wake();
  if (!context || voices + tones.length > MAX_VOICES) return;
  for (const tone of tones) play(context, tone);
}

function play(audio: AudioContext, tone: Tone): void {
  const start = audio.currentTime + (tone.afterMs ?? 0) / 1000;
  const end = start + tone.ms / 1000;
  const source = sourceOf(audio, tone, start, end);
  const envelope = new GainNode(audio, { gain: 0 });
  envelope.gain.setValueAtTime(tone.volume ?? 0.15, start);
  envelope.gain.exponentialRampToValueAtTime(SILENCE, end);
  source.connect(envelope).connect(audio.destination);
  source.addEventListener("ended", () => voices--);
  voices++;
  source.start(start);
  source.stop(end);
}

function sourceOf(
  audio: AudioContext,
  { pitch, slideTo, wave = "sine" }: Tone,
  start: number,
  end: number,
): AudioScheduledSourceNode {
  if (pitch === undefined) {
    if (!noise) {
      noise = audio.createBuffer(1, audio.sampleRate, audio.sampleRate);
      noise.getChannelData(0).forEach((_, i, samples) => (samples[i] = 2 * Math.random() - 1));
    }
    return new AudioBufferSourceNode(audio, { buffer: noise, loop: true });
  }
  const oscillator = new OscillatorNode(audio, { type: wave });
  oscillator.frequency.setValueAtTime(pitch, start);
  if (slideTo !== undefined) oscillator.frequency.exponentialRampToValueAtTime(slideTo, end);
  return oscillator;
}
