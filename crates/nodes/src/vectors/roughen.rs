//! `roughen`: midpoint displacement of outlines (Fournier, Fussell and Carpenter 1982).

use crate::prelude::*;
use landwright_core::Regions;
use landwright_geometry::MAX_POINTS;
use landwright_geometry::line::length;
use landwright_geometry::roughen::{Roughening, lines_of};
use landwright_terrain::Topology;

/// The samples across the world at which the roughness is read.
const SAMPLES: usize = 512;

/// Roughening gives up to about this many points for each `detail` of a line's length.
const POINTS_A_DETAIL: f64 = 4.0;

node! {
    /// Makes outlines and lines ragged, by splitting each edge and moving its middle aside.
    ///
    /// Nothing comes to cross anything that it did not cross before. Old points stay, polygons that share
    /// an edge still do, and the world's edge stays straight.
    pub struct Roughen("roughen", Global("use `warp` on a field instead")) {
        /// Polygons to roughen.
        regions: Option<Areas>,
        /// Lines to roughen.
        paths: Option<Lines>,
        /// How far the middles move.
        roughness: Field = 0.6 => hard(0, 1),
        /// Longer edges are split. Left out, it is a thousandth of the world's width.
        detail: Option<f64> => unit("m") usual(5, 200) hard(0.05, 1e9),
        masked: Masked,
        salt: Seed,
    }
    outputs {
        /// The polygons.
        regions: Areas,
        /// The lines, or if none were given, the polygons' rings.
        paths: Lines,
    }
    example on_a_coast!(r#"
        [outputs]
        land = "land"
        coast = "coast"
    "#)
}

impl Roughen {
    fn build(self, cx: &Context) -> Result<Outputs> {
        if self.regions.is_none() && self.paths.is_none() {
            let help = "give it `regions`, `paths` or both";
            return Err(cx.invalid("regions", "`roughen` has nothing to roughen", help));
        }
        let grid = cx.lattice(Some(cx.frame.across_for(SAMPLES)), &self.roughness)?;
        let [roughness] = cx.engine.sample([&(self.roughness * self.masked.mask)], &grid)?;
        let regions = self.regions.map(|areas| areas(&grid, cx.engine)).transpose()?;
        let mut regions = Regions::clone(&regions.unwrap_or_default());
        let paths = self.paths.map(|lines| lines.near(&grid, 0.0, cx.engine)).transpose()?;

        let lines = lines_of(&regions, paths.as_deref());
        let detail_m = self.detail.unwrap_or((cx.frame.extent_m[0] / 1000.0).max(0.05));
        let least_m = POINTS_A_DETAIL * lines.iter().map(|line| length(line)).sum::<f64>()
            / MAX_POINTS as f64;
        if detail_m < least_m {
            let message = format!("this could make more than {MAX_POINTS} points");
            let help = format!("set `detail` to {} m or more", least_m.ceil());
            return Err(cx.invalid("detail", message, help));
        }
        let roughening = Roughening {
            roughness: &|point| roughness.values[grid.cell_at(point)],
            detail_m,
            bounds_m: cx.frame.bounds_m(),
            seed: self.salt.0,
        };
        let paths = roughening.reshape(&lines, &mut regions, paths.as_deref());
        let (regions, paths) = super::shared(regions, paths, cx);
        Ok(Outputs { regions, paths })
    }
}
