//! `road`: one road or path, where the user draws it.

use super::carriageway::Carriageway;
use crate::prelude::*;
use landwright_core::{Attribute, Path};
use landwright_geometry::line::length;
use landwright_society::roads::{Engineer, RoadGround, drawn_grid, drawn_routes};
use landwright_society::survey::Samples;

/// The longest line, and the most points on it.
const LONGEST_M: f64 = 200_000.0;
const MOST_POINTS: usize = 10_000;

node! {
    /// A road or a path along points of your own, with its cuttings and banks.
    ///
    /// It keeps to your line where its grade allows, and elsewhere finds traverses and hairpins near it. For a footpath, set
    /// `width = 1`, `max_grade = 0.3` and `min_radius = 2`. See docs/roads.md.
    pub struct Road("road", Local) {
        _land: Land,
        /// The ground.
        height: Field => unit("m"),
        /// The depth of water. Left out, all ground below 0 is sea.
        water: GivenWater => unit("m"),
        /// Rivers to bridge, or for a road narrower than 4 m to ford.
        rivers: Option<Lines>,
        /// Earlier roads, which come with this one.
        roads: Option<Lines>,
        /// Its line, from one end to the other.
        points: Vec<[f64; 2]> => unit("m") hard(-1e9, 1e9),
        /// That of its surface.
        width: f32 = 5 => unit("m") usual(1, 10) hard(0.3, 100),
        carriageway: Carriageway,
    }
    outputs {
        /// The ground with its cuttings and banks, where cells are fine enough to show them.
        height: Field,
        /// Its line, after the earlier ones.
        roads: Lines,
    }
    example r#"
        [world]
        extent = 1024

        [nodes.lumps]
        op = "simplex"
        wavelength = 600
        amplitude = 12
        octaves = 3

        [nodes.lane]
        op = "road"
        height = "50 + 0.3 * y + lumps"
        points = [[500, 100], [540, 900]]

        [outputs]
        height = "lane"
        roads = "lane"
    "#
}

impl Road {
    fn check(&self, cx: &Context) -> Result<()> {
        let length_m = length(&self.points);
        if !(1.0..=LONGEST_M).contains(&length_m) || self.points.len() > MOST_POINTS {
            let message =
                format!("this road has {} points and is {length_m:.0} m long", self.points.len());
            let help = format!("give 2 to {MOST_POINTS} points in metres, over 1 to {LONGEST_M} m");
            return Err(cx.invalid("points", message, help));
        }
        Ok(())
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        self.check(cx)
    }

    fn build(self, cx: &Context) -> Result<Outputs> {
        self.check(cx)?;
        cx.takes_as_flat();
        let (water, standard) =
            (self.water.on(&self.height, cx.frame), self.carriageway.standard(self.width));
        let grid = drawn_grid(&self.points, cx.frame);
        let [height_m, water_m, sea] =
            cx.engine.sample([&self.height, water.depth(), &water.sea()], &grid)?;
        let near = |lines: &Option<Lines>, grid: &Grid| {
            lines
                .as_ref()
                .map_or_else(|| Ok(Arc::default()), |lines| lines.near(grid, 0.0, cx.engine))
        };
        let ground = RoadGround::new(&Samples {
            grid,
            height_m,
            water_m,
            sea,
            rivers: near(&self.rivers, &grid)?,
        });
        let engineer = Engineer { ground: &ground, standard, hindrance: &|_| 1.0 };
        let mut vertices = engineer.build(&drawn_routes(&self.points, &standard)).concat();
        vertices.dedup_by_key(|vertex| vertex.position_m);

        let [bridges, fords] =
            engineer.crossings(&vertices).map(|count| Attribute::Integer(count as i64));
        let length_m = length(&Vec::from_iter(vertices.iter().map(|vertex| vertex.position_m)));
        let attributes = vec![
            ("kind", Attribute::Text(if self.width < 2.0 { "path" } else { "road" }.into())),
            ("name", Attribute::Text(cx.name().to_string())),
            ("length_m", Attribute::Integer(length_m.round() as i64)),
            ("bridges", bridges),
            ("fords", fords),
        ];
        // JSON holds whole numbers of up to 53 bits.
        let road = Path { id: hash::salted(0, &cx.name()) >> 11, vertices, attributes };
        let height = self.carriageway.graded((&self.height, &water), road.segments(), cx);
        let mut all = Arc::unwrap_or_clone(near(&self.roads, &cx.frame.grid(cx.frame.size))?);
        all.0.push(road);
        cx.holds(2 * all.bytes());
        Ok(Outputs { height, roads: fixed_lines(all) })
    }
}
