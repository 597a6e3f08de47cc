export class Timeout extends Error {
  override name = "Timeout";
}

/** Settles as the work does, or rejects with a `Timeout` after `ms`. The work itself goes on. */
export function within<Value>(ms: number, work: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Timeout(`no answer within ${ms} ms`)), ms).unref();
    work.finally(() => clearTimeout(timer)).then(resolve, reject);
  });
}
