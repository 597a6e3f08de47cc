import { rules } from "../rules/rules.ts";

export default { name: "blackjack", rules, view: () => import("./view.ts") };
