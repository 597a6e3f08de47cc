import { rules } from "../rules/rules.ts";

export default { name: "tictactoe", rules, view: () => import("./view.ts") };
