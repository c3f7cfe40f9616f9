//! Level geometry.
