import { rules } from "../../rules/nuggets/rules.ts";
import type { BrowserGame } from "../games.ts";

export default { name: "nuggets", rules, view: () => import("./view.ts") } satisfies BrowserGame;
