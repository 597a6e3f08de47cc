import { rules } from "../../rules/tictactoe/rules.ts";

export default { name: "tictactoe", rules, view: () => import("./view.ts") };
