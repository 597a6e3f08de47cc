import { cos, sin, wrapAngle } from "./angles.ts";
import { lengthOf } from "./geometry.ts";
import { BODY_RADIUS, PLAYER_SPEED } from "./tuning.ts";
import type { Walls } from "./walls.ts";
import type { Input, Pose } from "./world.ts";

/** Turns and moves a player by one input. The server and a predicting client both call this. */
export function movePlayer(walls: Walls, pose: Pose, { forward, strafe, turn }: Input): void {
  const angle = (pose.angle = wrapAngle(pose.angle + turn));
  if (forward === 0 && strafe === 0) return;
  const speed = PLAYER_SPEED / Math.max(1, lengthOf(forward, strafe));
  const dx = (forward * cos(angle) - strafe * sin(angle)) * speed;
  const dy = (forward * sin(angle) + strafe * cos(angle)) * speed;
  walls.slide(pose, dx, dy, BODY_RADIUS);
}
