//! Integrators and small solvers.
