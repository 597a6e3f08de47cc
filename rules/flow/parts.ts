// Changing a flow's world from outside, while its round holds parts of it.
import { sameWorld } from "../digest.ts";
import type { Keeping } from "../pack.ts";

type Part = Record<string, unknown>;

/** Every array and plain object inside, parents first, with the place where it is. */
export function partsOf(
  parent: object,
  parts = new Map<Part, [parent: Part, key: string]>(),
): Map<Part, [Part, string]> {
  const values = Array.isArray(parent) ? parent : Object.values(parent);
  let keys: string[] | undefined;
  for (let index = 0; index < values.length; index++) {
    const value = values[index] as Part | null;
    if (typeof value !== "object" || value === null || parts.has(value)) continue;
    if (!Array.isArray(value) && Object.getPrototypeOf(value) !== Object.prototype) continue;
    parts.set(value, [parent as Part, (keys ??= Object.keys(parent))[index]]);
    partsOf(value, parts);
  }
  return parts;
}

/**
 * A round may hold a part of the world in a variable: `const hand = world.hands[seat]`. Where
 * `change` puts a new part in its place, the old one takes the new contents and stays.
 */
export function keepingParts(
  world: object,
  mayChange: (part: Part) => boolean,
  change: () => void,
): void {
  const before = partsOf(world);
  change();
  const after = partsOf(world);
  const kept = new Set<object>([world]);
  for (const [old, [parent, key]] of before) {
    const fresh = parent[key] as Part;
    if (!kept.has(parent) || !mayChange(old) || Object.isFrozen(old)) continue;
    if (fresh !== old) {
      const isReplaced = after.has(fresh) && !before.has(fresh) && !after.has(old);
      if (!isReplaced || Array.isArray(fresh) !== Array.isArray(old)) continue;
      if (Array.isArray(old)) old.length = 0;
      else for (const each in old) delete old[each];
      parent[key] = Object.assign(old, fresh);
    }
    kept.add(old);
  }
}

/** Makes one world equal to another, and keeps those of its parts that already are. */
export function overwrite(rules: Keeping, world: object, source: object): void {
  const [target, wanted] = [world, source] as Record<string, unknown>[];
  for (const key in target) if (!(key in wanted)) delete target[key];
  for (const key in wanted)
    if (!sameWorld(rules, target[key], wanted[key])) target[key] = wanted[key];
}
