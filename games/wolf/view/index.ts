import { rules } from "../../rules/wolf/rules.ts";

export default { name: "wolf", rules, view: () => import("./view.ts") };
