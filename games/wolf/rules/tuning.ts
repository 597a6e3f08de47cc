// Distances are in map units and times in ticks, of which a second has 30.
// A change here plays old journals out differently, so it needs a new version of the rules.

export const COLORS = ["blue", "green", "cyan", "magenta"] as const;

export const BODY_RADIUS = 10;
/** Enemies squeeze a little against walls, so that no gap admits a player but not them. */
export const SQUEEZED_RADIUS = 8.5;
/** Half a wall's thickness, as drawn and as bullets meet it. */
export const WALL_RADIUS = 2;

export const PLAYER_SPEED = 4;
export const PLAYER_HEALTH = 100;

export const ENEMY_SPEED = 1.6;
export const MAX_ENEMIES = 256;
export const HITS_TO_KILL = 4;
/** Each enemy that touches a player takes a point of health this often. */
export const BITE_TICKS = 2;
/** How long a hit stops an enemy. */
export const STAGGER_TICKS = 7;
/** Enemies appear at least this far from every player, where the map has room. */
export const SPAWN_DISTANCE = 280;

export const BULLET_SPEED = 14;
/** The least time between two shots, however soon the first one lands. */
export const RELOAD_TICKS = 12;
/** A trigger pulled this long before the bullet is back still fires it. */
export const TRIGGER_GRACE_TICKS = 3;
