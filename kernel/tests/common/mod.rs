//! What the test binaries share.

#![allow(dead_code, reason = "each test binary uses its own part")]

use proptest::test_runner::{Config, RngSeed};

/// A property test's settings: the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(0x6d6f_7465), failure_persistence: None, ..Config::default() }
}
