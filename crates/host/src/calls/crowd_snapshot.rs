//! The whole state of a crowd, with its map, its fields and its projectiles, to roll back to.
