//! Trees, bushes, boulders and tufts. Each stands on a square of the world's own, so two maps agree where they overlap.

use super::ground::{Surfaces, grain};
use super::{Battlefield, Drawing, blob, closed};
use crate::svg::{Trace, add};
use glam::DVec2;
use landwright_core::hash::{self, Dice};
use landwright_shading::materials::{FOREST, GRASS, GRAVEL, ROCK};
use landwright_terrain::Topology;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Growth {
    Broadleaf,
    Conifer,
    Palm,
    Bush,
    Boulder,
    Tuft,
}

#[derive(Clone, Copy)]
pub struct Thing {
    pub kind: Growth,
    pub at: DVec2,
    pub radius_m: f64,
}

/// A boulder that is wider than this hides a person.
const COVER_M: f64 = 0.7;

/// From the shade of a crown to its light.
const LEAVES: [[&str; 4]; 3] = [
    ["#2c421f", "#42602b", "#5b7c36", "#7c9a48"],
    ["#35451c", "#526a27", "#708a33", "#95a94a"],
    ["#1f3524", "#2c4b30", "#3f633b", "#587d48"],
];

impl Thing {
    fn dice(&self) -> Dice {
        Dice(hash::derive(self.at.x.to_bits(), self.at.y.to_bits()))
    }
}

impl Battlefield {
    /// One in each square of a width, by the `chance` of its place.
    fn strewn(
        &self,
        kind: Growth,
        (apart_m, radii_m): (f64, [f64; 2]),
        chance: impl Fn(DVec2) -> f32,
    ) -> Vec<Thing> {
        let [low, high] =
            self.grid.bounds_m().map(|corner| corner.map(|at| (at / apart_m).floor() as i64));
        let thing = |[x, y]: [i64; 2]| {
            let mut dice = Dice(hash::derive(
                hash::derive(hash::derive(self.seed, kind as u64), x as u64),
                y as u64,
            ));
            let at = apart_m
                * DVec2::new(x as f64 + dice.within(0.1, 0.9), y as f64 + dice.within(0.1, 0.9));
            let radius_m = radii_m[0] + (radii_m[1] - radii_m[0]) * dice.roll() * dice.roll();
            (self.shows(at, 2.0 * radius_m) && dice.roll() < chance(at).into()).then_some(Thing {
                kind,
                at,
                radius_m,
            })
        };
        (low[1]..=high[1])
            .flat_map(|y| (low[0]..=high[0]).map(move |x| [x, y]))
            .filter_map(thing)
            .collect()
    }

    pub(super) fn things(&self, surfaces: &Surfaces) -> Vec<Thing> {
        let share = |materials: [usize; 2], at: DVec2| {
            materials.iter().map(|&material| self.read(&self.shares[material], at)).sum::<f32>()
        };
        let is_clear = |at: DVec2, room_m: f32| {
            !surfaces.is_built[self.grid.cell_at(at.into())]
                && self.read(&surfaces.on_road, at) < -room_m
                && self
                    .sites
                    .iter()
                    .all(|site| at.distance(site.position_m.into()) > super::works::SITE_M)
        };
        let soil = |at: DVec2, room_m: f32| {
            f32::from(is_clear(at, room_m) && self.read(&surfaces.damp, at) < 0.1)
                * (share([GRASS, FOREST], at) + 0.06)
        };
        let thicket = |at: DVec2| (3.0 * grain(0.07 * at, 7)).clamp(0.0, 1.0);
        // Trees follow a stream, even across open country.
        let bank = |at: DVec2| {
            f32::from(DVec2::AXES.iter().any(|axis| {
                [-5.0, 5.0].iter().any(|out_m| self.read(&self.water_m, at + *out_m * *axis) > 0.0)
            }))
        };
        let trees = |at: DVec2| {
            soil(at, 2.0)
                * (0.02 + 0.12 * thicket(at) + 0.2 * bank(at) + 0.7 * self.read(&self.woods, at))
        };
        let mut all = self
            .plants
            .clone()
            .unwrap_or_else(|| self.strewn(self.usual_tree, (6.5, [2.0, 4.6]), trees));
        let orchards =
            self.towns.iter().flat_map(|town| town.fields.iter().flat_map(|parcel| parcel.trees()));
        let fruit = if self.usual_tree == Growth::Palm { Growth::Palm } else { Growth::Broadleaf };
        all.extend(orchards.filter(|&at| self.shows(at, 4.0)).map(|at| Thing {
            kind: fruit,
            at,
            radius_m: 2.2,
        }));
        all.extend(self.strewn(Growth::Bush, (2.6, [0.45, 1.3]), |at| {
            soil(at, 1.0)
                * (0.015 + 0.2 * thicket(at) + 0.12 * bank(at) + 0.08 * self.read(&self.woods, at))
        }));
        all.extend(self.strewn(Growth::Boulder, (2.4, [0.18, 1.3]), |at| {
            let stony = 0.012
                + 0.25 * share([ROCK, GRAVEL], at)
                + 0.5
                    * self.read(&surfaces.damp, at)
                    * f32::from(self.read(&self.water_m, at) < 0.5);
            f32::from(is_clear(at, 1.2)) * stony * (1.0 + 2.0 * grain(0.2 * at, 8))
        }));
        all.extend(self.strewn(Growth::Tuft, (0.9, [0.16, 0.42]), |at| {
            soil(at, 0.1) * (0.16 + 0.6 * grain(0.3 * at, 11))
        }));
        all
    }
}

impl Drawing<'_> {
    /// All that lies lower than a wall.
    pub(super) fn litter(&mut self, things: &[Thing]) {
        let of = |kind: Growth| things.iter().filter(move |thing| thing.kind == kind);
        let blades = of(Growth::Tuft).flat_map(|tuft| {
            let mut dice = tuft.dice();
            blob(
                tuft.at,
                dice.roll(),
                [(); 5].map(|()| tuft.radius_m * dice.within(0.5, 1.0)).into_iter(),
            )
            .into_iter()
            .map(|tip| [tuft.at, tip])
        });
        self.lines(blades, "#4f6a2c", 2.6);
        for boulder in of(Growth::Boulder) {
            let mut dice = boulder.dice();
            let ring = blob(
                boulder.at,
                dice.roll(),
                [(); 7].map(|()| boulder.radius_m * dice.within(0.7, 1.1)).into_iter(),
            );
            self.shadow(&ring, boulder.radius_m);
            self.shape(&ring, "#7f7b72", 4.0);
            let top = boulder.at + 0.3 * boulder.radius_m * DVec2::new(-1.0, 1.0);
            self.shape(
                &Vec::from_iter(ring.iter().map(|corner| corner.lerp(top, 0.38))),
                "#aaa69a",
                0.0,
            );
            self.sight
                .objects
                .extend((boulder.radius_m > COVER_M).then(|| self.in_squares(&closed(&ring))));
        }
        of(Growth::Bush).for_each(|bush| self.crown(bush));
    }

    /// In layers from its shade to its light, each of lobes or of fronds.
    fn crown(&mut self, thing: &Thing) {
        let (mut dice, radius_m) = (thing.dice(), thing.radius_m);
        let leaves = LEAVES[if thing.kind == Growth::Conifer { 2 } else { dice.below(2) }];
        for (layer, colour) in leaves.into_iter().enumerate() {
            let (size, middle) = (
                1.0 - 0.21 * layer as f64,
                thing.at + 0.07 * layer as f64 * radius_m * DVec2::new(-1.0, 1.0),
            );
            let mut outline = Trace::default();
            if matches!(thing.kind, Growth::Conifer | Growth::Palm) {
                let inner = if thing.kind == Growth::Palm { 0.25 } else { 0.72 };
                let turns = dice.roll();
                outline.ring(&self.placed(&blob(
                    middle,
                    turns,
                    (0..26).map(|step| {
                        size * radius_m * if step % 2 == 0 { dice.within(0.9, 1.1) } else { inner }
                    }),
                )));
            } else {
                let (turns, lobes) =
                    (dice.roll(), if thing.kind == Growth::Bush { 5 } else { 13 - 2 * layer });
                for lobe in blob(
                    middle,
                    turns,
                    (0..lobes).map(|_| size * radius_m * dice.within(0.45, 0.75)),
                )
                .into_iter()
                .chain((layer < 3).then_some(middle))
                {
                    let lobe_m =
                        size * radius_m * if lobe == middle { 0.6 } else { dice.within(0.22, 0.4) };
                    outline.ring(&self.placed(&blob(
                        lobe,
                        0.0,
                        (0..11).map(|_| lobe_m * dice.within(0.85, 1.1)),
                    )));
                }
            }
            if layer == 0 {
                let off = 32.0 * radius_m;
                outline.paint(&mut self.out, format_args!(r##"fill="#101820" fill-opacity="0.27" transform="translate({off:.0} {off:.0})""##));
            }
            outline.fill(&mut self.out, colour);
        }
    }

    /// A trunk shows through its crown, so that players know where it stands.
    pub(super) fn trees(&mut self, things: &[Thing]) {
        let mut trees = Vec::from_iter(things.iter().filter(|thing| {
            matches!(thing.kind, Growth::Broadleaf | Growth::Conifer | Growth::Palm)
        }));
        trees.sort_by(|a, b| a.radius_m.total_cmp(&b.radius_m));
        trees.iter().for_each(|tree| self.crown(tree));
        for tree in trees {
            let ([x, y], radius_m) = (self.place(tree.at), 0.12 + 0.06 * tree.radius_m);
            add!(
                &mut self.out,
                "<circle cx=\"{x:.0}\" cy=\"{y:.0}\" r=\"{:.0}\" fill=\"#3a2a1a\" fill-opacity=\"0.55\"/>\n",
                100.0 * radius_m
            );
            self.sight.objects.push(self.in_squares(&closed(&blob(
                tree.at,
                0.0,
                [radius_m; 8].into_iter(),
            ))));
        }
    }
}
