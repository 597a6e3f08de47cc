import { rules } from "../rules/rules.ts";
import { version1 } from "../rules/version-1.ts";

const game = { name: "blackjack", rules, view: () => import("./view.ts") };

export default { ...game, earlier: [{ ...game, rules: version1 }] };
