// The cluster of docs/deploying.md on loopback, behind nginx with the configuration in deploy/.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { program, roomwrightArguments } from "./programs.ts";
import { startRelay, type Relay } from "./relay.ts";
import { accepts, folderFor, freePort, launch, type Child } from "./services.ts";

const ROOT = new URL("../..", import.meta.url);
const NGINX_CONF = new URL("../../deploy/nginx.conf", import.meta.url);
const START_ATTEMPTS = 20;

export interface LogLine {
  level?: number;
  msg: string;
  match?: string;
  matches?: number;
}

/** One place in the cluster, and the process that has it now. */
export interface Member {
  /** Its own address, past the proxy. */
  url: string;
  adminUrl: string;
  publicAddress: string;
  signal(signal: NodeJS.Signals): void;
  /** Resolves to the exit code. */
  end(signal?: NodeJS.Signals): Promise<number | null>;
  /** Tries again while a database is away, as systemd would. Does nothing if it is running. */
  start(): Promise<void>;
}

export interface Deployment {
  /** The site's root, which ends in `/games/`. */
  url: string;
  members: Member[];
  /** Every connection of every client passes through it. */
  relay: Relay;
  /** What all the processes have logged. */
  logs: LogLine[];
  remove(): Promise<void>;
}

interface Layout {
  database: string;
  redis: string;
  /** Up to three. */
  processes: number;
  adminPassword?: string;
  flags?: string[];
  env?: Record<string, string>;
}

export async function deploy(layout: Layout): Promise<Deployment> {
  const taken = new Set<number>();
  while (taken.size < 7) taken.add(await freePort());
  const [front, ...ports] = taken;
  const nginx = await startNginx(front, ports);
  const relay = await startRelay(front);
  const site = `127.0.0.1:${relay.port}/games`;
  const logs: LogLine[] = [];
  const members = Array.from({ length: layout.processes }, (_, i) =>
    memberOf(layout, [ports[i], ports[i + 3]], `${site}/at/${i + 1}`, logs),
  );
  await Promise.all(members.map((member) => member.start()));
  return {
    url: `http://${site}/`,
    members,
    relay,
    logs,
    async remove() {
      relay.close();
      await Promise.all([nginx, ...members].map((each) => each.end()));
    },
  };
}

/** Only the ports and the place of the logs differ from what an operator installs. */
function startNginx(port: number, upstreams: number[]): Promise<Child> {
  const folder = folderFor("nginx");
  const site = readFileSync(NGINX_CONF, "utf8")
    .replaceAll(/:(8080|257(\d))\b/g, (_, __, n?: string) => `:${n ? upstreams[+n - 1] : port}`)
    .replaceAll("/var/log/nginx", folder);
  const spills = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    .map((name) => `${name}_temp_path ${folder}/${name};`)
    .join(" ");
  const file = join(folder, "nginx.conf");
  writeFileSync(
    file,
    `daemon off; master_process off; pid ${folder}/pid; error_log stderr;
     events { worker_connections 4096; } http { access_log off; ${spills}\n${site} }`,
  );
  return launch([program("nginx"), "-e", "stderr", "-c", file], () => accepts(port));
}

function memberOf(layout: Layout, ports: number[], publicAddress: string, logs: LogLine[]): Member {
  const [url, adminUrl] = ports.map((port) => `http://127.0.0.1:${port}`);
  const command = [
    [process.execPath, ...roomwrightArguments(), "serve"],
    ["--port", `${ports[0]}`, "--public-address", publicAddress],
    ["--database", layout.database, "--redis", layout.redis],
    layout.adminPassword ? ["--admin-port", `${ports[1]}`] : [],
    layout.flags ?? [],
  ].flat();
  const env = { ...process.env, ...layout.env, ROOMWRIGHT_ADMIN_PASSWORD: layout.adminPassword };
  let child: Child | undefined;

  function record(line: string): void {
    try {
      logs.push(JSON.parse(line) as LogLine);
    } catch {
      logs.push({ msg: line });
    }
  }

  return {
    url,
    adminUrl,
    publicAddress,
    signal: (signal) => void child?.process.kill(signal),
    async end(signal) {
      const ending = child;
      child = undefined;
      await ending?.end(signal);
      return ending?.process.exitCode ?? null;
    },
    async start() {
      for (let attempt = 1; !child; attempt++) {
        try {
          child = await launch(command, () => fetch(`${url}/healthz`), { env, cwd: ROOT });
        } catch (error) {
          if (attempt === START_ATTEMPTS) throw error;
          await sleep(500);
          continue;
        }
        const started = child;
        started
          .output()
          .split("\n")
          .filter((line) => line.startsWith("{"))
          .forEach(record);
        createInterface(started.process.stderr!).on("line", record);
        started.process.once("exit", (code) => {
          if (child === started) logs.push({ msg: `a process ended by itself, with code ${code}` });
        });
      }
    },
  };
}
