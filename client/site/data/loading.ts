import { useEffect, useLayoutEffect, useState } from "preact/hooks";

interface Loaded<Value> {
  value?: Value;
  /** While polling, this may come with the last good value. */
  error?: unknown;
}

/**
 * Runs `load` now and when `keys` change, and again every `everyMs` while the page is seen.
 * The signal tells `load` that its result is no longer wanted.
 */
export function useLoad<Value>(
  load: (unwanted: AbortSignal) => Promise<Value>,
  keys: unknown[],
  everyMs?: number,
): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value>>({});
  useLayoutEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    let timer: ReturnType<typeof setTimeout> | undefined;
    async function run(): Promise<void> {
      try {
        const value = await load(signal);
        if (!signal.aborted) setLoaded({ value });
      } catch (error) {
        if (!signal.aborted) setLoaded(({ value }) => ({ value, error }));
      }
      poll();
    }
    function poll(): void {
      if (everyMs === undefined || signal.aborted) return;
      timer = setTimeout(() => (document.hidden ? poll() : void run()), everyMs);
    }
    setLoaded((old) => (Object.keys(old).length > 0 ? {} : old));
    void run();
    return () => {
      controller.abort();
      clearTimeout(timer);
    };
  }, keys);
  return loaded;
}

/** Whether so long has passed since the component first showed. */
export function useAfter(ms: number): boolean {
  const [passed, setPassed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setPassed(true), ms);
    return () => clearTimeout(timer);
  }, [ms]);
  return passed;
}
