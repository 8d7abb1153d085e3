//! A battle map of open ground, from above. Its units are centimetres, right and down from its corner.

mod crossings;
mod ground;
mod growth;
mod houses;
mod outline;
mod works;

pub use growth::{Growth, Thing};

use crate::map::Style;
use crate::svg::Trace;
use crate::uvtt::Sight;
use crate::{Fonts, Picture};
use glam::DVec2;
use landwright_core::{Grid, Paths, Point, Raster, Result, Segment};
use landwright_society::Site;
use landwright_towns::Town;
use std::sync::Arc;

const INK: &str = "#231b14";

const SHADE: &str = r##"fill="#101820" fill-opacity="0.3""##;

/// The length of a shadow for each metre of height, and at most.
const SHADOW: (f64, f64) = (22.0, 170.0);

/// The width of the line that a wall stands on.
const WALL: f64 = 30.0;

/// What lies on some squares of ground.
pub struct Battlefield {
    /// The north-west corner.
    pub corner_m: Point,
    pub squares: [usize; 2],
    pub square_m: f64,
    /// That of the samples below, which reach some way beyond the squares.
    pub grid: Grid,
    pub height_m: Arc<Raster>,
    pub water_m: Arc<Raster>,
    /// Those of the eight materials, and the red, green and blue that they make.
    pub shares: Vec<Arc<Raster>>,
    pub albedo: Vec<Arc<Raster>>,
    /// How thickly trees stand, from 0 to 1, where no `plants` say.
    pub woods: Arc<Raster>,
    pub plants: Option<Vec<Thing>>,
    /// What those trees are.
    pub usual_tree: Growth,
    pub rivers: Arc<Paths>,
    /// Those of the country. A town has its own.
    pub roads: Vec<Segment>,
    pub towns: Vec<Arc<Town>>,
    pub sites: Vec<Site>,
    pub seed: u64,
}

/// The drawing over the ground, and what in it stops the eye.
struct Drawing<'a> {
    field: &'a Battlefield,
    out: String,
    sight: Sight,
}

impl Battlefield {
    fn size_m(&self) -> DVec2 {
        DVec2::from(self.squares.map(|count| count as f64 * self.square_m))
    }

    fn read(&self, raster: &Raster, at: DVec2) -> f32 {
        let [x, y] = self.grid.lattice.index(at.into());
        raster.bilinear([x - self.grid.rect.x as f64, y - self.grid.rect.y as f64])
    }

    fn shows(&self, at: DVec2, beyond_m: f64) -> bool {
        let from_middle =
            at - DVec2::from(self.corner_m) - 0.5 * DVec2::new(1.0, -1.0) * self.size_m();
        from_middle.abs().cmplt(0.5 * self.size_m() + beyond_m).all()
    }

    /// The file's text, and its picture as a PNG. `pixels` lie along a square.
    pub fn uvtt(&self, pixels: usize, has_grid: bool) -> Result<(String, Vec<u8>)> {
        let (ways, mut drawing) =
            (self.ways(), Drawing { field: self, out: String::new(), sight: Sight::default() });
        let surfaces = self.surfaces(&ways);
        let things = self.things(&surfaces);
        drawing.litter(&things);
        drawing.crossings(&ways);
        self.towns.iter().for_each(|town| drawing.town(town));
        self.sites.iter().for_each(|site| drawing.site(site));
        drawing.trees(&things);
        drawing.ink_walls();
        if has_grid {
            drawing.grid();
        }
        let (fonts, Drawing { out, sight, .. }) = (Fonts::new(Style::Fantasy, None), drawing);
        let picture =
            Picture::new([0.0; 2], (100.0 * self.size_m()).into(), [out, String::new()], &fonts);
        let png = picture.png_over(self.painted(&surfaces, pixels), pixels * self.squares[0])?;
        Ok((sight.document(self.squares, pixels, &png), png))
    }
}

impl Drawing<'_> {
    fn place(&self, at: DVec2) -> Point {
        let [west, north] = self.field.corner_m;
        [100.0 * (at.x - west), 100.0 * (north - at.y)]
    }

    fn placed(&self, line: &[DVec2]) -> Vec<Point> {
        line.iter().map(|&at| self.place(at)).collect()
    }

    fn in_squares(&self, line: &[DVec2]) -> Vec<Point> {
        self.placed(line)
            .into_iter()
            .map(|at| at.map(|at| 0.01 * at / self.field.square_m))
            .collect()
    }

    /// `edge` is the width of its outline.
    fn shape(&mut self, ring: &[DVec2], colour: &str, edge: f64) {
        Trace::of_rings(&[self.placed(ring)]).paint(
            &mut self.out,
            format_args!(r#"fill="{colour}" stroke="{INK}" stroke-width="{edge}""#),
        );
    }

    fn lines(&mut self, lines: impl Iterator<Item = [DVec2; 2]>, colour: &str, width: f64) {
        let lines = Vec::from_iter(lines.map(|ends| self.placed(&ends)));
        Trace::of_lines(&lines).stroke(&mut self.out, colour, width, "");
    }

    /// That of a ring which stands so high, away from a sun in the north-west.
    fn shadow(&mut self, ring: &[DVec2], height_m: f64) {
        let off = (SHADOW.0 * height_m).min(SHADOW.1);
        Trace::of_rings(&[self.placed(ring)]).paint(
            &mut self.out,
            format_args!(r#"{SHADE} transform="translate({off:.0} {off:.0})""#),
        );
    }

    /// The same of something that reaches down to the ground.
    fn standing_shadow(&mut self, ring: &[DVec2], height_m: f64) {
        let off = (SHADOW.0 * height_m).min(SHADOW.1) * DVec2::new(0.01, -0.01);
        // They all wind one way, so that none cuts a hole in another.
        let swept = |[from, to]: [DVec2; 2]| {
            let [from, to] = if (to - from).perp_dot(off) > 0.0 { [from, to] } else { [to, from] };
            self.placed(&[from, to, to + off, from + off])
        };
        Trace::of_rings(&Vec::from_iter(landwright_core::edges(ring).map(swept)))
            .paint(&mut self.out, SHADE);
    }

    fn wall(&mut self, line: &[DVec2]) {
        self.sight.walls.push(self.in_squares(line));
    }

    /// Draws them over all else, on the very lines that stop the eye.
    fn ink_walls(&mut self) {
        let side = 100.0 * self.field.square_m;
        let lines = Vec::from_iter(
            self.sight
                .walls
                .iter()
                .map(|line| line.iter().map(|at| at.map(|at| at * side)).collect()),
        );
        Trace::of_lines(&lines).stroke(&mut self.out, INK, WALL, "");
    }

    fn door(&mut self, ends: [DVec2; 2], is_shut: bool) {
        self.lines([ends].into_iter().filter(|_| is_shut), INK, 20.0);
        self.lines([ends].into_iter().filter(|_| is_shut), "#b9793a", 12.0);
        let ends = self.in_squares(&ends);
        self.sight.doors.push(([ends[0], ends[1]], is_shut));
    }

    fn grid(&mut self) {
        let (side, [width, height]) =
            (100.0 * self.field.square_m, (100.0 * self.field.size_m()).to_array());
        let [columns, rows] =
            self.field.squares.map(|count| (0..=count).map(move |line| line as f64 * side));
        let lines = Vec::from_iter(
            columns
                .map(|x| vec![[x, 0.0], [x, height]])
                .chain(rows.map(|y| vec![[0.0, y], [width, y]])),
        );
        Trace::of_lines(&lines).stroke(&mut self.out, INK, 0.018 * side, r#"stroke-opacity="0.3""#);
    }
}

/// The ring with its first point again.
fn closed(ring: &[DVec2]) -> Vec<DVec2> {
    [ring, &ring[..1]].concat()
}

/// A ring whose points lie at these distances from its middle.
fn blob(at: DVec2, turns: f64, radii_m: impl ExactSizeIterator<Item = f64>) -> Vec<DVec2> {
    let count = radii_m.len() as f64;
    let point = |(step, radius_m): (usize, f64)| {
        let (sin, cos) = libm::sincos(std::f64::consts::TAU * (turns + step as f64 / count));
        at + radius_m * DVec2::new(cos, sin)
    };
    radii_m.enumerate().map(point).collect()
}
