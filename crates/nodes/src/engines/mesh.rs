//! `mesh`: triangles over the samples of a request.

use crate::prelude::*;

node! {
    /// A mesh of the ground: a regular grid, or as few triangles as keep it within an error at every sample.
    ///
    /// As an output it is a plain `.glb` over the request's own samples, with a scene for each level of
    /// detail. No chunk cracks against another, at any two levels. For texture and water, use
    /// `--export gltf`, which takes the same settings. See docs/exports.md.
    pub struct Mesh("mesh", Local) {
        /// The ground.
        height: Field => unit("m"),
        meshing: Meshing,
    }
    outputs {
        /// The triangles.
        mesh: Triangles,
    }
    memory { |_| Need { sample_bytes: MESH_BYTES, ..Need::default() } }
    example on_hills!(4000 400 r#"
        [nodes.triangles]
        op = "mesh"
        height = "hills"
        error = 15
        chunk = 128
        levels = 3

        [outputs]
        terrain = "triangles"
        height = "hills"
    "#)
}

impl Mesh {
    fn build(self, cx: &Context) -> Result<Triangles> {
        let name = cx.name();
        Ok(Arc::new(move |grid, engine| self.meshing.run(&self.height, grid, engine, &name)))
    }
}
