//! A procedural world generator: real, exact and fast.
//!
//! A [`Recipe`] and a seed define a [`World`]. A [`Request`] asks for a window of it at some size,
//! and never changes it: every window, thread count and CPU gives the same bits.
//!
//! ```
//! use landwright::{Recipe, Request, World};
//!
//! let world = World::new(&Recipe::preset("island")?.seed(7))?;
//! let heights = world.layer("height", &Request::new().size(512).window(200, 240, 64, 32))?;
//! assert_eq!((heights.width, heights.height, heights.cell_size_m), (64, 32, 120.0));
//! # Ok::<(), landwright::Error>(())
//! ```

mod area;
mod chunk;
mod device;
mod encode;
mod fit;
mod folder;
mod options;
mod pack;
mod recipe;
mod request;
mod shelf;
mod site;
mod stream;
mod world;
mod write;

pub use fit::{Fit, Measured};
pub use landwright_core::{Error, ErrorKind, Result};
pub use landwright_export::{Chunk, Plant};
pub use options::Options;
pub use recipe::Recipe;
pub use request::Request;
pub use stream::Stream;
pub use world::{Layer, World};
pub use write::{Exported, Report};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct LibraryPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/guides/chunks.md")]
struct ChunksGuide;
