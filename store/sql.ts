type Parameter = string | number | null;

/**
 * Parameters are written `$1`, `$2`, and so on. The text is one of a fixed few, so SQLite prepares
 * it once. `column::text` reads a column that may be damaged: see sqlite/connection.ts.
 */
export interface Query {
  text: string;
  parameters: Parameter[];
}

/**
 * Work on a database, as the queries that it asks and the rows that it gets back. SQLite runs it
 * in one synchronous step and PostgreSQL awaits each answer, so both share the same code.
 */
export type Work<Value = void> = Generator<Query, Value, unknown[]>;

export function* query<Row = never>(text: string, ...parameters: Parameter[]): Work<Row[]> {
  return (yield { text, parameters }) as Row[];
}

export function* queryOne<Row>(text: string, ...parameters: Parameter[]): Work<Row | undefined> {
  return (yield { text, parameters })[0] as Row | undefined;
}

export interface Database {
  /** Each query is committed by itself. */
  run<Value>(work: Work<Value>): Promise<Value>;
  /** All of the work is committed, or none. */
  transact<Value>(work: Work<Value>): Promise<Value>;
}
