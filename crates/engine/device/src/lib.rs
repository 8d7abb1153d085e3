//! Turns portable arithmetic into compute shaders. It knows no graphics library.
//!
//! A function of [`Real`](landwright_core::real::Real)s that is given [`Symbol`]s writes its own WGSL.
//! So a kernel has one source, and a device gives the CPU's bits.

mod plan;
mod symbol;
mod window;
mod work;

pub use plan::{Place, Plan, Step};
pub use symbol::{Index, Symbol, Value, fold, load};
pub use window::Window;
pub use work::{Buffer, Work};

use landwright_core::Result;
use std::sync::Arc;

pub type Device = Arc<dyn Backend>;

/// The threads of one group, as every shader declares.
pub const GROUP: usize = 256;

/// Many threads may use it at once.
pub trait Backend: Send + Sync {
    fn name(&self) -> &str;

    /// In one buffer.
    fn most_words(&self) -> usize;

    /// The plan's results, in their order.
    fn run(&self, plan: Plan) -> Result<Vec<Vec<f32>>>;
}
