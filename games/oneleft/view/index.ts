// The game file that is built. `../game.ts` has no view, so that importing it brings no drawing.
import { oneleft } from "../game.ts";

export default { ...oneleft, view: () => import("./view.ts") };
