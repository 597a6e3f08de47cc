import { useLayoutEffect, useReducer } from "preact/hooks";
import { Listeners } from "../../net/listeners.ts";

interface Changing {
  /** Returns the function that stops listening. */
  onChange(listener: () => void): () => void;
}

/** A value that several parts of the page show. */
export interface Cell<Value> extends Changing {
  get(): Value;
  set(value: Value): void;
}

export function cell<Value>(value: Value): Cell<Value> {
  const listeners = new Listeners();
  return {
    get: () => value,
    set(next) {
      value = next;
      listeners.tell();
    },
    onChange: (listener) => listeners.add(listener),
  };
}

/**
 * A cell that the browser keeps and that its tabs share. Where storage is forbidden or full, it
 * lasts as long as the page. `read` turns whatever was stored into a valid value.
 */
export function storedCell<Value>(name: string, read: (stored: unknown) => Value): Cell<Value> {
  const key = `roomwright.${name}`;
  function load(): Value {
    try {
      return read(JSON.parse(localStorage.getItem(key) ?? "null"));
    } catch {
      return read(null);
    }
  }
  const inner = cell(load());
  addEventListener("storage", (event) => {
    if (event.key === key) inner.set(load());
  });
  return {
    ...inner,
    set(value) {
      try {
        localStorage.setItem(key, JSON.stringify(value ?? null));
      } catch {
        // The value is still there for this visit.
      }
      inner.set(value);
    },
  };
}

/** Draws the component again whenever the source changes. */
export function useChanges(source: Changing): void {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  useLayoutEffect(() => source.onChange(() => redraw()), [source]);
}

export function useCell<Value>(source: Cell<Value>): Value {
  useChanges(source);
  return source.get();
}
