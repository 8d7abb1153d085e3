//! `voronoi`: a mesh of polygons, evened out by Lloyd's method (1982).

use crate::prelude::*;
use landwright_geometry::{Mesh, voronoi};
use landwright_values::memory::built;

node! {
    /// A mesh of Voronoi cells over the world, for polygon maps.
    ///
    /// Give it as `cells` to `fill`, `drainage`, `stream_power`, `flux_erosion`, `rivers` or `rasterize`,
    /// which then read their fields at its sites. A ring of half cells lines the edge, where water leaves.
    pub struct Voronoi("voronoi", Global("use `cellular`, which has a cell anywhere")) {
        /// The number of cells.
        count: usize = 16_000 => usual(1000, 100_000) hard(25, 4_000_000),
        /// Lloyd's steps, which each move every site to the middle of its cell.
        relax: usize = 2 => usual(0, 5) hard(0, 100),
        salt: Seed,
    }
    outputs {
        /// Every cell, with its number as its `id`.
        regions: Areas,
        /// The mesh, as a lattice.
        cells: Arc<Mesh>,
        /// The area of the cell at each place, in square metres.
        area: Field,
    }
    memory { |node| {
        let count = node.number("count").unwrap_or(0.0);
        Need { answering_bytes: 250.0 * count, ..built(node.counted(count, ("count", count, 1.0)), [288.0, 160.0]) }
    } }
    example on_hills!(4000 400 r#"
        [nodes.mesh]
        op = "voronoi"
        count = 1500

        [nodes.tiles]
        op = "rasterize"
        cells = "mesh"
        input = "hills"

        [outputs]
        tiles = "tiles"
        polygons = "mesh.regions"
    "#)
}

impl Voronoi {
    fn build(self, cx: &Context) -> Result<Outputs> {
        cx.takes_as_flat();
        let Some(sites) = voronoi::scatter(cx.frame.extent_m, self.count, self.salt.0) else {
            let message = "so few cells would all lie on the edge of so narrow a world";
            return Err(cx.invalid("count", message, "use a greater `count`"));
        };
        let mut mesh = Mesh::new(cx.frame.extent_m, sites);
        for step in 1..=self.relax {
            cx.progress(step as f32 / (self.relax + 1) as f32)?;
            mesh = voronoi::relaxed(&mesh);
        }
        cx.holds(mesh.bytes());
        let mesh = Arc::new(mesh);
        let (outlined, measured) = (mesh.clone(), mesh.clone());
        let area = Field::function(move |point| measured.areas_m2()[measured.cell_at(point)]);
        Ok(Outputs {
            regions: Arc::new(move |_, _| Ok(Arc::new(outlined.polygons()))),
            cells: mesh,
            area,
        })
    }
}
