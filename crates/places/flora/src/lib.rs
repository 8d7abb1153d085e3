//! Plants, and where they grow.

mod choosing;
pub mod darts;
mod ecology;
mod forms;
mod list;
mod planting;
mod plants;
mod showcase;
mod species;
mod stand;

pub use choosing::{MOST_TRIANGLES, built_in, choose_species};
pub use ecology::{Ecosystem, Habitat, Plant, RIVERSIDE_M, Shade};
pub use forms::{AGES, Habit, LEVELS};
pub use list::{piped, write_plant_list};
pub use planting::{Batch, Planting};
pub use plants::{Flora, Plants, squares};
pub use species::{Needs, Species, Traits};
pub use stand::{Coverage, Stand};
