// The game file that is built. `../game.ts` has no view, so that importing it brings no drawing.
import { blackjack } from "../game.ts";

const view = (): Promise<unknown> => import("./view.ts");

export default { ...blackjack, view, earlier: blackjack.earlier?.map((old) => ({ ...old, view })) };
