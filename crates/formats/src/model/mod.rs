//! Writes triangles as glTF, OBJ and STL.

pub mod axes;
mod glb;
mod obj;
mod read;
mod stl;

pub use glb::{level_count, write_glb, write_glb_level};
pub use obj::{write_mtl, write_obj};
pub use read::read_gltf;
pub use stl::write_stl;

/// A named mesh of one finish, in the file's own axes.
#[derive(Clone, Default)]
pub struct Part {
    pub name: String,
    /// Its level of detail, from 0 for the finest. `None` belongs to all.
    pub level: Option<usize>,
    /// An index among the finishes.
    pub finish: usize,
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    /// From a picture's top left corner. There may be none.
    pub uvs: Vec<[f32; 2]>,
    /// Linear red, green and blue. There may be none, and OBJ leaves them out.
    pub colours: Vec<[f32; 3]>,
    /// Anticlockwise, seen from outside.
    pub triangles: Vec<[u32; 3]>,
    /// Where it stands, if not just once at the origin. Only glTF holds them.
    pub copies: Option<Copies>,
}

#[derive(Clone, Default)]
pub struct Copies {
    pub translations: Vec<[f32; 3]>,
    /// Quaternions, as x, y, z and w.
    pub rotations: Vec<[f32; 4]>,
    pub scales: Vec<[f32; 3]>,
    /// Whether each is a node of its own, for importers that know no instancing.
    pub are_nodes: bool,
}

impl Part {
    fn shows_at(&self, level: usize) -> bool {
        self.level.is_none_or(|own| own == level) && !self.triangles.is_empty()
    }
}

/// What a part looks like.
pub struct Finish {
    pub name: &'static str,
    /// Linear red, green, blue and opacity.
    pub colour: [f32; 4],
    pub roughness: f32,
    pub is_two_sided: bool,
    /// The name and the bytes of a PNG.
    pub texture: Option<(&'static str, Vec<u8>)>,
}
