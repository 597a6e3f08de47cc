export { localMatch, type LocalMatch } from "./local-match.ts";
