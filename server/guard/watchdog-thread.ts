import { Session } from "node:inspector";
import { workerData } from "node:worker_threads";
import type { Leash } from "./watchdog.ts";

/** A call's time is counted in looks, so a pause of the whole process counts as one. */
const LOOK_MS = 200;
const TERMINATE = { id: 1, method: "Runtime.terminateExecution" };

const { call, limitMs, threadId } = workerData as Leash;

/** The inspector reaches a server that runs in a worker by way of the main thread. */
function terminate(): void {
  const session = new Session();
  const close = (): void => session.disconnect();
  session.connectToMainThread();
  if (threadId === 0) return session.post(TERMINATE.method, close);
  session.on("NodeWorker.attachedToWorker", ({ params: { sessionId, workerInfo } }) => {
    if (!workerInfo.title.startsWith(`[worker ${threadId}]`)) return;
    const message = JSON.stringify(TERMINATE);
    session.post("NodeWorker.sendMessageToWorker", { sessionId, message });
  });
  session.once("NodeWorker.receivedMessageFromWorker", close);
  session.post("NodeWorker.enable", { waitForDebuggerOnStart: false });
}

let [seen, ranMs] = [0, 0];
setInterval(() => {
  const number = Atomics.load(call, 0);
  ranMs = number === seen ? ranMs + LOOK_MS : 0;
  seen = number;
  if (number <= 0 || ranMs < Atomics.load(limitMs, 0)) return;
  if (Atomics.compareExchange(call, 0, number, -number) === number) terminate();
}, LOOK_MS);
