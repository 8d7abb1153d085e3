//! Where long work is kept beyond the process that does it.

use crate::Key;
use landwright_core::Result;

/// Whatever it loses or never had is worked out again.
pub trait Store: Send + Sync {
    /// Whether it takes the results of simulations, and not only the states of searches.
    fn keeps_simulations(&self) -> bool;

    /// What `node` saved under this key, if that is still whole.
    fn load(&self, node: &str, key: Key) -> Option<Vec<u8>>;

    fn save(&self, node: &str, key: Key, bytes: &[u8]) -> Result<()>;

    /// Leaves the user the best that a search has found so far, as a recipe.
    fn show(&self, node: &str, recipe: &str) -> Result<()>;
}
