//! The broadphase.
