//! Staggered grids and liquid.
