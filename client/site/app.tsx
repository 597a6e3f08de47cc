import type { VNode } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { FrontPage } from "./pages/front.tsx";
import { useCell } from "./data/cell.ts";
import { useLoad } from "./data/loading.ts";
import { brand } from "./shell/brand.ts";
import { Masthead } from "./shell/masthead.tsx";
import { Messages } from "./shell/messages.tsx";
import { Notices } from "./shell/notices.tsx";
import { Confirmation } from "./shell/confirm.tsx";
import { route, type PageProps, type Route } from "./shell/router.ts";
import { NotFound, Pending } from "./shell/status.tsx";

type PageModule = Promise<{ default: (props: PageProps) => VNode }>;

/** By the first part of the path. All but the front page load when they are wanted. */
const PAGES = new Map<string, () => PageModule>([
  ["dev", () => import("./dev/page.tsx")],
  ["g", () => import("./pages/game.tsx")],
  ["local", () => import("./local/page.tsx")],
  ["m", () => import("./pages/match.tsx")],
  ["p", () => import("./pages/player.tsx")],
  ["play", () => import("./pages/play.tsx")],
  ["replay", () => import("./pages/linked-replay.tsx")],
]);

function LazyPage({ load, ...props }: PageProps & { load(): PageModule }): VNode {
  const { value, error } = useLoad(load, []);
  return value ? <value.default {...props} /> : <Pending error={error} />;
}

function Page({ path, query }: Route): VNode {
  const [error] = useErrorBoundary((thrown) => console.error(thrown));
  if (error) return <Pending error={error} />;
  if (brand.standalone) return <LazyPage load={PAGES.get("local")!} id="" query={query} />;
  if (path.length === 0) {
    if (!brand.frontGame) return <FrontPage />;
    return (
      <LazyPage load={() => import("./pages/front-game.tsx")} id={brand.frontGame} query={query} />
    );
  }
  const load = path.length === 2 ? PAGES.get(path[0]) : undefined;
  return load ? <LazyPage load={load} id={path[1]} query={query} /> : <NotFound />;
}

export function App(): VNode {
  const current = useCell(route);
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    // The link that was followed is gone, and a keyboard or a screen reader needs a new place.
    if (current.visit > 0) main.current!.focus({ preventScroll: true });
  }, [current]);
  return (
    <>
      <header>
        <Masthead />
        {!brand.standalone && !["m", "local"].includes(current.path[0]) && <Notices />}
      </header>
      <main ref={main} tabIndex={-1}>
        <Page key={current.visit} {...current} />
      </main>
      <Messages />
      <Confirmation key={current.visit} />
    </>
  );
}
