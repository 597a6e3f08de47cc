export { thinkFor } from "./bots.ts";
export { connect, type LocalConnection } from "./connection.ts";
