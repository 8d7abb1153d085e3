//! `villages`: settlements and roads for a world without end.

use crate::prelude::*;
use landwright_core::Paths;
use landwright_graph::{Need, Outline};
use landwright_society::naming::Tongues;
use landwright_society::villages::{self, Squares};

node! {
    /// Named villages and towns, with roads between them, in any window of an endless world.
    ///
    /// Each square of land has at most one, at its best site. Cells over an eighth of `spacing` show none. A bounded world
    /// is better served by `settlements`. See docs/atlas.md.
    pub struct Villages("villages", Local) {
        _land: Land,
        /// The ground.
        height: Field => unit("m"),
        /// The depth of water. Left out, all ground below 0 is sea.
        water: GivenWater => unit("m"),
        /// The rivers.
        rivers: Option<Lines>,
        /// How well crops grow. Nobody lives where it is 0.
        fertility: Field = 0.7 => hard(0, 1),
        /// The width of a square. Ids depend on it.
        spacing: f64 = 6000 => unit("m") usual(3000, 20_000) hard(500, 1e6),
        salt: Seed,
    }
    outputs {
        /// Each with its `name`, `kind` and `population`.
        settlements: Points,
        /// Each with its `kind`, its `length_m`, and the ids that it leads `from` and `to`.
        roads: Lines,
    }
    memory { memory }
    example r#"
        [world]
        extent = 16384
        endless = true

        [nodes]
        land = { op = "simplex", wavelength = 9000, amplitude = 120, octaves = 4 }
        people = { op = "villages", height = "land + 60", spacing = 4000 }

        [outputs]
        height = "land"
        settlements = "people"
        roads = "people"
    "#
}

/// What each region of an endless world adds to the peak, as measured on two threads, past the four that any window may touch.
const REGION_BYTES: f64 = 70e6;

/// The smallest window needs the land of three squares a side, which may be many regions of a fine simulation.
fn memory(node: &Outline) -> Need {
    let spacing_m = node.number("spacing").unwrap_or(0.0);
    let regions = node.regions_under(3.0 * spacing_m);
    Need {
        cells: Some(node.counted(regions, ("spacing", spacing_m, 2.0))),
        answering_bytes: REGION_BYTES * (regions - 4.0).max(0.0),
        ..Need::default()
    }
}

impl Villages {
    fn build(self, cx: &Context) -> Result<Outputs> {
        cx.takes_as_flat();
        let villages = Arc::new(villages::Villages {
            water: self.water.on(&self.height, cx.frame),
            height: self.height,
            rivers: self.rivers.unwrap_or_else(|| fixed_lines(Paths::default())),
            fertility: self.fertility,
            squares: Squares::new(cx.frame, self.spacing),
            tongues: Tongues::of_bundled(self.salt.0, |_| true),
            seed: self.salt.0,
        });
        let roads = villages.clone();
        let settlements =
            Points(Arc::new(move |grid, engine| Ok(villages.markers(grid, engine)?.into())));
        Ok(Outputs { settlements, roads })
    }
}
