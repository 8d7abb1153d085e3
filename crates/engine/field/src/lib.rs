//! Lazy fields, and the engine that samples them.
//!
//! A [`Field`] is a function of position. Its pointwise parts are fused into one program that
//! runs over tiles. It may read a [`Layer`], which holds a whole simulation's samples, or a
//! [`Stage`], which computes any window from a halo of its inputs.

mod cache;
mod claims;
mod compile;
mod curve;
mod disk;
mod engine;
mod field;
mod layer;
mod ledger;
mod on_device;
mod ops;
mod plan;
mod program;
pub mod resample;
mod series;
mod stage;
mod store;
mod stretched;
mod tile;
mod windows;

pub use cache::{Cache, Key};
pub use claims::{Claim, Claims, apart};
pub use curve::Curve;
pub use disk::Disk;
pub use engine::{Engine, Watcher};
pub use field::{Affine, Field};
pub use landwright_noise::{Basis, Noise};
pub use layer::{Layer, Resampling, halve};
pub use ledger::Ledger;
pub use ops::{Binary, Unary};
pub use plan::Product;
pub use stage::{PerWindow, Stage, named};
pub use store::Store;
pub use stretched::{StretchedGrid, sample_between};
pub use windows::Windows;
