import { rules } from "../rules/rules.ts";

export default { name: "nuggets", rules, view: () => import("./view.ts") };
