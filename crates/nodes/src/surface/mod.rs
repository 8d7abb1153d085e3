//! Nodes that measure the ground around each sample.

pub mod aspect;
pub mod curvature;
pub mod slope;
