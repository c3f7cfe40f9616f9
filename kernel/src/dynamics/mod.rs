//! Bodies, constraints and the solver.
