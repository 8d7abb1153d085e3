//! The land under a plan: its relief, its water, its fields and its trees.

use super::{SIDE, TownSheet};
use crate::map::Style;
use crate::svg::{Trace, add, image};
use glam::DVec2;
use landwright_core::maths::{byte, smoothstep};
use landwright_core::{Grid, Point, Raster, Result, hash};
use landwright_flora::Plant;
use landwright_geometry::contours;
use landwright_geometry::line::simplified;
use landwright_terrain::blur::smoothed;
use landwright_towns::buildings::Style as Building;
use landwright_towns::{Crop, Parcel};

/// Along a side of the sheet: the pixels of a wash, and the samples that shores are traced on.
/// A rill that is narrower than the cells breaks into puddles, whose shores are shorter than this.
/// Those get no outline, and are drawn so many cells wider, which joins them.
const LEAST_SHORE_M: f64 = 200.0;
const RILL: f32 = 0.9;

const WASH: usize = 400;
const SHORE: usize = 700;

/// Ripples lie so many units from the shore.
const RIPPLES: [f64; 4] = [4.0, 9.0, 16.0, 26.0];

impl TownSheet<'_> {
    /// So many samples across the sheet, with a rim around it.
    fn sampled(
        &self,
        count: usize,
        rim: usize,
        value: impl Fn(DVec2) -> f64 + Sync,
    ) -> (Raster, Grid) {
        let [[west, _], [east, north]] = self.bounds_m;
        let whole = Grid::covering([east - west; 2], count);
        let grid = Grid {
            lattice: landwright_core::Lattice { origin_m: [west, north], ..whole.lattice },
            ..whole
        }
        .padded(rim);
        (
            Raster::from_fn(grid.rect.width, grid.rect.height, |x, y| {
                value(grid.position_of(x, y).into()) as f32
            }),
            grid,
        )
    }

    /// Without the pieces that are less than `least_m` around.
    fn above(&self, (raster, grid): &(Raster, Grid), level: f32, least_m: f64) -> Trace {
        let mut pieces = contours::above(raster, grid, level);
        pieces.retain(|rings| landwright_geometry::line::length(&rings[0]) >= least_m);
        let rings = pieces.concat();
        Trace::of_rings(&Vec::from_iter(
            rings
                .iter()
                .filter(|ring| ring.len() > 12)
                .map(|ring| simplified(&self.placed(ring), 0.2)),
        ))
    }

    /// A picture over the sheet, from the rise of the ground to the east and to the north.
    fn wash(&self, pixel: impl Fn(usize, DVec2) -> [u8; 4]) -> Result<String> {
        let (heights, grid) = self.sampled(WASH, 1, |at| self.land.surface(at));
        let z = smoothed(&heights, (2.5 / grid.spacing_m()).max(0.6));
        let rise = |x: usize, y: usize| {
            DVec2::new(
                (z.at(x + 2, y + 1) - z.at(x, y + 1)).into(),
                (z.at(x + 1, y) - z.at(x + 1, y + 2)).into(),
            ) / (2.0 * grid.spacing_m())
        };
        image(
            ([0.0; 2], [SIDE; 2]),
            WASH,
            &Vec::from_iter((0..WASH * WASH).map(|at| pixel(at, rise(at % WASH, at / WASH)))),
        )
    }

    pub(super) fn ground(&self) -> Result<String> {
        let specks = Raster::from_fn(WASH, WASH, |x, y| {
            hash::unit(hash::derive(self.town.population as u64, (y * WASH + x) as u64)) - 0.5
        });
        let (stains, [open, rock]) = (smoothed(&specks, 9.0), self.inks.land);
        self.wash(|at, rise| {
            let (bare, tone) = (
                smoothstep(0.3, 0.7, rise.length() as f32),
                1.0 + 1.3 * stains.values[at] + 0.02 * specks.values[at],
            );
            let [red, green, blue] = [0, 1, 2].map(|channel| {
                byte(
                    tone * (f32::from(open[channel]) * (1.0 - bare)
                        + f32::from(rock[channel]) * bare)
                        / 255.0,
                )
            });
            [red, green, blue, 255]
        })
    }

    /// Slopes are shaded by their true steepness, so that a plain looks flat.
    pub(super) fn relief(&self) -> Result<String> {
        let mut out = self.wash(|_, rise| {
            let facing = (rise.x - rise.y) as f32 / (0.3 + 0.6 * rise.length() as f32);
            if facing > 0.0 {
                [0xff, 0xfc, 0xe8, byte(0.3 * facing)]
            } else {
                [0x45, 0x3a, 0x30, byte(-0.3 * facing)]
            }
        })?;
        let (heights, grid) = self.sampled(WASH, 3, |at| self.land.surface(at));
        let heights = (smoothed(&heights, 1.5), grid);
        let (low, high) = heights.0.range().unwrap_or_default();
        let step_m = [5.0, 10.0, 20.0, 50.0, 100.0]
            .into_iter()
            .find(|step_m| (high - low) / step_m < 32.0)
            .unwrap_or((high - low) / 32.0);
        for step in (low / step_m + 0.2).ceil() as i64..=(high / step_m) as i64 {
            self.above(&heights, step as f32 * step_m, 0.0).stroke(
                &mut out,
                "#7a5f3c",
                if step % 5 == 0 { 0.8 } else { 0.4 },
                r#"stroke-opacity="0.5""#,
            );
        }
        Ok(out)
    }

    pub(super) fn water(&self) -> String {
        let (mut out, [shallows, deeps]) = (String::new(), self.inks.water);
        let (offshore, grid) = self.sampled(SHORE, 40, |at| -self.land.shore(at) * self.scale);
        let offshore = (
            smoothed(&offshore, (0.6 * self.land.grid.spacing_m() / grid.spacing_m()).max(0.4)),
            grid,
        );
        let cell = (self.land.grid.spacing_m() * self.scale) as f32;
        self.above(&offshore, -RILL * cell, 0.0)
            .paint(&mut out, format_args!(r#"fill="{deeps}" fill-rule="evenodd""#));
        let shore = self.above(&offshore, -0.25 * cell, LEAST_SHORE_M);
        shore.paint(
            &mut out,
            format_args!(
                r#"fill="{shallows}" fill-rule="evenodd" stroke="{}" stroke-width="0.9""#,
                self.inks.shore
            ),
        );
        for (step, reach) in RIPPLES.into_iter().enumerate() {
            let fade =
                if self.inks.style == Style::Political { 0.0 } else { 0.45 - 0.1 * step as f64 };
            let paint = format!(
                r#"fill="{deeps}" fill-opacity="{:.2}" fill-rule="evenodd" stroke="{}" stroke-opacity="{fade:.2}" stroke-width="0.5""#,
                1.0 / (RIPPLES.len() - step) as f64,
                self.inks.shore
            );
            self.above(&offshore, reach as f32, 0.0).paint(&mut out, paint);
        }
        out
    }

    /// Lines along a parcel, from side to side.
    fn furrows(&self, Parcel { ring, along, .. }: &Parcel) -> Vec<Vec<Point>> {
        let (off, apart_m) =
            (|at: &DVec2| along.perp_dot(*at - ring[0]), (3.2 / self.scale).max(2.5));
        let (low, high) = (
            ring.iter().map(off).fold(f64::MAX, f64::min),
            ring.iter().map(off).fold(f64::MIN, f64::max),
        );
        let furrow = |number: usize| {
            let level = low + number as f64 * apart_m;
            let sides = landwright_core::edges(ring)
                .filter(|[from, to]| (off(from) < level) != (off(to) < level));
            sides
                .map(|[from, to]| {
                    self.place(from.lerp(to, (level - off(&from)) / (off(&to) - off(&from))))
                })
                .collect()
        };
        (1..((high - low) / apart_m).round() as usize).map(furrow).collect()
    }

    pub(super) fn fields(&self) -> String {
        let (mut out, inks) = (String::new(), &self.inks);
        let shown = || {
            self.town
                .fields
                .iter()
                .filter(|parcel| parcel.ring.iter().any(|&at| self.shows(at, 60.0 * self.scale)))
        };
        let tone = |parcel: &Parcel| {
            if parcel.crop == Crop::Field { ((4.0 * parcel.ripeness) as usize).min(3) } else { 4 }
        };
        for (number, colour) in inks.fields.into_iter().chain([inks.pasture]).enumerate() {
            let paint = format!(
                r#"fill="{colour}" stroke="{}" stroke-opacity="0.55" stroke-width="{:.2}""#,
                inks.leaves[1],
                self.fine(0.8, 0.7).max(0.3)
            );
            self.rings(shown().filter(|parcel| tone(parcel) == number).map(|parcel| &parcel.ring))
                .paint(&mut out, paint);
        }
        let furrows = Vec::from_iter(
            shown()
                .filter(|parcel| parcel.crop == Crop::Field)
                .flat_map(|parcel| self.furrows(parcel)),
        );
        Trace::of_lines(&furrows).stroke(&mut out, "#6b5636", 0.35, r#"stroke-opacity="0.3""#);
        out
    }

    /// Those of the woods, and those of the orchards.
    pub(super) fn trees(&self, trees: &[Plant]) -> String {
        let (inks, mut crowns, mut fronds) = (&self.inks, String::new(), Trace::default());
        let orchards =
            self.town.fields.iter().flat_map(Parcel::trees).map(|at| (at.to_array(), 2.9, true));
        let wild = trees.iter().map(|tree| (tree.position_m, 0.7 * f64::from(tree.crown_m), false));
        for (at, radius_m, is_planted) in
            wild.chain(orchards).filter(|(at, ..)| self.shows(*at, 10.0))
        {
            let ([x, y], radius) = (self.place(at), radius_m * self.scale);
            let star = |points: usize, inner: f64| {
                Vec::from_iter((0..2 * points).map(|step| {
                    let (sin, cos) =
                        libm::sincos(std::f64::consts::PI * step as f64 / points as f64 + at[0]);
                    let reach = 1.3 * radius * if step % 2 == 0 { 1.0 } else { inner };
                    [x + reach * cos, y + reach * sin]
                }))
            };
            match self.town.style {
                Building::Adobe if is_planted && radius > 1.5 => drop(fronds.ring(&star(7, 0.3))),
                Building::Log if radius > 1.5 => drop(fronds.ring(&star(8, 0.62))),
                _ => add!(&mut crowns, "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\"/>\n"),
            }
        }
        fronds.paint(&mut crowns, "");
        let [leaf, edge] = inks.leaves;
        format!(
            "<g fill=\"{leaf}\" stroke=\"{edge}\" stroke-width=\"{:.2}\">\n{crowns}</g>\n",
            self.fine(0.45, 0.45)
        )
    }
}
