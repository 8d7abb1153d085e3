//! `caves`: passages and chambers that can be walked from a mouth.

use super::{BOUNDED, finished};
use crate::prelude::*;
use landwright_voxels::Volume;
use landwright_voxels::caves::Caving;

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
        /// The line of one more passage, from its mouth inward. It ends in a chamber, or where it comes out of the hill again.
        passage: Option<Vec<[f64; 2]>> => unit("m"),
        /// How far the floor of that one rises from its mouth to its end. Below 0 it falls.
        rise: f32 = 0 => unit("m") usual(-30, 30) hard(-1e4, 1e4),
        /// Mouths lie where this is ½ or more.
        mask: Field = 1 => hard(0, 1),
        salt: Seed,
    }
    outputs {
        /// With the caves.
        volume: Arc<Volume>,
        /// 1 where a cave breaks through the height map. As the output `holes`, it cuts an engine's terrain.
        holes: Field,
        /// A place to stand outside each mouth, with its `kind`: `hillside` or `sea`.
        mouths: Points,
        /// The middle of each passage's floor, with its `cave`.
        passages: Lines,
    }
    memory { |node| memory::of_volume(node, |cells| memory::built(cells, [150.0, 50.0])) }
    example example!(r#"caves = { op = "caves", volume = "land", count = 1, length = 60, chamber = 8 }
        view = { op = "volume_view", volume = "caves", look = "mouth", pixels = 384 }

        [outputs]
        view = "view"
    "#)
}

impl Caves {
    fn build(self, cx: &Context) -> Result<Outputs> {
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
        let drawn =
            self.passage.as_ref().map(|line| caving.drawn(&volume, line, self.rise / cell_m));
        let drawn = drawn.transpose().map_err(|error| cx.at("passage", error))?;
        let before = before + drawn.iter().len();
        caving.carve(&mut volume, drawn, &cx.reporter())?;
        for (is_flooded, wanted, place) in
            [(false, self.count, "on hillsides"), (true, self.sea_count, "under the sea")]
        {
            let made =
                volume.caves[before..].iter().filter(|cave| cave.is_flooded == is_flooded).count();
            if made < wanted {
                cx.note(format!("found a steep slope with rock behind it for only {made} of {wanted} mouths {place}"));
            }
        }
        let (holes, mouths, passages) =
            (volume.hole_field(cx), volume.mouths(), fixed_lines(volume.passages()));
        Ok(Outputs { volume: finished(volume, cx), holes, mouths: mouths.into(), passages })
    }
}
