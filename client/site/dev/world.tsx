import { diffArrays } from "diff";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { sameData } from "../../../rules/data.ts";
import { objectsIn, tagOf } from "../../../schema/dev.ts";
import { Icon } from "../parts/icon.tsx";
import type { Bench } from "./bench.ts";

/** A part with more than this starts closed, and shows this many at a time. */
const PAGE = 100;
const OPEN_DEPTH = 2;
const MAX_TEXT = 120;

interface PartProps {
  bench: Bench;
  name: string;
  path: string[];
  value: unknown;
  before: unknown;
}

/** A Map, a Set or an instance is packed as its kind and a `value`, which holds its parts. */
function insideOf(value: unknown): unknown {
  return tagOf(value) === undefined ? value : (value as { value?: unknown }).value;
}

function isWhole(value: unknown): boolean {
  const inside = insideOf(value);
  return typeof inside === "object" && inside !== null;
}

function partOf(whole: unknown, key: string): unknown {
  return Object.hasOwn(Object(whole), key) ? Reflect.get(Object(whole), key) : undefined;
}

const places = new WeakMap<object, { path: string[] }[]>();

/** By the number that a second place of the same object holds. */
function placesIn(world: object): { path: string[] }[] {
  if (!places.has(world))
    places.set(
      world,
      objectsIn(world).filter(({ index }) => index !== undefined),
    );
  return places.get(world)!;
}

function textOf(value: unknown, world: unknown): string {
  const tag = tagOf(value);
  if (tag === "same") {
    return `→ ${nameOf(placesIn(world as object)[(value as { index: number }).index].path)}`;
  }
  if (typeof value === "number" && !Number.isInteger(value)) return String(+value.toPrecision(6));
  const inside = tag && (insideOf(value) ?? tag);
  const text = typeof inside === "string" ? inside : JSON.stringify(value);
  return text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}…` : text;
}

function isFlatList(value: unknown): value is unknown[] {
  return Array.isArray(value) && !value.some(isWhole);
}

/** A card that leaves a hand has not changed those after it. */
function itemsOf(
  now: unknown[],
  then: unknown[],
): { index: string; value: unknown; before: unknown }[] {
  const runs = diffArrays(then, now, { comparator: sameData, maxEditLength: PAGE }) ?? [
    { value: now, added: true, removed: false },
  ];
  let [kept, gone] = [0, 0];
  return runs.flatMap(({ value: items, added, removed }) =>
    items.map((item) => ({
      index: removed ? `gone ${gone++}` : String(kept++),
      value: removed ? undefined : item,
      before: added ? undefined : item,
    })),
  );
}

/** The parts of a whole, with those that the last step took away. A Map's go by their keys. */
function partsOf({ bench, path, value, before }: PartProps): PartProps[] {
  const [now, then] = [value, before].map((each) => (isWhole(each) ? insideOf(each) : {}));
  const base = tagOf(value) === undefined ? path : [...path, "value"];
  if (isFlatList(now) && isFlatList(then) && now.length !== then.length) {
    return itemsOf(now, then).map(({ index, ...item }) => ({
      bench,
      name: "",
      path: [...base, index],
      ...item,
    }));
  }
  return Object.keys({ ...(now as object), ...(then as object) }).map((key) => {
    const [part, old] = [partOf(now, key), partOf(then, key)];
    const own = { bench, name: key, path: [...base, key], value: part, before: old };
    const mapped = tagOf(value) === "Map" ? partOf(part ?? old, "0") : undefined;
    if (mapped === undefined || typeof mapped === "object") return own;
    const was = partOf(old, "0") === mapped ? partOf(old, "1") : undefined;
    const name = JSON.stringify(mapped);
    return { bench, name, path: [...own.path, "1"], value: partOf(part, "1"), before: was };
  });
}

function nameOf(path: string[]): string {
  return ["world", ...path].join(".");
}

/** Takes JSON. Nothing at all takes the part away. */
function Editor({ bench, path, value, onDone }: PartProps & { onDone(): void }): VNode {
  // One of the game's constants is named by its contents, and so is the one that takes its place.
  const isConstant = tagOf(value) === "constant";
  const [first] = useState(() => {
    if (isConstant) return insideOf(value) as string;
    const flat = JSON.stringify(value);
    return flat.length > MAX_TEXT && isWhole(value) ? JSON.stringify(value, null, 1) : flat;
  });
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    field.current!.value = first;
    field.current!.focus();
    field.current!.select();
  }, []);

  async function submit(): Promise<void> {
    const text = field.current!.value.trim();
    if (text === first) return onDone();
    let parsed: unknown;
    try {
      parsed = text === "" && path.length > 0 ? undefined : JSON.parse(text);
    } catch {
      field.current!.setCustomValidity('Write JSON, such as 3, "text" or [1, 2].');
      return void field.current!.reportValidity();
    }
    if (isConstant && isWhole(parsed))
      parsed = { ...(value as object), index: 0, value: JSON.stringify(parsed) };
    if (await bench.edit({ path, value: parsed })) onDone();
  }

  function onKeyDown(event: KeyboardEvent): void {
    // A game's view must not take these keys for its own.
    event.stopPropagation();
    field.current!.setCustomValidity("");
    if (event.key === "Escape") onDone();
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    void submit();
  }

  return (
    <span class="editor">
      <textarea
        ref={field}
        aria-label={nameOf(path)}
        rows={Math.min(10, Math.max(first.split("\n").length, Math.ceil(first.length / 32)))}
        spellcheck={false}
        onKeyDown={onKeyDown}
      />
      <button class="button primary" onClick={() => void submit()}>
        Set
      </button>
      <button class="button" onClick={onDone}>
        Cancel
      </button>
    </span>
  );
}

function Leaf(props: PartProps): VNode {
  const { bench, path, value, before } = props;
  const [editing, setEditing] = useState(false);
  if (value === undefined) return <del>{textOf(before, bench.moment.before)}</del>;
  if (editing) return <Editor {...props} onDone={() => setEditing(false)} />;
  const changed = !sameData(value, before);
  return (
    <span class="leaf">
      {changed && before !== undefined && <del>{textOf(before, bench.moment.before)}</del>}
      <button
        class={changed ? "changed" : undefined}
        data-type={typeof value}
        title={nameOf(path)}
        aria-label={`${nameOf(path)}: ${textOf(value, bench.moment.world)}`}
        onClick={() => setEditing(true)}
      >
        {textOf(value, bench.moment.world)}
      </button>
    </span>
  );
}

function Whole(props: PartProps): VNode {
  const { name, path, value, before } = props;
  const [chosen, setOpen] = useState<boolean>();
  const [editing, setEditing] = useState(false);
  const [shown, setShown] = useState(PAGE);
  const inside = insideOf(value) as object;
  const isList = Array.isArray(inside);
  const size = Object.keys(inside).length;
  const changed = !sameData(value, before);
  const open =
    chosen ?? (changed || path.length === 0 || (path.length <= OPEN_DEPTH && size <= PAGE));
  const all = open ? partsOf(props) : [];
  const parts = all.filter(
    (part, index) => index < shown || (index < 20 * PAGE && !sameData(part.value, part.before)),
  );
  const isFlat = isFlatList(inside);

  return (
    <>
      <span class="whole">
        <button aria-expanded={open} onClick={() => setOpen(!open)}>
          <Icon name="forward" />
          <b>{name}</b>
          <small class={changed && !open ? "changed" : undefined}>
            {tagOf(value)}
            {isList ? `[${size}]` : `{${size}}`}
          </small>
        </button>
        <button aria-label={`Edit ${nameOf(path)}`} onClick={() => setEditing(true)}>
          <Icon name="pencil" />
        </button>
      </span>
      {editing && <Editor {...props} onDone={() => setEditing(false)} />}
      {open && !editing && (
        <ul class={isFlat ? "flat" : undefined}>
          {parts.map((part) => (
            <li key={part.path.join()}>{isFlat ? <Leaf {...part} /> : <Part {...part} />}</li>
          ))}
          {parts.length < all.length && (
            <li>
              <button class="text-button" onClick={() => setShown(4 * shown)}>
                {all.length - parts.length} more
              </button>
            </li>
          )}
        </ul>
      )}
    </>
  );
}

function Part(props: PartProps): VNode {
  if (isWhole(props.value)) return <Whole {...props} />;
  return (
    <span class="pair">
      <b>{props.name}</b> <Leaf {...props} />
    </span>
  );
}

/** The whole world, secrets included, with what the last step changed. */
export function World({ bench }: { bench: Bench }): VNode {
  const { world, before } = bench.moment;
  return (
    <section class="panel world" aria-label="World">
      <header>
        <h2>World</h2>
        <small>Click a value to change it</small>
      </header>
      <div class="tree">
        <Part bench={bench} name="world" path={[]} value={world} before={before} />
      </div>
    </section>
  );
}
