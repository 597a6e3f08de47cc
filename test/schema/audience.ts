import { ClientState } from "@colyseus/core";
import { Reflection } from "@colyseus/schema";
import { ScratchSerializer } from "../../rooms/colyseus/serializer.ts";
import { Views } from "../../rooms/colyseus/views.ts";
import { matchSchema } from "../../schema/envelope.ts";
import { Json } from "../../schema/json.ts";
import { readView } from "../../schema/read.ts";

/** A room's state, views and serializer, with clients that decode as the SDK does, and no sockets. */
export function audience(schema: any = { shared: Json, own: Json }, seats = 2) {
  const state = new (matchSchema(schema.shared, schema.own))();
  const serializer = new ScratchSerializer();
  serializer.reset(state);
  const views = new Views({ schema } as any, state);
  const rules = {
    shared: (world) => world.shared,
    own: (world, seat) => world.own[seat],
    spectator: (world) => world.own.spectator,
  };
  const readers: any[] = [];
  const joining: (() => void)[] = [];

  return {
    /** The client takes the full state after the next patch, or before it if it is `early`. */
    join(viewer: number | "spectator", early = false) {
      const decoder = Reflection.decode<any>(serializer.handshake());
      const frames: Buffer[] = [];
      const raw = (bytes: Uint8Array) => {
        if (bytes.length > 1) frames.push(Buffer.from(bytes));
        decoder.decode(bytes, { offset: 1 });
      };
      const client: any = { state: ClientState.JOINING, raw };
      const spectating = viewer === "spectator";
      const reader = { client, spectating, seat: spectating ? undefined : viewer };
      const confirm = () => {
        client.state = ClientState.JOINED;
        raw(serializer.getFullState(client));
      };
      readers.push(reader);
      if (early) {
        views.update({ rules, state: {} } as any, [reader] as any);
        confirm();
      } else joining.push(confirm);
      return {
        viewer,
        frames,
        state: decoder.state,
        view: (): any => ({
          shared: readView(decoder.state.shared),
          own: readView(decoder.state.own?.get(String(viewer))),
        }),
        leave: () => void readers.splice(readers.indexOf(reader), 1),
      };
    },

    show(shared: unknown, own: object = {}) {
      const machine = { rules, state: { world: { shared, own }, seats: Array(seats).fill({}) } };
      views.update(machine as any, readers);
      serializer.applyPatches(readers.map(({ client }) => client));
      for (const confirm of joining.splice(0)) confirm();
    },
  };
}
