//! Collision between two convex shapes.
