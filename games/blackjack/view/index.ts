import { rules } from "../../rules/blackjack/rules.ts";

export default { name: "blackjack", rules, view: () => import("./view.ts") };
