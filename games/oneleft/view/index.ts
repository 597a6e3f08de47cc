import { rules } from "../../rules/oneleft/rules.ts";

export default { name: "oneleft", rules, view: () => import("./view.ts") };
