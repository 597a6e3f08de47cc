import type { Time } from "../match/services.ts";

export const systemTime: Time = {
  now: () => performance.now(),
  date: () => Date.now(),
  after(ms, ring) {
    const timer = setTimeout(ring, ms);
    return () => clearTimeout(timer);
  },
};
