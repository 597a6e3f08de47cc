import { rules } from "../rules/rules.ts";

export default { name: "wolf", rules, view: () => import("./view.ts") };
