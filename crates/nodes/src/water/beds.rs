//! The stage that floods lakes and cuts rivers into the ground of any request, and measures the water.

use crate::cells::{Cells, Domain, on_lattice};
use crate::overview::{LARGEST, Overview, restore, with_margin};
use landwright_core::{Grid, Raster, Result, SegmentIndex};
use landwright_field::{Engine, Field, Resampling, Stage};
use landwright_graph::{Context, Lines, params};
use landwright_terrain::lakes::{Flooded, Shores};
use landwright_terrain::rivers::Beds;
use std::sync::Arc;

/// The cut ground, the depth of all water, that of lakes, and the salt. `is_sea` lies on `lattice`.
pub fn cut_beds(
    cx: &Context,
    ground: Field,
    (rivers, shores): (Lines, Option<Arc<Shores>>),
    lattice: &impl Cells,
    is_sea: &[bool],
) -> [Field; 4] {
    let near_sea = lattice.field(lattice.seaside(is_sea).into(), Resampling::Peaks, cx);
    let has_lakes = shores.is_some();
    // Its lattice may be no raster, so the means are those of the largest overview.
    let overview = Overview::new(cx.frame, with_margin(cx.frame, LARGEST), lattice.spacing_m());
    let [ground] = overview.means_of([ground], cx);
    let stage = Cutter { overview, rivers, bank_m: 0.5 * lattice.spacing_m() as f32, shores };
    let [ground, water, depth, salt] = cx.stage(stage, vec![ground, near_sea]);
    if has_lakes { [ground, water, depth, salt] } else { [ground, water, 0.0.into(), 0.0.into()] }
}

struct Cutter {
    overview: Overview,
    rivers: Lines,
    bank_m: f32,
    shores: Option<Arc<Shores>>,
}

impl Stage for Cutter {
    fn reach(&self, grid: &Grid) -> Grid {
        *grid
    }

    fn run(&self, grid: &Grid, inputs: &[Arc<Raster>], engine: &Engine) -> Result<Vec<Raster>> {
        let mut ground = Raster::clone(&inputs[0]);
        let flooded = self.shores.as_ref().map(|shores| {
            let mut flooded = Flooded::dry(grid.rect);
            shores.flood(grid, |_| true, &mut ground, &mut flooded);
            flooded
        });
        let descent = self.rivers.descent(grid);
        let margin_m = descent.margin_m(grid) + f64::from(self.bank_m);
        let rivers = &SegmentIndex::new(&*self.rivers.near(grid, margin_m, engine)?);
        let cutter = Beds { rivers, bank_m: self.bank_m, keeps_coast: false, descent };
        let [mut beds, mut water] = cutter.cut(grid, ground, &inputs[1]);
        if self.overview.applies_to(grid) {
            restore(Raster::clone(&inputs[0]), &mut beds, &mut water);
        }
        let lakes = flooded.map(|flooded| flooded.over(&beds, &mut water));
        Ok([beds, water].into_iter().chain(lakes.into_iter().flatten()).collect())
    }
}

params! {
    /// The ground under rivers that a node moves.
    pub struct Valleys {
        /// The ground without its river beds: the `bare` of `amplify`, or what `rivers` was given.
        height: Field => unit("m"),
        /// The depth of lakes on it, which is kept in `water`.
        lake_depth: Field = 0 => unit("m"),
        outlets: super::Outlets,
        whole: crate::shared::Whole,
    }
}

impl Valleys {
    /// Cuts `rivers` into `ground`, which is this ground or has risen from it. Gives the heights and the water.
    pub fn cut(&self, ground: Field, rivers: Lines, cx: &Context) -> Result<[Field; 2]> {
        let [beds, water, ..] =
            on_lattice!(Domain::of(self.whole.resolution, &self.height, cx)?, |lattice| {
                let is_sea =
                    self.outlets.sea(&lattice, &*lattice.sample_one(&self.height, cx)?, false);
                cut_beds(cx, ground, (rivers, None), &lattice, &is_sea)
            });
        let in_lakes =
            self.lake_depth.select(&(&self.lake_depth + &self.height - &beds), &0.0.into());
        Ok([beds, water.max(in_lakes)])
    }
}
