import "@fontsource-variable/bricolage-grotesque/wght.css";
import "./styles/theme.css";
import "./styles/offered.css";
import "./styles/controls.css";
import "./styles/shell.css";
import "./styles/pages.css";
import "./shell/no-eval.ts";
import { render } from "preact";
import { App } from "./app.tsx";
import { followIdentity } from "./identity/identity.ts";
import { brand } from "./shell/brand.ts";
import { applyPreferences } from "./shell/preferences.ts";
import { followLinks } from "./shell/router.ts";

applyPreferences();
followLinks();
if (!brand.standalone) followIdentity();
render(<App />, document.querySelector("#site")!);
