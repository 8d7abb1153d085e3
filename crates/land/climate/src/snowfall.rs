//! What falls in the cold, less what slides and melts.

use crate::snow::{REACH, slide};
use landwright_core::{Grid, Result};
use landwright_field::{Field, named};
use landwright_graph::Context;
use landwright_landforms::filters::measure;

/// The water that melts in a year, for each degree above freezing: 4 mm a day.
const MELT_M: f32 = 1.46;

/// The share of that which the air melts. The rest needs the sun.
const BY_AIR: f32 = 0.35;

/// Old snow's density over water's.
const DENSITY: f32 = 0.4;

/// The node `snow` describes these.
pub struct Snowfall {
    pub height: Field,
    pub temperature: Field,
    pub rain: Field,
    pub seasons: Field,
    pub latitude: Field,
    pub season: f32,
}

impl Snowfall {
    /// It lies where `is_land` is 1, and slides on cells of a width.
    pub fn depth(&self, is_land: Field, cell_m: Option<f64>, cx: &Context) -> Result<Field> {
        // The year's temperatures are taken to spread evenly over this much on each side of the mean.
        let (mean, swing) = (&self.temperature, &self.seasons * 0.5 + 2.0);
        let warm_share = ((mean + &swing) / (&swing * 2.0)).clamp(0.0, 1.0);
        let warmth = (&warm_share * &warm_share * &swing).max(mean);
        let mut fallen_m = (warm_share * -1.0 + 1.0) * self.rain.clamp(0.0, 1e5) / 1000.0;
        // A whole planet's cells are far wider than any slope that sheds snow.
        if cx.frame.sphere().is_none() {
            let grid = cx.lattice_of_cells(cell_m, &self.height)?;
            let [moved_m] = cx.process(
                (grid, REACH),
                vec![self.height.clone(), fallen_m.clone()],
                |grid, inputs, _| {
                    let ([ground, fallen_m], _) = named(inputs);
                    Ok(vec![slide(ground, fallen_m, grid.spacing_m() as f32).less(fallen_m)])
                },
            );
            // Sliding loses no snow, so wider samples would hardly show it, and need not pay for it.
            let wider = Grid { lattice: grid.lattice.scaled(1.75), ..grid };
            fallen_m = fallen_m + Field::from(0.0).at_home_on(wider).or_finer(&moved_m);
        }
        let slope = measure(cx, self.height.clone(), |patch| patch.slope());
        let northward = measure(cx, self.height.clone(), |patch| patch.gradient()[1]);
        // The lower the sun, the more it matters which way the ground faces.
        let sun =
            ((northward * &self.latitude / 45.0 + 1.0) / slope.hypot(&1.0.into())).clamp(0.0, 2.0);
        let melted_m =
            warmth * (sun * (1.0 - BY_AIR) + BY_AIR) * (MELT_M * self.season * self.season);
        Ok((fallen_m - melted_m).max(0.0) * slope.smoothstep(1.7, 0.9) * is_land / DENSITY)
    }
}
