import { rules } from "../rules/rules.ts";

export default { name: "oneleft", rules, view: () => import("./view.ts") };
