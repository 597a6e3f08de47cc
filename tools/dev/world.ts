// The dev page shows and edits a world as it is packed.
import type { Rules } from "../../rules/contract.ts";
import { isRecord, sameData } from "../../rules/data.ts";
import { withChanges, type Change } from "../../rules/edit.ts";
import { stringify } from "../../rules/pack.ts";
import { Refusal } from "../../rules/text/refusal.ts";
import { objectsIn, tagOf } from "../../schema/dev.ts";

/** A copy. A world that cannot be kept comes as far as JSON has it, since its author must see it. */
export function asData(rules: Rules, world: unknown): unknown {
  return JSON.parse(stringify(rules, world, true));
}

/** The changes that make one piece of data into another. */
export function changesBetween(one: unknown, other: unknown, path: string[] = []): Change[] {
  if (sameData(one, other)) return [];
  const areLists = Array.isArray(one) && Array.isArray(other) && one.length === other.length;
  if (!areLists && !(isRecord(one) && isRecord(other))) return [{ path, value: other }];
  const [from, to] = [one, other].map((each) => new Map(Object.entries(each as object)));
  return [...new Set([...from.keys(), ...to.keys()])].flatMap((key) =>
    changesBetween(from.get(key), to.get(key), [...path, key]),
  );
}

/**
 * The author's change, and those that it makes necessary. An object's second place holds its number,
 * which shifts when objects come or go before it.
 */
export function keepingAliases(world: unknown, change: Change): Change[] {
  const edited = withChanges(world, [change]);
  if (edited === undefined) throw new Refusal("The world has no such place.");
  const before = objectsIn(world).filter(({ index }) => index !== undefined);
  const after = objectsIn(edited);
  const places = new Map(after.map((each) => [JSON.stringify(each.path), each]));
  const repairs = after.flatMap(({ path, value }, order): Change[] => {
    if (tagOf(value) !== "same") return [];
    const { index } = value as { index: number };
    const was = before[index]?.path;
    const target = was && places.get(JSON.stringify(moved(was, change, world)));
    if (target?.index === undefined || after.indexOf(target) > order) {
      const name = ["world", ...path].join(".");
      throw new Refusal(`${name} is the same object as one that this takes away. Change it first.`);
    }
    return target.index === index ? [] : [{ path: [...path, "index"], value: target.index }];
  });
  return [change, ...repairs];
}

/** Where a place is after the change, which may take an earlier item out of its list. */
function moved(place: string[], { path, value }: Change, world: unknown): string[] | undefined {
  const list = path.slice(0, -1);
  const isWithin = list.every((key, depth) => place[depth] === key) && place.length >= path.length;
  const owner = list.reduce((part, key) => Reflect.get(part as object, key), world);
  if (value !== undefined || !isWithin || !Array.isArray(owner)) return place;
  const [own, gone] = [Number(place[list.length]), Number(path.at(-1))];
  return own === gone ? undefined : place.with(list.length, String(own > gone ? own - 1 : own));
}
