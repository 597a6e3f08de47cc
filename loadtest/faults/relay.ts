import { once } from "node:events";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";

/** A TCP relay on loopback, whose connections can be broken at will. */
export interface Relay {
  port: number;
  /** Breaks every connection, and says how many there were. */
  drop(): number;
  /**
   * Breaks the next connection that sends `text`: before the server has it, or after the server
   * has acted on it and before the answer is back.
   */
  breakAt(text: string, when: "before" | "after"): Promise<void>;
  close(): void;
}

export async function startRelay(target: number): Promise<Relay> {
  const clients = new Set<Socket>();
  let trap: { text: string; when: string; sprung(): void } | undefined;
  const listener = createServer({ noDelay: true }, (client) => {
    const server = connect({ port: target, host: "127.0.0.1", noDelay: true });
    const end = (): void => {
      clients.delete(client);
      client.destroy();
      server.destroy();
    };
    clients.add(client);
    client.on("error", end).on("close", end);
    server.on("error", end).pipe(client);
    client.on("data", (data) => {
      const caught = trap && data.includes(trap.text) ? trap : undefined;
      if (caught) {
        trap = undefined;
        client.once("close", caught.sprung);
        if (caught.when === "before") return end();
        server.unpipe(client).once("data", end).resume();
      }
      server.write(data);
    });
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");

  function drop(): number {
    const { size } = clients;
    for (const client of clients) client.resetAndDestroy();
    return size;
  }

  return {
    port: (listener.address() as AddressInfo).port,
    drop,
    breakAt: (text, when) => new Promise((sprung) => (trap = { text, when, sprung })),
    close() {
      listener.close();
      drop();
    },
  };
}
