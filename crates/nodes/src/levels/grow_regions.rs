//! `grow_regions`: classes that spread over a level.

use super::{BOUNDED, Canvas, Digging, finished};
use landwright_core::{Class, Result, hash, suggest};
use landwright_graph::{Build, Choice, Context, Levels, node};
use landwright_levels::regions::{Growth, Over};
use std::sync::Arc;

/// With a level's own kinds of voxel, they fill one palette.
const MOST_CLASSES: usize = 230;

const USUAL_COLOURS: [(&str, u32); 9] = [
    ("water", 0x4f94c4),
    ("lava", 0xe8642c),
    ("moss", 0x7fa04e),
    ("rubble", 0x9a9084),
    ("sand", 0xe0c683),
    ("ice", 0xa9dcec),
    ("mud", 0x80643f),
    ("fungus", 0xa678b8),
    ("ore", 0xd1a03a),
];

node! {
    /// Spreads regions such as water, moss or ore from seeds, under limits on their area and their neighbours.
    ///
    /// Each tile has at most one class. For classes with different limits, chain one node for each.
    pub struct Regions("grow_regions", Global(BOUNDED)) {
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
    outputs {
        /// The level.
        level: Levels,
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
    /// Adds its classes to a legend, and returns their numbers.
    fn enter(&self, legend: &mut Vec<Class>, cx: &Context) -> Result<Vec<u8>> {
        if self.class_colors.as_ref().is_some_and(|colours| colours.len() != self.classes.len()) {
            return Err(cx.invalid(
                "class_colors",
                "there is not one colour for each class",
                format!("list {}", self.classes.len()),
            ));
        }
        let mut numbers = Vec::new();
        for (index, name) in self.classes.iter().enumerate() {
            if name.is_empty() || name.len() > 200 || name.contains(char::is_control) {
                return Err(cx.invalid(
                    "classes",
                    "a class has no name, or more than one short line",
                    "list names such as [\"water\", \"moss\"]",
                ));
            }
            let usual = USUAL_COLOURS.iter().find(|(known, _)| name.eq_ignore_ascii_case(known));
            let rgb = match self.class_colors.as_ref().map(|colours| &colours[index]) {
                Some(text) => {
                    let digits = text
                        .strip_prefix('#')
                        .filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
                    digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).ok_or_else(
                        || {
                            cx.invalid(
                                "class_colors",
                                format!("`{text}` is not a colour"),
                                "write \"#rrggbb\"",
                            )
                        },
                    )?
                }
                None => usual
                    .map_or((hash::salted(0, name) as u32 & 0x7f7f7f) + 0x505050, |&(_, rgb)| rgb),
            };
            let colour = (rgb << 8 | 0xff).to_be_bytes();
            match legend.iter_mut().find(|class| class.name == *name) {
                Some(known) if self.class_colors.is_some() => known.colour = colour,
                Some(_) => {}
                None => legend.push(Class { name: name.clone(), colour }),
            }
            if legend.len() > MOST_CLASSES {
                return Err(cx.invalid(
                    "classes",
                    format!("the level would have more than {MOST_CLASSES} classes"),
                    "use fewer",
                ));
            }
            numbers.extend(number(legend, name));
        }
        Ok(numbers)
    }

    fn pairs(&self, legend: &[Class], cx: &Context) -> Result<Vec<[u8; 2]>> {
        let find = |name: &str| {
            number(legend, name.trim()).ok_or_else(|| {
                cx.invalid(
                    "apart",
                    format!("there is no class `{}`", name.trim()),
                    suggest(name.trim(), legend.iter().map(|class| class.name.as_str())),
                )
            })
        };
        let pair = |text: &String| match text.split_once('/') {
            Some((a, b)) => Ok([find(a)?, find(b)?]),
            None => Err(cx.invalid(
                "apart",
                format!("`{text}` is not a pair"),
                "write two classes, such as \"water/lava\"",
            )),
        };
        self.apart.iter().flatten().filter(|text| !text.is_empty()).map(pair).collect()
    }
}

fn number(legend: &[Class], name: &str) -> Option<u8> {
    legend.iter().position(|class| class.name == name).map(|index| index as u8 + 1)
}

impl Build for Regions {
    type Output = Levels;

    fn build(self, cx: &Context) -> Result<Levels> {
        self.canvas.check(cx)?;
        // Without digging, it spoils no lock.
        let mut level = match &self.canvas.level {
            Some(levels) if !self.dig => Arc::unwrap_or_clone((levels.make)(cx.engine)?),
            _ => self.canvas.open(cx)?,
        };
        let (classes, count) = (self.enter(&mut level.legend, cx)?, level.space_shape().count());
        let growth = Growth {
            classes,
            seeds: self.seeds.unwrap_or(count.div_ceil(1000)),
            area: ordered(self.area),
            neighbours: ordered(self.neighbors),
            apart: self.pairs(&level.legend, cx)?,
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
        Ok(finished(level, cx))
    }
}
