import type { TypeContext } from "@colyseus/schema";
import type { Room, SchemaSerializer } from "@colyseus/sdk";

// At each join the SDK builds new schema classes from the server's description, and two static
// maps of `TypeContext` would keep them for ever. Only those classes are taken out, so a server in
// the same process keeps its own.

function contextOf(room: Room): TypeContext {
  return (room.serializer as SchemaSerializer).decoder.context;
}

/** The SDK's copy of the class, which need not be the one that this module would import. */
function registryOf(room: Room): typeof TypeContext {
  return contextOf(room).constructor as typeof TypeContext;
}

/** Lets the classes of a room's state go with the room. Its decoder has its own list of them. */
export function releaseStateClasses(room: Room): void {
  for (const made of contextOf(room).schemas.keys()) registryOf(room).inheritedTypes.delete(made);
}

/** The same for the class of its input, once the input's encoder has been made. */
export function releaseInputClass(room: Room, input: object): void {
  registryOf(room).cachedContexts.delete(
    input.constructor as Parameters<typeof TypeContext.cache>[0],
  );
}
