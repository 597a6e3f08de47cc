import { ClientState } from "@colyseus/core";
import { Reflection } from "@colyseus/schema";
import { PatchSerializer } from "../../rooms/colyseus/serializer.ts";
import { Patches } from "../../rooms/wire/patches.ts";
import { Envelope } from "../../schema/envelope.ts";
import { Json } from "../../schema/json.ts";
import { readView } from "../../schema/read.ts";

type Eyes = number | "spectator";

/** A room's patches and serializer, with clients that decode as the SDK does, and no sockets. */
export function audience(schema: any = { shared: Json, own: Json }, traits = {}) {
  const rules: any = { own: schema.own, spectator: schema.own, ...traits };
  const envelope = new Envelope().toJSON();
  const patches = new Patches({ rules, schema }, envelope);
  const serializer = new PatchSerializer(patches);
  const readers: { client: any; viewer: Eyes }[] = [];
  const joining: (() => void)[] = [];
  const showingOf = (shared: unknown, own: object): any => ({
    seatsChanged: true,
    open: { view: { shared } },
    sights: readers.map(({ viewer }) => [{}, { eyes: viewer, view: { own: own[viewer] } }]),
  });
  serializer.applyPatches([]);

  return {
    envelope,

    /** The client takes the full state after the next patch, or before it if it is `early`. */
    join(viewer: Eyes, early = false) {
      const decoder = Reflection.decode<any>(serializer.handshake());
      const frames: Buffer[] = [];
      const raw = (bytes: Uint8Array) => {
        frames.push(Buffer.from(bytes));
        decoder.decode(bytes, { offset: 1 });
      };
      const client: any = { state: ClientState.JOINING, raw };
      const reader = { client, viewer };
      const confirm = () => {
        client.state = ClientState.JOINED;
        raw(serializer.getFullState(client));
      };
      readers.push(reader);
      serializer.reveal(client, { eyes: viewer, takeback: {} });
      if (early) confirm();
      else joining.push(confirm);
      return {
        viewer,
        frames,
        state: decoder.state,
        structures: () => decoder.root.refs.size,
        view: (): any => ({
          shared: readView(decoder.state.shared),
          own: readView(decoder.state.own.get(String(reader.viewer))),
        }),
        become: (eyes: Eyes, takeback = {}) =>
          serializer.reveal(client, { eyes: (reader.viewer = eyes), takeback }),
        leave: () => void readers.splice(readers.indexOf(reader), 1),
      };
    },

    show(shared: unknown, own: object = {}) {
      try {
        patches.update(showingOf(shared, own));
      } finally {
        serializer.applyPatches(readers.map(({ client }) => client));
      }
      for (const confirm of joining.splice(0)) confirm();
    },

    check: (shared: unknown, own: object = {}) => patches.check(showingOf(shared, own)),
    isNearLimit: () => patches.isNearLimit(),
    read: (viewer: Eyes) => patches.read(viewer),

    /** How many structures a client that joined now would hold. */
    count(viewer: Eyes) {
      const { structures, leave } = this.join(viewer, true);
      leave();
      return structures();
    },
  };
}
