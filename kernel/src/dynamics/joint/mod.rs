//! Joint constraints.

use crate::math::{D2, D3, Space};

/// What joints need from a dimension.
pub trait JointDim: Space {}

impl JointDim for D2 {}
impl JointDim for D3 {}
