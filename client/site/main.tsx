import "@fontsource-variable/bricolage-grotesque/wght.css";
import "./styles/theme.css";
import "./styles/offered.css";
import "./styles/controls.css";
import "./styles/shell.css";
import "./styles/pages.css";
import { render } from "preact";
import { App } from "./app.tsx";
import { followIdentity } from "./identity/identity.ts";
import { applyPreferences } from "./shell/preferences.ts";
import { followLinks } from "./shell/router.ts";

// zod would try `eval`, which the site's policy forbids. This is `z.config({ jitless: true })`
// without loading zod, and it also reaches a copy that a game has bundled.
const scope = globalThis as { __zod_globalConfig?: object };
Object.assign((scope.__zod_globalConfig ??= {}), { jitless: true });

applyPreferences();
followLinks();
followIdentity();
render(<App />, document.querySelector("#site")!);
