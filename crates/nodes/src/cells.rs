//! Runs a node on either kind of lattice: a raster or a Voronoi mesh.

use crate::shared::Whole;
use landwright_core::{Grid, Lattice, Raster, Rect, Result};
use landwright_field::{Field, Layer, Resampling};
use landwright_geometry::Mesh;
use landwright_graph::{Context, Flow, Routed, params};
use landwright_terrain::{Topology, sea};
use std::sync::Arc;

/// A finer request's shore may lie this many cells inland of a raster's own.
pub const SHORE_MARGIN: usize = 2;

params! {
    /// The lattice of a node that runs on either kind.
    pub struct AnyLattice {
        whole: Whole,
        /// A `voronoi` mesh to run on, in place of a raster. The result is then interpolated between its sites.
        cells: Option<Arc<Mesh>>,
    }
}

pub enum Domain {
    Raster(Grid),
    Mesh(Arc<Mesh>),
}

impl AnyLattice {
    pub fn choose(&self, input: &Field, cx: &Context) -> Result<Domain> {
        match (&self.cells, self.whole.resolution) {
            (None, resolution) => cx.lattice(resolution, input).map(Domain::Raster),
            (Some(mesh), None) => Ok(Domain::Mesh(mesh.clone())),
            (Some(_), Some(_)) => Err(cx.invalid(
                "resolution",
                "this node has two lattices",
                "give either `resolution` or `cells`",
            )),
        }
    }
}

/// Calls a function that is generic over [`Cells`] with the lattice of a [`Domain`].
macro_rules! on_lattice {
    ($domain:expr, |$lattice:ident| $work:expr) => {
        match $domain {
            $crate::cells::Domain::Raster($lattice) => $work,
            $crate::cells::Domain::Mesh($lattice) => $work,
        }
    };
}
pub(crate) use on_lattice;

/// A lattice that fields are sampled on, and whose samples become fields.
pub trait Cells: Topology + Sized {
    fn sample(&self, fields: &[Field], cx: &Context) -> Result<Vec<Arc<Raster>>>;

    fn field(&self, samples: Arc<Raster>, resampling: Resampling, cx: &Context) -> Field;

    /// `input`, after a simulation turned its samples `before` into `after`.
    fn changed(&self, input: &Field, samples: [Arc<Raster>; 2], cx: &Context) -> Field;

    /// 1 on the sea and wherever a finer shore may lie, and 0 elsewhere.
    fn seaside(&self, is_sea: &[bool]) -> Raster;

    fn flow(routed: Routed<Self>) -> Flow;

    fn sample_one(&self, field: &Field, cx: &Context) -> Result<Arc<Raster>> {
        Ok(self.sample(std::slice::from_ref(field), cx)?.swap_remove(0))
    }
}

impl Cells for Grid {
    fn sample(&self, fields: &[Field], cx: &Context) -> Result<Vec<Arc<Raster>>> {
        cx.engine.sample_all(fields, self)
    }

    fn field(&self, samples: Arc<Raster>, resampling: Resampling, cx: &Context) -> Field {
        Field::layer(cx.layer(*self, samples, resampling))
    }

    fn changed(&self, input: &Field, [before, after]: [Arc<Raster>; 2], cx: &Context) -> Field {
        cx.changed(input, *self, before, after)
    }

    fn seaside(&self, is_sea: &[bool]) -> Raster {
        sea::surroundings(self.rect.width, is_sea, SHORE_MARGIN)
    }

    fn flow(routed: Routed<Self>) -> Flow {
        Flow::Raster(routed)
    }
}

impl Cells for Arc<Mesh> {
    /// Sites lie near the samples of a raster, so the fields are warped from those onto them.
    fn sample(&self, fields: &[Field], cx: &Context) -> Result<Vec<Arc<Raster>>> {
        let (count, columns, [width_m, height_m]) = (self.cells(), self.columns(), self.extent_m());
        let lattice = Lattice { origin_m: [0.0, height_m], spacing_m: width_m / columns as f64 };
        let grid = Grid { lattice, rect: Rect::sized(columns, count.div_ceil(columns)) };
        let offsets = [0, 1].map(|axis| {
            let offsets = Raster::from_fn(columns, grid.rect.height, |x, y| {
                let site = self.site((y * columns + x).min(count - 1));
                (site[axis] - lattice.position([x as f64, y as f64])[axis]) as f32
            });
            Field::layer(Layer::new(grid, offsets, Resampling::Peaks))
        });
        let moved: Vec<Field> = fields.iter().map(|field| field.warped(offsets.clone())).collect();
        let in_a_row = |samples: Arc<Raster>| {
            Arc::new(Raster::new(count, 1, samples.values[..count].to_vec()))
        };
        Ok(cx.engine.sample_all(&moved, &grid)?.into_iter().map(in_a_row).collect())
    }

    fn field(&self, samples: Arc<Raster>, resampling: Resampling, cx: &Context) -> Field {
        cx.holds(samples.bytes());
        let mesh = self.clone();
        Field::function(move |point| match resampling {
            Resampling::Smooth => mesh.interpolate(&samples.values, point),
            Resampling::Peaks => samples.values[Mesh::cell_at(&mesh, point)],
        })
    }

    fn changed(&self, _: &Field, [_, after]: [Arc<Raster>; 2], cx: &Context) -> Field {
        self.field(after, Resampling::Smooth, cx)
    }

    fn seaside(&self, is_sea: &[bool]) -> Raster {
        let is_near =
            |cell: usize| is_sea[cell] || Mesh::neighbours(self, cell).any(|other| is_sea[other]);
        Raster::from_fn(is_sea.len(), 1, |cell, _| f32::from(is_near(cell)))
    }

    fn flow(routed: Routed<Self>) -> Flow {
        Flow::Mesh(routed)
    }
}
