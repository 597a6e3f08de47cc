import Libsql from "libsql";
import type { Query, Work } from "../sql.ts";

/** A connection that does each piece of work in one synchronous step. */
export interface Sqlite {
  run<Value>(work: Work<Value>): Value;
  transact<Value>(work: Work<Value>): Value;
  exec(text: string): void;
  /** How many transactions it has committed. */
  commits(): number;
  /** The file stays open until every statement that `run` has prepared is collected. */
  close(): void;
}

interface Statement {
  execute(parameters: unknown[]): unknown[];
  writes: boolean;
}

const UNTRUSTED_TEXT = /([\w.]+)::text/g;

/** libsql ends the process on text that is not UTF-8, so `column::text` is read as bytes. */
function decoded(row: Record<string, unknown>): unknown {
  for (const column in row) {
    const value = row[column];
    if (value instanceof ArrayBuffer) row[column] = Buffer.from(value).toString();
  }
  return row;
}

export function connect(file: string): Sqlite {
  const connection = new Libsql(file);
  const prepared = new Map<string, Statement>();
  let inTransaction = false;
  let commits = 0;

  function prepare(text: string): Statement {
    const sql = text.replaceAll(/\$(?=\d)/g, "?").replaceAll(UNTRUSTED_TEXT, "CAST($1 AS BLOB)");
    const statement = connection.prepare(sql);
    const { reader } = statement;
    const hasBytes = text.includes("::text");
    function execute(parameters: unknown[]): unknown[] {
      if (!reader) return (statement.run(parameters), []);
      const rows = statement.all(parameters) as Record<string, unknown>[];
      return hasBytes ? rows.map(decoded) : rows;
    }
    prepared.set(text, { execute, writes: !/^(SELECT|PRAGMA|VACUUM)/.test(text) });
    return prepared.get(text)!;
  }

  /**
   * No write runs outside a transaction. libsql does not reset a statement that found the database
   * locked, and SQLite then holds back every later autocommit while reporting success. This way
   * only BEGIN can meet the lock, and a write counts only once COMMIT has succeeded.
   */
  function ask({ text, parameters }: Query): unknown[] {
    const { execute, writes } = prepared.get(text) ?? prepare(text);
    return writes && !inTransaction ? atomically(() => execute(parameters)) : execute(parameters);
  }

  function atomically<Value>(act: () => Value): Value {
    connection.exec("BEGIN IMMEDIATE");
    inTransaction = true;
    try {
      const value = act();
      (prepared.get("COMMIT") ?? prepare("COMMIT")).execute([]);
      commits++;
      return value;
    } catch (error) {
      if (connection.inTransaction) connection.exec("ROLLBACK");
      throw error;
    } finally {
      inTransaction = false;
    }
  }

  function run<Value>(work: Work<Value>): Value {
    let step = work.next([]);
    while (!step.done) step = work.next(ask(step.value));
    return step.value;
  }

  return {
    run,
    transact: (work) => atomically(() => run(work)),
    exec: (text) => void connection.exec(text),
    commits: () => commits,
    close() {
      prepared.clear();
      connection.close();
    },
  };
}
