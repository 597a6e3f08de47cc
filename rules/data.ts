/** JSON with every object's keys sorted. */
export function canonicalJson(data: unknown): string {
  return JSON.stringify(data ?? null, (_key, value: unknown) =>
    isRecord(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}

/** Compares plain data as JSON would: a field that is undefined equals one that is absent. */
export function sameData(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) {
    return Array.isArray(b) && a.length === b.length && a.every((item, i) => sameData(item, b[i]));
  }
  if (!isRecord(a) || !isRecord(b)) return false;
  // A key such as "valueOf" is found on every object, as what it inherits.
  for (const key in a) {
    if (!sameData(a[key], Object.hasOwn(b, key) ? b[key] : undefined)) return false;
  }
  for (const key in b) if (b[key] !== undefined && !Object.hasOwn(a, key)) return false;
  return true;
}

/** A deep copy of small plain data, several times faster than `structuredClone`. */
export function copyOf<Data>(data: Data): Data {
  if (typeof data !== "object" || data === null) return data;
  if (Array.isArray(data)) return data.map(copyOf) as Data;
  const copy = { ...data };
  for (const key in copy) copy[key] = copyOf(copy[key]);
  return copy;
}

/** `throughJson` for small data that is known to be plain, and several times faster. */
export function asJson<Data>(data: Data): Data {
  if (typeof data !== "object" || data === null) return data === 0 ? (0 as Data) : data;
  if (Array.isArray(data)) return data.map(asJson) as Data;
  const copy = { ...data };
  for (const key in copy) {
    if (copy[key] === undefined) delete copy[key];
    else copy[key] = asJson(copy[key]);
  }
  return copy;
}

/** The data as it would come back from the journal or a snapshot. */
export function throughJson<Data>(data: Data): Data {
  return data === undefined ? data : (JSON.parse(JSON.stringify(data)) as Data);
}

/**
 * The first value that JSON would lose or change, as the start of a sentence that begins with
 * `name`. A field that is undefined counts as absent.
 */
export function notPlain(data: unknown, name: string, maxDepth = 1000): string | undefined {
  const flaw = flawOf(data, [], maxDepth);
  if (flaw === undefined) return undefined;
  return flaw.endsWith(TOO_DEEP) ? name + TOO_DEEP : name + flaw;
}

const TOO_DEEP = " is nested too deeply";

// Every move passes through here, so a path is put together only on the way out of a flaw.
function flawOf(data: unknown, parents: object[], maxDepth: number): string | undefined {
  if (typeof data === "number") return Number.isFinite(data) ? undefined : ` is ${data}`;
  if (data === null || typeof data === "string" || typeof data === "boolean") return undefined;
  if (typeof data !== "object")
    return data === undefined ? " is undefined" : ` is a ${typeof data}`;
  if (parents.includes(data)) return " contains itself";
  if (parents.push(data) > maxDepth) return TOO_DEEP;
  const prototype = Object.getPrototypeOf(data) as object | null;
  if (Array.isArray(data)) {
    for (let index = 0; index < data.length; index++) {
      const flaw = flawOf(data[index], parents, maxDepth);
      if (flaw !== undefined) return `[${index}]${flaw}`;
    }
  } else if (prototype === Object.prototype || prototype === null) {
    for (const key in data) {
      const item = (data as Record<string, unknown>)[key];
      const flaw = item === undefined ? undefined : flawOf(item, parents, maxDepth);
      if (flaw !== undefined) return `.${key}${flaw}`;
    }
  } else {
    return ` is an instance of ${prototype.constructor.name}`;
  }
  parents.pop();
  return undefined;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
