//! Where water runs over a whole world, and how much of it.

use crate::beds::cut_beds;
use crate::{Areas, Lines, PathSource, Watered, fixed_lines, outlines};
use landwright_climate::runoff;
use landwright_core::{Grid, Paths, Raster, Result};
use landwright_field::{Engine, Field, Resampling, named};
use landwright_geometry::{Mesh, Sphere};
use landwright_graph::Context;
use landwright_landforms::{Cells, Constraints, Domain};
use landwright_sketch::{Drawing, Guides};
use landwright_terrain::Topology;
use landwright_terrain::flow::{Channel, Drainage, Routing};
use landwright_terrain::lakes::{Balance, Budget, Shores};
use landwright_terrain::rivers::{Descent, Settings, round, trace, wrap};
use std::sync::Arc;

/// The share of the rain that reaches rivers, where nothing is known of evaporation.
const USUAL_RUNOFF: f32 = 0.6;

/// A drainage on any kind of lattice.
pub enum Flow {
    Raster(Routed<Grid>),
    Mesh(Routed<Arc<Mesh>>),
    Sphere(Routed<Arc<Sphere>>),
}

impl Flow {
    /// Routes the water over `height` on a domain's lattice.
    pub fn route(
        domain: Domain,
        height: &Field,
        constraints: &Constraints,
        deepest_hollow_m: Option<f32>,
        cx: &Context,
    ) -> Result<Self> {
        Ok(match domain {
            Domain::Raster(grid) => {
                Self::Raster(Routed::new(grid, height, constraints, deepest_hollow_m, cx)?)
            }
            Domain::Mesh(mesh) => {
                Self::Mesh(Routed::new(mesh, height, constraints, deepest_hollow_m, cx)?)
            }
            Domain::Sphere(sphere) => {
                Self::Sphere(Routed::new(sphere, height, constraints, deepest_hollow_m, cx)?)
            }
        })
    }
}

/// Calls a function that is generic over lattices with the [`Routed`] of a [`Flow`].
#[macro_export]
macro_rules! on_flow {
    ($flow:expr, |$routed:ident| $work:expr) => {
        match $flow {
            $crate::Flow::Raster($routed) => $work,
            $crate::Flow::Mesh($routed) => $work,
            $crate::Flow::Sphere($routed) => $work,
        }
    };
}

/// What feeds the rivers and the lakes, and what takes from them.
pub struct Supply {
    pub rain: Field,
    pub evaporation: Option<Field>,
    pub seepage_m: f32,
    pub has_lakes: bool,
}

impl Supply {
    /// The runoff, the rain and the evaporation.
    pub fn fields(&self) -> [Field; 3] {
        let rain = &self.rain;
        match &self.evaporation {
            Some(evaporation) => [runoff(rain, evaporation), rain.clone(), evaporation.clone()],
            None => [rain * USUAL_RUNOFF, rain.clone(), rain * (1.0 - USUAL_RUNOFF)],
        }
    }
}

/// From the samples of [`Supply::fields`].
pub fn budget(samples: &[Arc<Raster>], seepage_m: f32, has_lakes: bool) -> Budget<'_> {
    let [runoff_mm, rain_mm, evaporation_mm] =
        named(samples).0.each_ref().map(|raster| &raster.values[..]);
    Budget { runoff_mm, rain_mm, evaporation_mm, seepage_m, has_lakes }
}

/// A drainage with the lattice that it was routed on.
pub struct Routed<T: Topology> {
    pub lattice: T,
    drainage: Drainage<T::Network>,
    pub is_sea: Vec<bool>,
    /// The drawn rivers that it follows.
    channels: Vec<Channel>,
    /// Its discharge and its lakes, if those have been worked out.
    balance: Option<Balance>,
    shores: Option<Arc<Shores>>,
    /// What it was routed on, while its own node builds.
    ground: Option<Arc<Raster>>,
}

/// Which rivers are drawn, and how.
pub struct Tracing<'a> {
    pub catchment_m2: f64,
    pub width_factor: f32,
    /// The cell and the discharge of each spring that a river must start from.
    pub springs: (&'a [usize], f64),
    /// It feeds a drainage that has no balance.
    pub runoff: &'a Field,
}

impl<T: Cells> Routed<T> {
    fn new(
        lattice: T,
        height: &Field,
        constraints: &Constraints,
        deepest_hollow_m: Option<f32>,
        cx: &Context,
    ) -> Result<Self> {
        let ground = lattice.sample_one(height, cx)?;
        let is_sea = constraints.sea(&lattice, &ground, false);
        let guide = |drawing: &Arc<Drawing>| {
            Guides::new(drawing, &lattice, &mut Raster::clone(&ground), |_| is_sea.clone())
        };
        let guides = constraints.drawing.as_ref().map(guide);
        let steering = guides.as_ref().and_then(|guides| guides.steering());
        let routing = Routing {
            sea: is_sea.contains(&true).then_some(&is_sea),
            deepest_hollow_m,
            steering,
            ..Routing::default()
        };
        let channels = steering.map(|steering| steering.channels.clone()).unwrap_or_default();
        let drainage = cx.shared(|| Ok(lattice.route(cx.engine.cpu, &ground, &routing)))?;
        Ok(Self {
            drainage,
            lattice,
            is_sea,
            channels,
            balance: None,
            shores: None,
            ground: Some(ground),
        })
    }

    /// The samples of `height` on its lattice.
    pub fn ground(&self, height: &Field, cx: &Context) -> Result<Arc<Raster>> {
        self.ground.clone().map_or_else(|| self.lattice.sample_one(height, cx), Ok)
    }

    /// Readies it to be handed to another node, whose ground may differ.
    pub fn keep(&mut self, cx: &Context) {
        self.ground = None;
        let balance = self.balance.as_ref().map_or(0, Balance::bytes);
        let shores = self.shores.as_ref().map_or(0, |shores| shores.bytes);
        cx.holds(self.drainage.bytes() + self.is_sea.len() + balance + shores);
    }

    /// The area that drains through each cell.
    pub fn area(&self, height: &Field, cx: &Context) -> Result<Field> {
        let ground = self.ground(height, cx)?;
        let area_m2 =
            Raster::new(ground.width, ground.height, self.lattice.drained_m2(&self.drainage));
        Ok(self.lattice.field(area_m2.into(), Resampling::Peaks, cx))
    }

    /// Works out its discharge and its lakes.
    pub fn balance(&mut self, height: &Field, supply: &Supply, cx: &Context) -> Result<()> {
        let ground = self.ground(height, cx)?;
        let samples = self.lattice.sample(&supply.fields(), cx)?;
        let water = cx.shared(|| {
            Ok(self.water(&ground, budget(&samples, supply.seepage_m, supply.has_lakes)))
        })?;
        self.shores = water.shores(&self.lattice).map(Arc::new);
        self.balance = Some(water);
        Ok(())
    }

    fn water(&self, ground: &Raster, budget: Budget) -> Balance {
        Balance::new(&self.lattice, &ground.values, &self.drainage.network, &self.is_sea, budget)
    }

    pub fn usual_catchment_m2(&self) -> f64 {
        (self.lattice.cells() as f64 / 1000.0).max(40.0)
            * self.lattice.spacing_m()
            * self.lattice.spacing_m()
    }

    /// Traces its rivers, and cuts them into `height`.
    pub fn cut_rivers(&self, height: &Field, tracing: &Tracing, cx: &Context) -> Result<Watered> {
        let &Tracing { catchment_m2, width_factor, springs: (springs, discharge_m3s), runoff } =
            tracing;
        let (ground, mut lossless) = (self.ground(height, cx)?, None);
        let water = match &self.balance {
            Some(water) => water,
            None => {
                let samples = vec![self.lattice.sample_one(runoff, cx)?; 3];
                let water = lossless.insert(self.water(&ground, budget(&samples, 0.0, false)));
                springs.iter().for_each(|&cell| water.add_spring(cell, discharge_m3s));
                water
            }
        };
        let settings =
            Settings { catchment_m2, width_factor, channels: &self.channels, springs, kept: &[] };
        let mut rivers = trace(&ground.values, &self.lattice, water, &self.is_sea, &settings);
        round(&mut rivers, &self.lattice, &ground.values);
        cx.holds(rivers.bytes());
        if cx.frame.sphere().is_none() {
            return Ok(self.cut(height, fixed_lines(rivers), cx));
        }
        wrap(&mut rivers, cx.frame.extent_m[0]);
        Ok(self.cut(height, Arc::new(OnSphere(rivers.into())), cx))
    }

    /// Floods its lakes on `height`, and cuts `rivers` into it.
    pub fn cut(&self, height: &Field, rivers: Lines, cx: &Context) -> Watered {
        cut_beds(cx, height.clone(), (rivers, self.shores.clone()), &self.lattice, &self.is_sea)
    }

    /// The outlines of its lakes, whose depth this is.
    pub fn lakes(&self, depth: Field, cx: &Context) -> Areas {
        let (shores, origin_m) = (self.shores.clone(), cx.frame.grid(1).lattice.origin_m);
        Arc::new(move |window, engine| {
            let lakes = shores.as_ref().map(|shores| {
                outlines::lakes(shores, origin_m, |_| true, (&depth, window, engine))
            });
            Ok(Arc::new(lakes.transpose()?.unwrap_or_default()))
        })
    }
}

struct OnSphere(Arc<Paths>);

impl PathSource for OnSphere {
    fn near(&self, _: &Grid, _: f64, _: &Engine) -> Result<Arc<Paths>> {
        Ok(self.0.clone())
    }

    fn descent(&self, _: &Grid) -> Descent {
        Descent::Polar
    }
}
