//! The shapes of plants. Each grows one skeleton, which is then dressed at each level of detail.

mod crown;
mod fronds;
mod log;
mod rock;
mod spire;

pub use crown::Crown;

use crate::Traits;
use glam::Vec3;
use landwright_core::hash::Dice;
use landwright_models::{Model, Paint, Stuff, bearing};
use std::sync::Arc;

/// Each with its share of the full height.
pub const AGES: [(&str, f32); 3] = [("young", 0.42), ("grown", 0.78), ("old", 1.0)];

pub const LEVELS: usize = 3;

/// At each level, one leaf stands for so many (stochastic simplification: Cook and others 2007).
const LEAVES_FOR_ONE: [usize; LEVELS] = [1, 7, 47];

/// The angle between successive leaves of most plants, in radians.
const GOLDEN_ANGLE: f32 = 2.399_963;

#[derive(Clone, Debug)]
pub enum Habit {
    /// One stem with whorls of boughs.
    Spire,
    Crown(Crown),
    Palm,
    Fern,
    Cactus,
    Tuft {
        has_heads: bool,
    },
    Rock,
    /// A fallen trunk.
    Log,
    /// The user's own, which is scaled to the height.
    Given(Arc<Model>),
}

/// A leaf, or a spray of them, as a kite.
struct Leaf {
    foot: Vec3,
    /// To its tip, and to one side.
    along: Vec3,
    aside: Vec3,
    paint: Paint,
}

#[derive(Default)]
struct Skeleton {
    /// Knots with their radii.
    limbs: Vec<Vec<(Vec3, f32)>>,
    leaves: Vec<Leaf>,
    /// Whether leaves keep their length when one stands for several.
    has_blades: bool,
}

/// One plant while it grows.
struct Growth {
    height: f32,
    radius: f32,
    /// Its share of the full height.
    maturity: f32,
    leaf: Paint,
    bark: Paint,
    dice: Dice,
    skeleton: Skeleton,
}

impl Growth {
    fn within(&mut self, low: f32, high: f32) -> f32 {
        self.dice.within(low.into(), high.into()) as f32
    }

    fn any_way(&mut self) -> Vec3 {
        let up = self.within(-1.0, 1.0);
        (bearing(self.within(0.0, std::f32::consts::TAU)) * (1.0 - up * up).sqrt()).extend(up)
    }

    /// `tone` is about 1. Lighter leaves are yellower.
    fn add_leaf(&mut self, foot: Vec3, along: Vec3, (facing, width): (Vec3, f32), tone: f32) {
        let tone = tone * self.within(0.88, 1.12);
        let colour =
            (self.leaf.colour * tone * Vec3::new(0.5 + 0.5 * tone, 1.0, 1.0)).min(Vec3::ONE);
        let aside = 0.5 * width * facing.cross(along).normalize_or(Vec3::X);
        self.skeleton.leaves.push(Leaf {
            foot,
            along,
            aside,
            paint: Paint { colour, ..self.leaf },
        });
    }

    /// How far stems reach below the origin, so that none floats on a slope.
    fn root(&self) -> Vec3 {
        -0.06 * self.height * Vec3::Z
    }

    fn dressed(&self, level: usize) -> Model {
        let mut model = Model::default();
        let Skeleton { limbs, leaves, has_blades } = &self.skeleton;
        let stoutest = limbs.iter().map(|limb| limb[0].1).fold(0.0, f32::max);
        for limb in limbs.iter().filter(|limb| limb[0].1 >= [0.0, 0.18, 0.5][level] * stoutest) {
            let last = limb.len() - 1;
            let knots: Vec<_> =
                (0..last).step_by(1 + level).chain([last]).map(|knot| limb[knot]).collect();
            model.tube(
                &knots,
                if limb[0].1 < 0.3 * stoutest { 3 } else { [8, 5, 3][level] },
                self.bark,
            );
        }
        let stride = if *has_blades {
            1 + 2 * level * level
        } else {
            LEAVES_FOR_ONE[level].min(1 + leaves.len() / 40)
        };
        let [longer, wider] =
            if *has_blades { [1.0, stride as f32] } else { [(stride as f32).sqrt(); 2] };
        let heart = 0.45 * self.height * Vec3::Z;
        for Leaf { foot, along, aside, paint } in leaves.iter().step_by(stride) {
            let middle = foot + 0.45 * along;
            let corners =
                [-0.45 * longer * along, -wider * aside, 0.55 * longer * along, wider * aside]
                    .map(|step| middle + step);
            // Leaves are lit a little as the crown is, which keeps a tree round from afar.
            let own = along.cross(*aside).normalize_or(Vec3::Z);
            let outward = (middle - heart).normalize_or(Vec3::Z);
            model.shaded_face(&corners, own + 1.3 * outward * own.dot(outward).signum(), *paint);
        }
        model
    }
}

pub(crate) fn grow(traits: &Traits, age: usize, seed: u64) -> [Model; LEVELS] {
    let (height, maturity) = (traits.height_at(age), AGES[age].1);
    let mut growth = Growth {
        height,
        radius: traits.spread * height,
        maturity,
        leaf: Paint::new(Stuff::Leaf, traits.leaf),
        bark: Paint::new(Stuff::Bark, traits.bark),
        dice: Dice(seed),
        skeleton: Skeleton::default(),
    };
    match &traits.shape {
        Habit::Spire => growth.spire(),
        Habit::Crown(crown) => growth.crown(crown),
        Habit::Palm => growth.palm(),
        Habit::Fern => growth.fern(),
        Habit::Tuft { has_heads } => growth.tuft(*has_heads),
        Habit::Cactus => return growth.cactus(),
        Habit::Rock => return growth.rock(),
        Habit::Log => growth.log(),
        Habit::Given(model) => {
            let (mut model, [_, high]) = (Model::clone(model), model.bounds());
            model.positions.iter_mut().for_each(|at| *at *= height / high.z.max(1e-6));
            return std::array::from_fn(|_| model.clone());
        }
    }
    std::array::from_fn(|level| growth.dressed(level))
}
