//! The erosion ladder: land that gains detail rung by rung, and is exact in any window.
//!
//! Only a coarse [`Root`] is routed whole. Each rung above it halves the cells with local steps,
//! and so needs only a margin of the rung below. One rule carries the drainage up: every land cell
//! has a lower neighbour, unless it is a sink or is held. Each step keeps that rule.
//!
//! A step leaves rubbish in a rim of cells as wide as it reaches. The reaches are constants beside
//! the steps, and a rung's halo is their sum.

mod amplify;
mod banks;
mod climb;
mod close;
mod course;
mod descent;
mod dissect;
mod drawing;
mod erode;
mod fabric;
mod finish;
mod guard;
mod hold;
mod in_memory;
mod land;
mod links;
mod on_device;
mod planar;
mod plane;
mod refine;
mod resize;
mod ribs;
mod rock;
mod root;
mod rung;
mod scale;
mod sediment;
mod spots;
mod tiles;
mod vector;
mod wear;
mod workspace;

pub use amplify::{Amplification, Amplified, GreatRivers};
pub use banks::fill_channels;
pub use climb::{Ladder, Memory, RootSource};
pub use course::{Courses, Profile};
pub use fabric::Fabric;
pub use hold::Hold;
pub use land::{Ground, LandPlanes};
pub use planar::Planar;
pub use plane::Plane;
pub use root::{Blend, Precedent, Root, RootInputs};
pub use rung::Style;

/// Least drops and like margins grow with the cell up to this width. On a planet's cells they would be mountains.
const WIDEST_M: f32 = 240.0;

/// No rung has narrower cells. A finer request sees the last one, smoothly enlarged.
const FINEST_M: f64 = 0.1;
