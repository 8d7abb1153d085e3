//! `rivers`: a river network, cut into the ground.

use super::beds::cut_beds;
use super::{Outlets, budget, route};
use crate::cells::{AnyLattice, Cells, on_lattice};
use crate::shared::Guided;
use landwright_core::{Grid, Paths, Raster, Result};
use landwright_field::{Engine, Field};
use landwright_graph::{Build, Context, Flow, Lines, PathSource, Routed, node};
use landwright_terrain::lakes::Water;
use landwright_terrain::rivers::{Descent, Settings, round, trace, wrap};
use std::sync::Arc;

node! {
    /// Finds the rivers, cuts their beds into the ground, and measures the water on it.
    ///
    /// Rivers are smooth lines, the same at every size. Their water never rises downstream and never lies
    /// under the ground: they cut through whatever dams them, and nothing is raised.
    pub struct Rivers("rivers", Global("use `amplify`, which finds rivers region by region")) {
        /// The ground.
        height: Field => unit("m"),
        /// A network to follow, with its own lattice, hollows and sea. One from `lakes` brings its lakes and its discharge.
        /// Left out, the node routes the water itself.
        drainage: Option<Arc<Flow>>,
        /// The area that must drain to a place for a river to start there. Left out, it is a thousandth of
        /// the world's, and at least 40 cells.
        catchment: Option<f64> => unit("m²") usual(1e5, 1e8) hard(0, 1e15),
        /// The part of the rain that reaches rivers.
        runoff: Field = 600 => unit("mm/yr") usual(50, 2000) hard(0, 1e5),
        /// Multiplies the natural width, which is 7 m × √discharge.
        width_factor: f32 = 1 => usual(0.5, 4) hard(0.01, 20),
        /// A river ends in a hollow deeper than this, or in one well below the sea, and cuts its way out of
        /// any other.
        deepest_hollow: f32 = 150 => unit("m") usual(20, 300) hard(0, 1e6),
        outlets: Outlets,
        guided: Guided,
        lattice: AnyLattice,
    }
    outputs {
        /// The ground with the beds cut into it, in metres.
        height: Field,
        /// The depth of sea, lake or river, in metres; 0 on dry land.
        water: Field,
        /// The lines, downstream, with `discharge_m3s` at their mouths and what they flow `into`.
        rivers: Lines,
    }
    example r#"
        [nodes.hills]
        op = "simplex"
        wavelength = 4000
        amplitude = 150

        [nodes.land]
        op = "expr"
        expr = "hills + 0.08 * y - 60"

        [nodes.eroded]
        op = "stream_power"
        height = "land"
        resolution = 256

        [nodes.streams]
        op = "rivers"
        height = "eroded"

        [outputs]
        height = "streams.height"
        water = "streams.water"
        rivers = "streams.rivers"
    "#
}

impl Build for Rivers {
    type Output = (Field, Field, Lines);

    fn rehearse(self, cx: &Context) -> Result<()> {
        match ["resolution", "cells", "drawing"].into_iter().find(|key| cx.is_given(key)) {
            Some(key) if cx.is_given("drainage") => Err(cx.invalid(
                key,
                format!("`{key}` has no effect on rivers that follow a `drainage`"),
                "set it on the node that gives the drainage",
            )),
            _ => Ok(()),
        }
    }

    fn build(self, cx: &Context) -> Result<Self::Output> {
        match self.drainage.as_deref() {
            Some(Flow::Raster(flow)) => {
                self.follow(flow, &*flow.lattice.sample_one(&self.height, cx)?, cx)
            }
            Some(Flow::Mesh(flow)) => {
                self.follow(flow, &*flow.lattice.sample_one(&self.height, cx)?, cx)
            }
            Some(Flow::Sphere(flow)) => {
                self.follow(flow, &*flow.lattice.sample_one(&self.height, cx)?, cx)
            }
            None => on_lattice!(self.lattice.choose(&self.height, cx)?, |lattice| {
                let (ground, ends) =
                    (lattice.sample_one(&self.height, cx)?, (&self.outlets, &self.guided));
                self.follow(
                    &route(cx, lattice, &ground, ends, Some(self.deepest_hollow))?,
                    &ground,
                    cx,
                )
            }),
        }
    }
}

impl Rivers {
    fn follow<T: Cells>(
        &self,
        flow: &Routed<T>,
        ground: &Raster,
        cx: &Context,
    ) -> Result<(Field, Field, Lines)> {
        let dry_land;
        let water = match &flow.water {
            Some(water) => water,
            None => {
                dry_land = without_lakes(flow, ground, &self.runoff, cx)?;
                &dry_land
            }
        };
        let settings = Settings {
            catchment_m2: self.catchment.unwrap_or(usual_catchment_m2(&flow.lattice)),
            width_factor: self.width_factor,
            channels: &flow.channels,
            springs: &[],
        };
        let ([height, water, ..], rivers) =
            cut_rivers(flow, (&self.height, ground), water, &settings, cx);
        Ok((height, water, rivers))
    }
}

pub fn usual_catchment_m2(lattice: &impl Cells) -> f64 {
    (lattice.cells() as f64 / 1000.0).max(40.0) * lattice.spacing_m() * lattice.spacing_m()
}

/// The water of a drainage that loses none.
pub fn without_lakes<T: Cells>(
    flow: &Routed<T>,
    ground: &Raster,
    runoff: &Field,
    cx: &Context,
) -> Result<Water> {
    let samples = vec![flow.lattice.sample_one(runoff, cx)?; 3];
    Ok(Water::new(
        &flow.lattice,
        &ground.values,
        &flow.drainage.network,
        &flow.is_sea,
        budget(&samples, 0.0, false),
    ))
}

/// Traces rivers over `ground`, and gives them with what [`cut_beds`] makes of `height`.
pub fn cut_rivers<T: Cells>(
    flow: &Routed<T>,
    (height, ground): (&Field, &Raster),
    water: &Water,
    settings: &Settings,
    cx: &Context,
) -> ([Field; 4], Lines) {
    let mut rivers = trace(&ground.values, &flow.lattice, water, &flow.is_sea, settings);
    round(&mut rivers, &flow.lattice, &ground.values);
    cx.holds(rivers.bytes());
    let rivers: Lines = if cx.frame.sphere().is_some() {
        wrap(&mut rivers, cx.frame.extent_m[0]);
        Arc::new(OnSphere(rivers.into()))
    } else {
        Arc::new(Arc::new(rivers))
    };
    let water = (rivers.clone(), flow.shores.clone());
    (cut_beds(cx, height.clone(), water, &flow.lattice, &flow.is_sea), rivers)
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
