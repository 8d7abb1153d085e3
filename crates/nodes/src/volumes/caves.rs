//! `caves`: passages and chambers that can be walked from a mouth.

use super::{BOUNDED, finished, marker, reporter};
use landwright_core::{Attribute, Marker, Path, Paths, Raster, Result, Vertex};
use landwright_field::{Field, Resampling};
use landwright_graph::{Build, Context, Lines, Seed, node};
use landwright_voxels::Volume;
use landwright_voxels::caves::{Cave, Caving, Knot};
use std::sync::Arc;

/// A passage's id is its cave's times this, plus its own number.
const WAYS: u64 = 100_000;

node! {
    /// Carves branching passages and chambers into a volume, from mouths on hillsides and under the sea.
    ///
    /// A figure of the given size can walk from each mouth to the end of every passage. Where the land has no slope or no
    /// sea for them, there are fewer caves.
    pub struct Caves("caves", Global(BOUNDED)) {
        /// The rock.
        volume: Arc<Volume>,
        /// Those whose mouths are on hillsides. They stay above the sea.
        count: usize = 3 => usual(1, 10) hard(0, 200),
        /// Those whose mouths are under the sea.
        sea_count: usize = 0 => usual(0, 4) hard(0, 200),
        /// That of all the passages of one cave, as far as the rock has room.
        length: f32 = 300 => unit("m") usual(50, 2000) hard(1, 1e5),
        /// That of a usual passage.
        width: f32 = 4 => unit("m") usual(2, 10) hard(0.1, 1000),
        /// The width of the largest chambers.
        chamber: f32 = 15 => unit("m") usual(6, 40) hard(0.1, 1000),
        /// The steepest rise of a floor, for each metre.
        max_grade: f32 = 0.3 => usual(0.1, 0.4) hard(0, 0.5),
        /// The chance that a passage leaves from an earlier junction.
        branching: f32 = 0.45 => hard(0, 1),
        /// The height and the width of what must be able to walk them.
        figure: [f64; 2] = [2, 1] => unit("m") hard(0.01, 1000),
        /// Mouths lie where this is ½ or more.
        mask: Field = 1 => hard(0, 1),
        /// Nodes with the same salt draw the same random numbers. Left out, it is the node's name.
        salt: Seed,
    }
    outputs {
        /// With the caves.
        volume: Arc<Volume>,
        /// 1 where a cave breaks through the height map. As the output `holes`, it cuts an engine's terrain.
        holes: Field,
        /// A place to stand outside each mouth, with its `kind`: `hillside` or `sea`.
        mouths: Arc<[Marker]>,
        /// The middle of each passage's floor, with its `cave`.
        passages: Lines,
    }
    example example!(r#"caves = { op = "caves", volume = "land", count = 1, length = 60, chamber = 8 }
        view = { op = "volume_view", volume = "caves", look = "mouth", pixels = 384 }

        [outputs]
        view = "view"
    "#)
}

fn passages(volume: &Volume) -> Paths {
    let vertex = |knot: &Knot| {
        let [x, y, z] = volume.position_m(knot.at);
        Vertex {
            position_m: [x, y],
            height_m: z as f32,
            width_m: 2.0 * knot.half_width * volume.cell_m(),
        }
    };
    let ways = (1..)
        .zip(&volume.caves)
        .flat_map(|(id, cave)| (1..).zip(&cave.ways).map(move |(number, way)| (id, number, way)));
    Paths(
        ways.map(|(id, number, way)| Path {
            id: id * WAYS + number,
            vertices: way.iter().map(vertex).collect(),
            attributes: vec![("cave", Attribute::Integer(id as i64))],
        })
        .collect(),
    )
}

impl Build for Caves {
    type Output = (Arc<Volume>, Field, Arc<[Marker]>, Lines);

    fn build(self, cx: &Context) -> Result<Self::Output> {
        let mut volume = Arc::unwrap_or_clone(self.volume);
        let ([mask], cell_m, before) =
            (cx.engine.sample([&self.mask], &volume.grid)?, volume.cell_m(), volume.caves.len());
        let caving = Caving {
            counts: [self.count, self.sea_count],
            length: self.length / cell_m,
            figure: self.figure.map(|length_m| length_m as f32 / cell_m),
            width: self.width / cell_m,
            chamber: self.chamber / cell_m,
            grade: self.max_grade,
            branching: self.branching,
            mask: &mask,
            seed: self.salt.0,
            cpu: cx.engine.cpu,
        };
        caving.carve(&mut volume, &reporter(cx))?;
        for (is_flooded, wanted, place) in
            [(false, self.count, "on hillsides"), (true, self.sea_count, "under the sea")]
        {
            let made =
                volume.caves[before..].iter().filter(|cave| cave.is_flooded == is_flooded).count();
            if made < wanted {
                cx.note(format!("found a steep slope with rock behind it for only {made} of {wanted} mouths {place}"));
            }
        }
        let mouth = |(id, cave): (u64, &Cave)| {
            marker(
                &volume,
                (id, cave.ways[0][0].at),
                vec![(
                    "kind",
                    Attribute::Text(if cave.is_flooded { "sea" } else { "hillside" }.into()),
                )],
            )
        };
        let (mouths, passages) =
            ((1..).zip(&volume.caves).map(mouth).collect(), Arc::new(passages(&volume)));
        // A layer's rim repeats beyond it, so that must be clear.
        let (holes, grid) = (volume.holes(), volume.grid.padded(1));
        let rimmed = Raster::from_fn(grid.rect.width, grid.rect.height, |x, y| {
            let is_rim = x == 0 || y == 0 || x > holes.width || y > holes.height;
            if is_rim { 0.0 } else { holes.at(x - 1, y - 1) }
        });
        let holes = Field::layer(cx.layer(grid, rimmed, Resampling::Peaks));
        Ok((finished(volume, cx), holes, mouths, Arc::new(passages)))
    }
}
