//! `snow`: what falls in the cold, less what slides and melts.

use super::Located;
use crate::prelude::*;
use landwright_climate::snow::{REACH, slide};
use landwright_climate::units;
use landwright_landforms::filters::measure;

/// The water that melts in a year, for each degree above freezing: 4 mm a day.
const MELT_M: f32 = 1.46;

/// The share of that which the air melts. The rest needs the sun.
const BY_AIR: f32 = 0.35;

/// Old snow's density over water's.
const DENSITY: f32 = 0.4;

node! {
    /// Snow that falls in the cold, slides off steep ground, and lingers in the shade.
    pub struct Snow("snow", Local) {
        /// The ground.
        height: Field => unit("m"),
        /// The year's mean on that ground.
        temperature: Field => unit("°C") usual(-10, 15),
        /// Rain and snow in a year.
        rain: Field = 1000 => unit("mm/yr") usual(200, 3000),
        /// How much warmer summer is than winter.
        seasons: Field = 14 => unit("°C") usual(0, 40) hard(0, 100),
        /// From 0 at the end of winter, to 1 at the end of summer, when only lasting snow is left.
        season: f32 = 0.5 => hard(0, 1),
        located: Located,
        cells: OwnCells,
        masked: Masked,
    }
    outputs {
        /// From 0 on bare ground to 1 where snow hides it.
        cover: Field,
        /// In metres.
        depth: Field,
        /// The top of the snow, in metres.
        height: Field,
    }
    example r#"
        [nodes.crags]
        op = "simplex"
        wavelength = 5000
        amplitude = 600
        gain = 0.38

        [nodes.drifts]
        op = "snow"
        height = "crags + 1500"
        temperature = "0.5 - 0.0065 * crags"
        cell_size = 32

        [nodes.picture]
        op = "relief"
        height = "crags + 1500"
        snow = "drifts"

        [outputs]
        preview = "picture"
    "#
}

impl Snow {
    fn build(self, cx: &Context) -> Result<Outputs> {
        units::check([Some(&self.temperature), Some(&self.rain)], false, cx)?;
        // The year's temperatures are taken to spread evenly over this much on each side of the mean.
        let (mean, swing) = (&self.temperature, &self.seasons * 0.5 + 2.0);
        let warm_share = ((mean + &swing) / (&swing * 2.0)).clamp(0.0, 1.0);
        let warmth = (&warm_share * &warm_share * &swing).max(mean);
        let mut fallen_m = (warm_share * -1.0 + 1.0) * self.rain.clamp(0.0, 1e5) / 1000.0;
        // A whole planet's cells are far wider than any slope that sheds snow.
        if cx.frame.sphere().is_none() {
            let grid = self.cells.grid(&self.height, cx)?;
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
        let sun = ((northward * self.located.degrees(cx) / 45.0 + 1.0) / slope.hypot(&1.0.into()))
            .clamp(0.0, 2.0);
        let melted_m =
            warmth * (sun * (1.0 - BY_AIR) + BY_AIR) * (MELT_M * self.season * self.season);
        let is_land = self.height.smoothstep(-0.01, 0.0) * self.masked.mask;
        let depth = (fallen_m - melted_m).max(0.0) * slope.smoothstep(1.7, 0.9) * is_land / DENSITY;
        Ok(Outputs {
            cover: depth.smoothstep(0.0, 0.15),
            depth: depth.clone(),
            height: self.height + depth,
        })
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        units::check([Some(&self.temperature), Some(&self.rain)], true, cx)
    }
}
