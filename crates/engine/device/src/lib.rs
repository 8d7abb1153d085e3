//! Turns portable arithmetic into compute shaders. It knows no graphics library.
//!
//! A function of [`Real`](landwright_core::real::Real)s that is given [`Symbol`]s writes its own WGSL.
//! So a kernel has one source, and a device gives the CPU's bits.

mod kernel;
mod symbol;
mod window;

pub use kernel::{launch, launch_written};
pub use symbol::{Index, Symbol, Value, fold, load};
pub use window::Window;

use landwright_core::Result;
use std::any::Any;
use std::sync::Arc;

/// Words on a device.
pub type Buffer = Arc<dyn Any + Send + Sync>;

pub type Device = Arc<dyn Backend>;

/// The threads of one group, as every shader declares.
pub const GROUP: usize = 64;

/// Does its work in the order given, from any thread. A failure shows at the next [`Self::read`].
pub trait Backend: Send + Sync {
    fn name(&self) -> &str;

    /// In one buffer.
    fn most_words(&self) -> usize;

    /// It holds anything.
    fn buffer(&self, words: usize) -> Buffer;

    fn upload(&self, words: &[f32]) -> Buffer;

    /// Runs `main` of a shader on at least so many threads, with the buffers bound in their order.
    fn run(&self, source: &str, buffers: &[Buffer], threads: usize);

    fn read(&self, buffer: &Buffer, words: usize) -> Result<Vec<f32>>;
}
