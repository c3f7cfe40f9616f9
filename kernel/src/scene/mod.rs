//! A level as const data, and its player.
