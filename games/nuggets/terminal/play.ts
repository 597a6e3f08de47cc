import { createSocket, type Socket } from "node:dgram";
import { lookup } from "node:dns/promises";
import { once, setMaxListeners } from "node:events";
import { emitKeypressEvents, type Key } from "node:readline";
import { goldReceived, statusLine } from "../rules/status.ts";
import { Refusal } from "roomwright";
import { colored } from "./colors.ts";
import { parseReply, type Reply } from "./protocol.ts";
import { Screen } from "./screen.ts";

const JOIN_TIMEOUT_MS = 10_000;
const ASK_AGAIN_MS = 2000;
const QUIT_TIMEOUT_MS = 2000;
const RECEIVE_BUFFER_BYTES = 1 << 20;
const ARROWS: Record<string, string | undefined> = { left: "h", right: "l", down: "j", up: "k" };
const HELP = "Arrows or h j k l move, y u b n go diagonally, Shift sprints, Q quits.";
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

/** What the server has said so far. */
interface Told {
  /** Some part of the greeting has come. */
  admitted?: boolean;
  lastError?: string;
  letter?: string;
  grid?: { rows: number; cols: number };
  purse: number;
  unclaimed: number;
  note: string;
  lines: string[];
}

/**
 * The terminal client, for any server of the classic protocol. Without a name it watches. It
 * resolves to the server's last words, once the terminal is as it was.
 */
export async function play(host: string, port: number, name?: string): Promise<string> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) {
    throw new Refusal("This client needs a terminal for its input and output.");
  }
  const socket = await connect(host, port);
  const screen = new Screen();
  const listening = new AbortController();
  // Each listener and timer waits for it, and Node's warning at eleven would land on the map.
  setMaxListeners(0, listening.signal);
  try {
    return await converse(socket, screen, name, listening.signal);
  } finally {
    listening.abort();
    process.stdin.pause();
    screen.restore();
    socket.close();
  }
}

async function connect(host: string, port: number): Promise<Socket> {
  // The classic servers speak IPv4 only, and "localhost" often resolves to ::1 first.
  const found = await lookup(host, { all: true }).catch(() => []);
  const target = found.find(({ family }) => family === 4) ?? found[0];
  if (!target) throw new Refusal(`There is no host "${host}".`);
  const type = target.family === 6 ? "udp6" : "udp4";
  const socket = createSocket({ type, recvBufferSize: RECEIVE_BUFFER_BYTES });
  // Connected, so that nobody else's datagrams are heard.
  socket.connect(port, target.address);
  await once(socket, "connect");
  return socket;
}

function converse(
  socket: Socket,
  screen: Screen,
  name: string | undefined,
  over: AbortSignal,
): Promise<string> {
  // A player whose `OK` is lost is still no spectator.
  const letter = name === undefined ? undefined : "?";
  const told: Told = { letter, purse: 0, unclaimed: 0, note: "", lines: [] };
  const { address, port } = socket.remoteAddress();
  let quitting = false;

  function on<Args extends unknown[]>(
    source: NodeJS.EventEmitter,
    event: string,
    listener: (...args: Args) => void,
  ): void {
    const loose = listener as (...args: unknown[]) => void;
    source.on(event, loose);
    over.addEventListener("abort", () => source.off(event, loose));
  }

  function after(ms: number, act: () => void): void {
    const timer = setTimeout(act, ms);
    over.addEventListener("abort", () => clearTimeout(timer));
  }

  return new Promise((resolve, reject) => {
    const draw = (): void => screen.draw(pictureOf(told, screen));

    function ask(): void {
      // Another server may give a second seat to one who has been admitted and asks again.
      if (told.admitted || quitting) return;
      socket.send(name === undefined ? "SPECTATE" : `PLAY ${name}`);
      after(ASK_AGAIN_MS, ask);
    }

    function giveUp(): void {
      if (told.grid || quitting) return;
      quitting = true;
      // The server may have given a seat, with only its answer lost.
      socket.send("KEY Q", () => reject(failureOf(told, `${address} port ${port}`)));
    }

    function quit(): void {
      quitting = true;
      socket.send("KEY Q");
      after(QUIT_TIMEOUT_MS, () => resolve("You have quit, but the server did not answer."));
    }

    on(socket, "message", (datagram: Buffer) => {
      const reply = parseReply(datagram);
      if (reply?.type === "quit") return resolve(reply.text);
      if (reply) absorb(told, reply);
      draw();
    });
    on(socket, "error", () => {
      // In mid-game the server may be restarting, and will know this port again.
      if (!told.grid) return giveUp();
      told.note = "no answer from the server";
      draw();
    });
    emitKeypressEvents(process.stdin);
    on(process.stdin, "keypress", (character: string | undefined, key: Key) => {
      if (key.ctrl ? key.name === "c" || key.name === "d" : key.name === "q") return quit();
      const arrow = ARROWS[key.name ?? ""];
      const typed = (key.shift ? arrow?.toUpperCase() : arrow) ?? character;
      if (typed === undefined || !fits(told, screen)) return;
      told.note = "";
      socket.send(`KEY ${typed}`);
    });
    on(process.stdin, "end", quit);
    for (const signal of SIGNALS) on(process, signal, quit);
    on(process.stdout, "resize", () => {
      screen.clear();
      draw();
    });

    after(JOIN_TIMEOUT_MS, giveUp);
    ask();
    draw();
  });
}

function failureOf({ admitted, lastError }: Told, place: string): Refusal {
  if (!admitted && lastError === undefined) {
    return new Refusal(`No Nuggets server answers at ${place}.`);
  }
  const what = admitted ? "sent no map" : "did not let you in";
  const why = lastError === undefined ? "" : ` Its last error: ${lastError}`;
  return new Refusal(`The server at ${place} ${what}.${why}`);
}

function absorb(told: Told, reply: Reply): void {
  if (reply.type === "error") told.note = told.lastError = reply.text;
  else told.admitted = true;
  if (reply.type === "ok") told.letter = reply.letter;
  if (reply.type === "grid") told.grid = reply;
  if (reply.type === "display" && reply.lines.length > 0) {
    told.lines = reply.lines;
    // Its rows have their full width, so it makes up for a lost `GRID`.
    told.grid ??= { rows: reply.lines.length, cols: reply.lines[0].length };
  }
  if (reply.type !== "gold") return;
  told.purse = reply.purse;
  told.unclaimed = reply.unclaimed;
  if (reply.collected > 0) told.note = goldReceived(reply.collected);
}

function fits({ grid }: Told, screen: Screen): boolean {
  return grid !== undefined && screen.rows > grid.rows && screen.columns >= grid.cols;
}

function pictureOf(told: Told, screen: Screen): string[] {
  const { letter, grid, purse, unclaimed, note, lines } = told;
  const cut = (line: string): string => line.slice(0, screen.columns);
  if (!grid) return [cut(`Joining...  ${note}`)];
  if (fits(told, screen)) {
    // Cut to the grid, since a server's `DISPLAY` need not agree with its `GRID`.
    const map = lines.slice(0, grid.rows).map((line) => line.slice(0, grid.cols));
    const status = cut(statusLine(letter, purse, unclaimed, note));
    const help = cut(letter === undefined ? "Q quits." : HELP);
    return [status, ...(screen.hasColors ? colored(map, grid.cols) : map), "", help];
  }
  return [
    "Your window is too small.",
    `It needs ${grid.rows + 1} rows and ${grid.cols} columns,`,
    `and has ${screen.rows} and ${screen.columns}.`,
    "Enlarge it, or press Q to quit.",
  ].map(cut);
}
