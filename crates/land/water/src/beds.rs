//! The stage that floods lakes and cuts rivers into the ground of any request, and measures the water.

use crate::Lines;
use crate::Water;
use landwright_core::{Grid, Raster, Result, SegmentIndex};
use landwright_field::{Field, Resampling};
use landwright_graph::{Context, Overview};
use landwright_landforms::{Cells, Domain, on_lattice};
use landwright_terrain::lakes::{Flooded, Shores};
use landwright_terrain::rivers::Beds;
use landwright_terrain::sea;
use std::sync::Arc;

/// Ground with its beds, and the water on it.
pub struct Watered {
    pub height: Field,
    pub water: Water,
    pub lake_depth: Field,
    pub salt_pan: Field,
    pub rivers: Lines,
}

/// `is_sea` lies on `lattice`.
pub(crate) fn cut_beds(
    cx: &Context,
    ground: Field,
    (rivers, shores): (Lines, Option<Arc<Shores>>),
    lattice: &impl Cells,
    is_sea: &[bool],
) -> Watered {
    let near_sea = lattice.field(lattice.seaside(is_sea).into(), Resampling::Peaks, cx);
    let overview = Overview::of_any_lattice(cx.frame, lattice.spacing_m());
    let bank_m = 0.5 * lattice.spacing_m() as f32;
    let ([ground], has_lakes, lines) =
        (overview.means_of([ground], cx), shores.is_some(), rivers.clone());
    let [height, water, lakes @ ..] = cx.local::<2, 4, _>(
        [ground, near_sea.clone()],
        0,
        move |grid, [means, near_sea], engine| {
            let mut ground = means.clone();
            let flooded = shores.as_ref().map(|shores| {
                let mut flooded = Flooded::dry(grid.rect);
                shores.flood(grid, |_| true, &mut ground, &mut flooded);
                flooded
            });
            let descent = lines.descent(grid);
            let rivers = &SegmentIndex::new(&*lines.near(
                grid,
                descent.margin_m(grid) + f64::from(bank_m),
                engine,
            )?);
            let [mut beds, mut water] =
                Beds { rivers, bank_m, keeps_coast: false, descent }.cut(grid, ground, near_sea);
            if overview.applies_to(grid) {
                restore(means.clone(), &mut beds, &mut water);
            }
            let lakes = flooded.map(|flooded| flooded.over(&beds, &mut water));
            Ok(Vec::from_iter([beds, water].into_iter().chain(lakes.into_iter().flatten())))
        },
    );
    let [lake_depth, salt_pan] = if has_lakes { lakes } else { [0.0.into(), 0.0.into()] };
    let water = Water::new(&height, water, lake_depth.clone(), &near_sea);
    Watered { height, water, lake_depth, salt_pan, rivers }
}

/// Gives `ground` its `means` back, after beds and banks were shaped in it. Wet cells stay wet, and no water sinks.
pub fn restore(means: Raster, ground: &mut Raster, water: &mut Raster) {
    for ((depth, bed), mean) in water.values.iter_mut().zip(&ground.values).zip(&means.values) {
        let above_m = *depth + (bed - mean);
        *depth = if *depth > 0.0 && above_m > 0.0 { above_m } else { *depth };
    }
    *ground = means;
}

/// The ground under rivers that are to move.
pub struct Valleys {
    /// Without river beds.
    pub height: Field,
    pub lake_depth: Field,
    pub has_sea: bool,
    pub resolution: Option<usize>,
}

impl Valleys {
    /// The lattice, and the ground and another field on it.
    pub(crate) fn sample(&self, other: &Field, cx: &Context) -> Result<(Grid, [Arc<Raster>; 2])> {
        let grid = cx.lattice(self.resolution, &self.height)?;
        Ok((grid, [grid.sample_one(&self.height, cx)?, grid.sample_one(other, cx)?]))
    }

    /// Cuts `rivers` into `ground`, which is this ground or has risen from it.
    pub(crate) fn cut(&self, ground: Field, rivers: Lines, cx: &Context) -> Result<Watered> {
        let cut = on_lattice!(Domain::of(self.resolution, &self.height, cx)?, |lattice| {
            let is_sea = sea::on(
                &lattice,
                &*lattice.sample_one(&self.height, cx)?,
                self.has_sea,
                cx.frame.has_inland_seas,
            );
            cut_beds(cx, ground, (rivers, None), &lattice, &is_sea)
        });
        let lake_depth =
            self.lake_depth.select(&(&self.lake_depth + &self.height - &cut.height), &0.0.into());
        let water = Water::new(
            &cut.height,
            cut.water.depth().max(&lake_depth),
            lake_depth.clone(),
            &cut.water.sea(),
        );
        Ok(Watered { water, lake_depth, ..cut })
    }
}
