//! Samples fields on any kind of lattice: a raster, a Voronoi mesh or a sphere.

use landwright_core::{Grid, Lattice, Raster, Rect, Result};
use landwright_field::{Field, Key, Layer, Resampling, resample};
use landwright_geometry::{Mesh, Sphere, SphereValues};
use landwright_graph::Context;
use landwright_terrain::{Topology, sea};
use std::sync::Arc;

/// A finer request's shore may lie this many cells inland of a raster's own.
pub const SHORE_MARGIN: usize = 2;

pub enum Domain {
    Raster(Grid),
    Mesh(Arc<Mesh>),
    Sphere(Arc<Sphere>),
}

/// The cells around a planet's equator: where nothing else says, and at most.
const AROUND: [usize; 2] = [768, 4096];

impl Domain {
    /// The sphere of a whole planet, or else a raster. `resolution` is as in [`Context::lattice`].
    pub fn of(resolution: Option<usize>, input: &Field, cx: &Context) -> Result<Self> {
        let Some(planet) = cx.frame.sphere() else {
            return cx.lattice(resolution, input).map(Self::Raster);
        };
        let home = input.home().map(|home| cx.frame.size_of(&home).min(AROUND[1]));
        let around = resolution.or(home).unwrap_or(AROUND[0]);
        if around > AROUND[1] {
            let message = format!("a planet cannot have {around} cells around it");
            return Err(cx.invalid("resolution", message, format!("use at most {}", AROUND[1])));
        }
        let side = (around / 4).max(Sphere::LEAST_SIDE);
        let key = Key::default().with(format!("sphere {planet:?} {side}"));
        Ok(Self::Sphere(cx.engine.cache.get(key).unwrap_or_else(|| {
            let sphere = Arc::new(Sphere::new(planet, side));
            cx.engine.cache.put(key, sphere.clone(), sphere.bytes());
            sphere
        })))
    }

    /// A mesh, if one is given.
    pub fn choose(
        cells: Option<&Arc<Mesh>>,
        resolution: Option<usize>,
        input: &Field,
        cx: &Context,
    ) -> Result<Self> {
        match (cells, resolution) {
            (None, resolution) => Self::of(resolution, input, cx),
            (Some(mesh), None) => Ok(Self::Mesh(mesh.clone())),
            (Some(_), Some(_)) => Err(cx.invalid(
                "resolution",
                "this node has two lattices",
                "give either `resolution` or `cells`",
            )),
        }
    }
}

/// Calls a function that is generic over [`Cells`] with the lattice of a [`Domain`].
#[macro_export]
macro_rules! on_lattice {
    ($domain:expr, |$lattice:ident| $work:expr) => {
        match $domain {
            $crate::Domain::Raster($lattice) => $work,
            $crate::Domain::Mesh($lattice) => $work,
            $crate::Domain::Sphere($lattice) => $work,
        }
    };
}

/// Smooth fields, worked out only at the cells of a lattice, and interpolated between them.
pub fn settled<const N: usize>(
    fields: [Field; N],
    domain: Domain,
    cx: &Context,
) -> Result<[Field; N]> {
    if let (Domain::Raster(grid), true) = (&domain, cx.frame.is_endless) {
        return Ok(no_finer_than(fields, grid.lattice, cx));
    }
    on_lattice!(domain, |lattice| {
        let samples = lattice.sample(&fields, cx)?;
        Ok(std::array::from_fn(|index| {
            lattice.field(samples[index].clone(), Resampling::Smooth, cx)
        }))
    })
}

/// The same without a simulation: for finer requests they are interpolated, window by window.
pub fn no_finer_than<const N: usize>(
    fields: [Field; N],
    lattice: Lattice,
    cx: &Context,
) -> [Field; N] {
    let source = move |grid: &Grid| {
        if grid.spacing_m() < lattice.spacing_m {
            resample::source_grid(grid, lattice)
        } else {
            *grid
        }
    };
    cx.reaching(fields, source, move |grid, inputs, _| {
        let source = source(grid);
        Ok(inputs.map(|input| {
            if source == *grid { input.clone() } else { resample::onto(grid, input, &source) }
        }))
    })
}

/// A lattice that fields are sampled on, and whose samples become fields.
pub trait Cells: Topology + Sized {
    fn sample(&self, fields: &[Field], cx: &Context) -> Result<Vec<Arc<Raster>>>;

    fn field(&self, samples: Arc<Raster>, resampling: Resampling, cx: &Context) -> Field;

    /// `input`, after a simulation turned its samples `before` into `after`.
    fn changed(&self, input: &Field, samples: [Arc<Raster>; 2], cx: &Context) -> Field;

    /// 1 on the sea and wherever a finer shore may lie, and 0 elsewhere.
    fn seaside(&self, is_sea: &[bool]) -> Raster {
        let is_near =
            |cell: usize| is_sea[cell] || self.neighbours(cell).any(|(other, _)| is_sea[other]);
        Raster::from_fn(is_sea.len(), 1, |cell, _| f32::from(is_near(cell)))
    }

    /// A smooth field of one value a cell, in the shape of `like`.
    fn smooth(&self, values: Vec<f32>, like: &Raster, cx: &Context) -> Field {
        self.field(Raster::new(like.width, like.height, values).into(), Resampling::Smooth, cx)
    }

    fn sample_one(&self, field: &Field, cx: &Context) -> Result<Arc<Raster>> {
        Ok(self.sample(std::slice::from_ref(field), cx)?.swap_remove(0))
    }
}

impl Cells for Grid {
    fn sample(&self, fields: &[Field], cx: &Context) -> Result<Vec<Arc<Raster>>> {
        cx.engine.sample_all(fields, self)
    }

    fn field(&self, samples: Arc<Raster>, resampling: Resampling, cx: &Context) -> Field {
        cx.layer(*self, samples, resampling)
    }

    fn changed(&self, input: &Field, [before, after]: [Arc<Raster>; 2], cx: &Context) -> Field {
        cx.changed(input, *self, before, after)
    }

    fn seaside(&self, is_sea: &[bool]) -> Raster {
        sea::surroundings(self.rect.width, is_sea, SHORE_MARGIN)
    }
}

/// Samples cells that are numbered roughly as those of a raster with so many `columns`, by warping
/// the fields from its samples onto them.
fn sample_scattered(
    cells: &impl Topology,
    (columns, spacing_m): (usize, f64),
    fields: &[Field],
    cx: &Context,
) -> Result<Vec<Arc<Raster>>> {
    let count = cells.cells();
    let lattice = Lattice { origin_m: [0.0, cx.frame.extent_m[1]], spacing_m };
    let grid = Grid { lattice, rect: Rect::sized(columns, count.div_ceil(columns)) };
    let offsets = [0, 1].map(|axis| {
        let offsets = Raster::from_fn(columns, grid.rect.height, |x, y| {
            let site = cells.position_m((y * columns + x).min(count - 1));
            (site[axis] - lattice.position([x as f64, y as f64])[axis]) as f32
        });
        Field::layer(Layer::new(grid, offsets, Resampling::Peaks))
    });
    let moved: Vec<Field> = fields.iter().map(|field| field.warped(offsets.clone())).collect();
    let in_a_row =
        |samples: Arc<Raster>| Arc::new(Raster::new(count, 1, samples.values[..count].to_vec()));
    Ok(cx.engine.sample_all(&moved, &grid)?.into_iter().map(in_a_row).collect())
}

impl Cells for Arc<Mesh> {
    fn sample(&self, fields: &[Field], cx: &Context) -> Result<Vec<Arc<Raster>>> {
        sample_scattered(
            self,
            (self.columns(), self.extent_m()[0] / self.columns() as f64),
            fields,
            cx,
        )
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
}

impl Cells for Arc<Sphere> {
    fn sample(&self, fields: &[Field], cx: &Context) -> Result<Vec<Arc<Raster>>> {
        sample_scattered(self, (self.side(), self.spacing_m()), fields, cx)
    }

    fn field(&self, samples: Arc<Raster>, resampling: Resampling, cx: &Context) -> Field {
        cx.holds(samples.bytes());
        let (sphere, cpu) = (self.clone(), cx.engine.cpu);
        let field = match resampling {
            Resampling::Smooth => {
                let values = SphereValues::new(self, &samples.values);
                Field::function_of_many(move |points_m, out| {
                    values.at_points((&sphere, cpu), points_m, out)
                })
            }
            Resampling::Peaks => Field::function_of_many(move |points_m, out| {
                for (value, direction) in out.iter_mut().zip(sphere.planet.directions(points_m)) {
                    *value = samples.values[Sphere::cell_at(&sphere, direction)];
                }
            }),
        };
        cx.once(&field).at_home_on(cx.frame.grid(4 * self.side()))
    }

    /// The input's finer detail stays, and hides the cells.
    fn changed(&self, input: &Field, [before, after]: [Arc<Raster>; 2], cx: &Context) -> Field {
        let change = after.values.iter().zip(&before.values).map(|(after, before)| after - before);
        input + self.smooth(change.collect(), &before, cx)
    }
}
