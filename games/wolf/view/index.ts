// The game file that is built. `../game.ts` has no view, so that importing it brings no drawing.
import { wolf } from "../game.ts";

export default { ...wolf, view: () => import("./view.ts") };
