//! `contours`: marching squares (Lorensen and Cline 1987).

use crate::prelude::*;
use landwright_core::Regions;
use landwright_geometry::{MAX_POINTS, contours};

const MOST_LEVELS: f64 = 1000.0;

node! {
    /// The outlines of where a field lies above a level, as polygons with holes and as lines.
    ///
    /// Polygons close along the edge of the world, and of where the mask is at least ½. No two rings of one
    /// level touch.
    pub struct Contours("contours", Global("use `mask` on the field, which gives the same areas as a field")) {
        /// The field to outline.
        input: Field,
        /// The level. Use 0.5 for a mask or an automaton.
        level: f32 = 0,
        /// Adds a level at every multiple of this above and below it.
        interval: Option<f64> => usual(10, 500) hard(1e-6, 1e15),
        /// Smaller polygons and holes are left out.
        min_area: f64 = 0 => unit("m²") hard(0, 1e15),
        whole: Whole,
        masked: Masked,
    }
    outputs {
        /// A polygon for each piece above each level, from the lowest up, with its `level`.
        regions: Areas,
        /// Their rings, less what runs along the world's edge. The higher ground is on their left.
        paths: Lines,
    }
    memory { |node| memory::simulated(node, [24.0, 4.0]) }
    example on_hills!(4000 400 r#"
        [nodes.levels]
        op = "contours"
        input = "hills"
        interval = 200
        resolution = 256

        [nodes.ink]
        op = "rasterize"
        paths = "levels"

        [outputs]
        ink = "ink"
        lines = "levels.paths"
    "#)
}

impl Contours {
    fn build(self, cx: &Context) -> Result<Outputs> {
        let (grid, samples) = self.whole.sample(&self.input, cx)?;
        let [mask] = cx.engine.sample([&self.masked.mask], &grid)?;
        let samples = Raster::from_fn(mask.width, mask.height, |x, y| {
            if mask.at(x, y) >= 0.5 { samples.at(x, y) } else { f32::NAN }
        });
        let (levels, mut points) = (self.levels(&samples, cx)?, 0);
        let (mut regions, mut paths) = (Vec::new(), Vec::new());
        for (index, &level) in levels.iter().enumerate() {
            cx.progress(index as f32 / levels.len() as f32)?;
            points +=
                contours::add(&samples, &grid, (level, self.min_area), &mut regions, &mut paths);
            if points > MAX_POINTS {
                let message = format!("these contours have more than {MAX_POINTS} points");
                let help = "use a wider `interval`, a lower `resolution` or a `min_area`";
                return Err(cx.invalid("interval", message, help));
            }
        }
        let (regions, paths) = super::shared(Regions(regions), Paths(paths), cx);
        Ok(Outputs { regions, paths })
    }

    fn levels(&self, samples: &Raster, cx: &Context) -> Result<Vec<f32>> {
        let Some((interval, (low, high))) = self.interval.zip(samples.range()) else {
            return Ok(vec![self.level]);
        };
        let [first, last] =
            [low, high].map(|end| (f64::from(end) - f64::from(self.level)) / interval);
        if last - first > MOST_LEVELS {
            let message =
                format!("this gives more than {MOST_LEVELS} levels, from {low} to {high}");
            return Err(cx.invalid("interval", message, "use a wider `interval`"));
        }
        let level = |count: u32| {
            (f64::from(self.level) + (first.ceil() + f64::from(count)) * interval) as f32
        };
        Ok((0..(last.ceil() - first.ceil()) as u32).map(level).collect())
    }
}
