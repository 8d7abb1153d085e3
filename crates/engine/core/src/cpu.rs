//! The choice of vector instructions. It changes speed, never results.

use fearless_simd::Level;

/// A set of vector instructions that this machine can run.
#[derive(Clone, Copy, Debug)]
pub struct Cpu(pub Level);

impl Cpu {
    /// The widest vectors available.
    pub fn best() -> Self {
        Self(Level::new())
    }

    /// No vector instructions.
    pub fn scalar() -> Self {
        Self(Level::fallback())
    }

    /// Every choice on this machine with its name, from scalar to the widest.
    pub fn available() -> Vec<(&'static str, Self)> {
        let best = Level::new();
        let levels = [
            ("scalar", Some(Level::fallback())),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("sse2", best.as_sse2().map(Level::Sse2)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("avx2", best.as_avx2().map(Level::Avx2)),
            ("best", Some(best)),
        ];
        levels.into_iter().filter_map(|(name, level)| Some((name, Self(level?)))).collect()
    }
}
