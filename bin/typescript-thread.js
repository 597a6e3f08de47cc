// Starts a worker thread on a TypeScript module, when the package runs from its sources.
import { register } from "tsx/esm/api";

register();
export default (await import(process.argv[2])).default;
