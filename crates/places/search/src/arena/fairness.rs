//! Scores a map by the lengths of real walks.

use super::{PlayerSite, Rules, YARD};
use crate::nsga::Score;
use crate::statistics::{correlation, spread};
use crate::walk::{Floor, STEP};
use landwright_core::Raster;
use std::f64::consts::TAU;

/// What a score's objectives are, each from 0 for the best.
pub const OBJECTIVES: [&str; 3] = ["unfair bases", "unfair resources", "symmetry"];

/// A map must correlate with each of its mirror images and rotations by less than 1 minus this.
pub const LEAST_ASYMMETRY: f64 = 0.25;
/// How far the share that can be walked may lie from the rules'.
const OPEN_LEEWAY: f64 = 0.05;
/// The samples by which a map is compared with its own images.
const RINGS: usize = 8;
const SPOKES: usize = 48;
/// Any land is like itself turned by fewer spokes.
const LEAST_TURN: usize = 4;

fn excess(value: f64, limit: f64) -> f64 {
    (value - limit).max(0.0)
}

/// The greatest correlation of the land with a mirror image or a rotation of itself.
fn symmetry(heights: &Raster) -> f64 {
    let half = [heights.width, heights.height].map(|side| 0.5 * (side - 1) as f64);
    let spoke = |spoke: usize| -> [f32; RINGS] {
        let (sin, cos) = libm::sincos(TAU * spoke as f64 / SPOKES as f64);
        std::array::from_fn(|ring| {
            // Each ring stands for as much land.
            let radius = ((ring as f64 + 0.5) / RINGS as f64).sqrt();
            heights.bilinear([half[0] * (1.0 + radius * cos), half[1] * (1.0 + radius * sin)])
        })
    };
    let spokes: [_; SPOKES] = std::array::from_fn(spoke);
    let likeness = |image: &dyn Fn(usize) -> usize| {
        let pairs = |own: usize| spokes[own].into_iter().zip(spokes[image(own) % SPOKES]);
        correlation((0..SPOKES).flat_map(pairs))
    };
    let turns = (LEAST_TURN..=SPOKES / 2).map(|turn| likeness(&|own| own + turn));
    turns.chain((0..SPOKES).map(|axis| likeness(&|own| SPOKES + axis - own))).fold(0.0, f64::max)
}

/// `walks` are each base's, to every cell.
pub fn score(
    rules: &Rules,
    (heights, floor): (&Raster, &Floor),
    [bases, resources]: [&[PlayerSite]; 2],
    walks: &[Vec<u32>],
) -> Score {
    let players = 0..rules.players;
    let walk =
        |player: usize, site: &PlayerSite| f64::from(walks[player][site.cell]) / f64::from(STEP);
    let nearest_rival = |site: &PlayerSite| {
        let rivals = players.clone().filter(|&rival| rival != site.player);
        rivals.map(|rival| walk(rival, site)).fold(f64::MAX, f64::min)
    };
    let mut territories = vec![0.0; rules.players];
    for cell in (0..floor.is_open.len()).filter(|&cell| floor.is_open[cell]) {
        territories[players.clone().min_by_key(|&player| walks[player][cell]).unwrap_or(0)] += 1.0;
    }
    let unfair_bases =
        0.5 * (spread(bases.iter().map(nearest_rival)) + spread(territories.into_iter()));

    let shares = || resources.chunks(rules.resources);
    let safety = spread(shares().map(|own| own.iter().map(nearest_rival).sum()));
    let reach =
        spread(players.clone().map(|player| resources.iter().map(|site| walk(player, site)).sum()));

    let sorted = |own: &[PlayerSite]| {
        let mut lengths: Vec<f64> = own.iter().map(|site| site.walk).collect();
        lengths.sort_by(f64::total_cmp);
        lengths
    };
    let lengths: Vec<Vec<f64>> = shares().map(sorted).collect();
    let uneven = (0..rules.resources)
        .map(|rank| excess(spread(lengths.iter().map(|own| own[rank])), rules.tolerance));
    // No player has a rival's resource nearer than one of their own.
    let contested = resources.iter().flat_map(|site| {
        let rivals = players.clone().filter(|&rival| rival != site.player);
        rivals.map(|rival| {
            excess(1.1 * lengths[rival][rules.resources - 1], walk(rival, site))
                / floor.width as f64
        })
    });
    let symmetry = symmetry(heights);
    let violation = uneven
        .chain(contested)
        .chain(
            bases
                .iter()
                .map(|base| floor.clutter(base.cell, (YARD * floor.width as f64).ceil() as usize)),
        )
        .sum::<f64>()
        + 4.0 * excess((floor.share() - rules.open).abs(), OPEN_LEEWAY)
        + excess(symmetry, 1.0 - LEAST_ASYMMETRY);
    Score { objectives: vec![unfair_bases, 0.5 * (safety + reach), symmetry], violation }
}
