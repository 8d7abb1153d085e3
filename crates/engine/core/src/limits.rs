//! Limits on input, checked before anything is allocated. `docs/limits.md` states them for users.

/// Samples in one raster in memory: a layer, a simulation's lattice or an imported file.
pub const MAX_SAMPLES: u64 = 1 << 28;

/// Samples that a stage reads at once. A request that needs more is answered in parts.
pub const SAMPLES_AT_ONCE: usize = 1 << 24;

/// Samples in one raster that is streamed to a file.
pub const MAX_FILE_SAMPLES: u64 = 1 << 32;

/// Samples across a world. Past [`MAX_FILE_SAMPLES`] in all, only windows can be built.
pub const MAX_SIZE: u64 = 1 << 24;

/// Samples along one side of a raster.
pub const MAX_SIDE: u64 = 1 << 17;

/// The narrowest and widest world, in metres.
pub const EXTENT_M: (f64, f64) = (1.0, 1e8);

/// How far a window of an endless world may lie from the origin, in samples.
pub const MAX_OFFSET: i64 = 1 << 44;

/// Arithmetic saturates here, so that squares of any value stay finite.
pub const MAX_VALUE: f32 = 1e15;

/// The bytes of a recipe, or of a file of goals.
pub const MAX_RECIPE_BYTES: usize = 4 << 20;

/// Whether a raster of this size is within [`MAX_SIDE`] and [`MAX_SAMPLES`].
pub fn fits(width: u64, height: u64) -> bool {
    width <= MAX_SIDE && height <= MAX_SIDE && width * height <= MAX_SAMPLES
}
