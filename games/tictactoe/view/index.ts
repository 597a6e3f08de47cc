// The game file that is built. `../game.ts` has no view, so that importing it brings no drawing.
import { tictactoe } from "../game.ts";

export default { ...tictactoe, view: () => import("./view.ts") };
