//! `isosurface`: a volume as a closed mesh.

use super::BOUNDED;
use crate::prelude::*;
use landwright_voxels::Volume;
use landwright_voxels::surface::{MOST_CUBES, Meshing};

node! {
    /// Meshes a volume in chunks, with the colours of its rock. The whole is closed, and each edge has two triangles.
    ///
    /// Every level of detail keeps its chunk's rim, so any mix of levels has no crack. A window gives the chunks that
    /// it touches, bit for bit. As an output, it is also what the targets `gltf`, `vox` and `schem` export.
    pub struct Isosurface("isosurface", Global(BOUNDED)) {
        /// The rock.
        volume: Arc<Volume>,
        /// Cells along a chunk's side.
        chunk: usize = 64 => usual(16, 96) hard(4, MOST_CUBES as u32 - 1),
        /// Levels of detail, each a scene of its own.
        levels: usize = 1 => usual(1, 4) hard(1, 8),
        /// About how far the second level strays. It doubles with each further one.
        error: f32 = 0.15 => unit("cells") usual(0.05, 0.5) hard(0.001, 100),
    }
    outputs {
        /// In metres around the volume's middle, with x east, y up from sea level and z south.
        surface: RockSurface,
    }
    memory { |node| memory::of_volume(node, |cells| memory::answering(cells, 500.0)) }
    example example!(r#"view = { op = "volume_view", volume = "land", pixels = 384 }
        rock = { op = "isosurface", volume = "land", levels = 2 }

        [outputs]
        view = "view"
        rock = "rock"
    "#)
}

impl Isosurface {
    fn build(self, cx: &Context) -> Result<RockSurface> {
        let meshing = Meshing {
            chunk: self.chunk,
            levels: self.levels,
            error: self.error,
            is_partial: false,
        };
        Ok(RockSurface { volume: self.volume, meshing, owner: cx.name() })
    }
}
