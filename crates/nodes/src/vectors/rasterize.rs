//! `rasterize`: polygons, lines or a mesh's cells as a field.

use crate::prelude::*;
use landwright_core::SegmentIndex;
use landwright_geometry::{Mesh, rasterize};

node! {
    /// Turns polygons and lines into a mask, or shows a field cell by cell on a Voronoi mesh.
    ///
    /// The result is `input`, read at the sites of `cells` if those are given. It is 0 outside any `regions`
    /// and `paths`, and where the mask is 0.
    pub struct Rasterize("rasterize", Local) {
        /// Polygons to fill.
        regions: Option<Areas>,
        /// Lines to draw. They are never thinner than a sample.
        paths: Option<Lines>,
        /// The least width of a line. A river may be wider.
        width: f32 = 0 => unit("m") hard(0, 1e6),
        /// A mesh whose cells each show one value.
        cells: Option<Arc<Mesh>>,
        /// The field to show.
        input: Field = 1,
        /// Interpolates between the sites of `cells`, over triangles.
        smooth: bool = false,
        masked: Masked,
    }
    outputs {
        /// The result.
        value: Field,
    }
    example on_hills!(4000 400 r#"
        [nodes.mesh]
        op = "voronoi"
        count = 800

        [nodes.facets]
        op = "rasterize"
        cells = "mesh"
        input = "hills"
        smooth = true

        [outputs]
        height = "facets"
    "#)
}

impl Rasterize {
    fn build(self, cx: &Context) -> Result<Field> {
        let resampling = if self.smooth { Resampling::Smooth } else { Resampling::Peaks };
        let is_outlined = self.regions.is_some() || self.paths.is_some();
        let shown = match &self.cells {
            Some(mesh) => mesh.field(mesh.sample_one(&self.input, cx)?, resampling, cx),
            None if is_outlined => self.input,
            None => {
                let help = "give it `regions`, `paths` or `cells`";
                return Err(cx.invalid("regions", "`rasterize` has nothing to draw", help));
            }
        };
        if !is_outlined {
            return Ok(shown * self.masked.mask);
        }
        // A bounded world's regions are made once, and not for each window.
        let areas = match self.regions {
            Some(areas) if !cx.frame.is_endless => {
                Some(fixed_areas(areas(&cx.frame.grid(cx.frame.size), cx.engine)?))
            }
            areas => areas,
        };
        let [cover] = cx.local([], 0, move |grid, [], engine| {
            let regions = areas.as_ref().map(|areas| areas(grid, engine)).transpose()?;
            let mut cover = rasterize::regions(&regions.unwrap_or_default(), grid);
            if let Some(lines) = &self.paths {
                let paths = lines.near(grid, f64::from(self.width) + grid.spacing_m(), engine)?;
                rasterize::lines(&SegmentIndex::new(&paths), self.width, grid, &mut cover);
            }
            Ok([cover])
        });
        Ok(shown * cover * self.masked.mask)
    }
}
