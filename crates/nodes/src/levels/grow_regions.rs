//! `grow_regions`: classes that spread over a level.

use super::{Canvas, Digging};
use crate::prelude::*;
use landwright_levels::legend;
use landwright_levels::regions::{Growth, Over};

level_node! {
    /// Spreads regions such as water, moss or ore from seeds, under limits on their area and their neighbours.
    ///
    /// Each tile has at most one class. For classes with different limits, chain one node for each.
    pub struct Regions("grow_regions") {
        canvas: Canvas,
        /// Their names. Those with colours of their own are water, lava, moss, rubble, sand, ice, mud, fungus and ore.
        classes: Vec<String> = ["water", "moss"],
        /// One for each class in turn, as `#rrggbb`.
        class_colors: Option<Vec<String>>,
        /// The regions of each class on each floor. Left out, there is one for every 1000 tiles.
        seeds: Option<usize> => usual(1, 10) hard(0, 1_000_000),
        /// Each region stops at an area between these two.
        area: [f64; 2] = [15, 60] => unit("tiles") hard(1, 1e8),
        /// The least and the most tiles of its own class around one that a region takes, of 8 or in 3D of 26.
        /// A high least makes it round, and a low most makes it branch.
        neighbors: [f64; 2] = [2, 26] => hard(0, 26),
        /// Pairs of classes that never touch, such as `water/lava`. `ore/ore` keeps the regions of one class apart.
        apart: Option<Vec<String>>,
        /// The tiles that they spread over.
        over: Choice<Over> = "floor",
        /// Whether they open the rock that they take.
        dig: bool = false,
        digging: Digging,
    }
    example r#"
        [world]
        tiles = [48, 36]

        [nodes]
        burrow = { op = "drunkard", cover = 0.55, straight = 0 }
        pools = { op = "grow_regions", level = "burrow", classes = ["water", "lava", "moss"], apart = ["water/lava"] }

        [outputs]
        level = "pools"
    "#
}

fn ordered(pair: [f64; 2]) -> [usize; 2] {
    let [a, b] = pair.map(|end| end.round() as usize);
    [a.min(b), a.max(b)]
}

impl Regions {
    fn build(self, cx: &Context) -> Result<Levels> {
        self.canvas.check(cx)?;
        // Without digging, it spoils no lock.
        let mut level = match &self.canvas.level {
            Some(levels) if !self.dig => Arc::unwrap_or_clone((levels.make)(cx.engine)?),
            _ => self.canvas.open(cx)?,
        };
        let classes =
            legend::enter(&self.classes, self.class_colors.as_deref(), &mut level.legend, cx)?;
        let count = level.space_shape().count();
        let growth = Growth {
            classes,
            seeds: self.seeds.unwrap_or(count.div_ceil(1000)),
            area: ordered(self.area),
            neighbours: ordered(self.neighbors),
            apart: legend::pairs(&self.apart.unwrap_or_default(), &level.legend, cx)?,
            over: self.over.0,
            digs: self.dig,
        };
        let mut before = std::mem::take(&mut level.classes);
        before.resize(level.tiles.len(), 0);
        level.classes = self
            .digging
            .each(&mut level, cx, |floor, space| {
                growth.grow(space, &before[floor * count..][..count])
            })?
            .concat();
        Ok(Levels::of(level, cx))
    }
}
