//! Tests of the kernel through its public API. They are one binary because linking many is slow.

#[path = "../common/mod.rs"]
mod common;
mod contacts;
mod field_formulas;
mod free_motion;
mod grid;
mod level_data;
mod liquid;
mod numeric;
mod sleep;
mod support;
