// The game file that is built. `../game.ts` has no view, so that importing it brings no drawing.
import { nuggets } from "../game.ts";

export default { ...nuggets, view: () => import("./view.ts") };
