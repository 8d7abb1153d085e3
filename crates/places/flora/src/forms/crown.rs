//! Broadleaves, pines and shrubs: clumps of leaves in an envelope, each joined to the nearest wood below it.
//! A limb is as thick as the clumps that it bears (the pipe model: Shinozaki and others 1964).

use super::{GOLDEN_ANGLE, Growth};
use glam::Vec3;
use landwright_models::bearing;

#[derive(Clone, Copy, Debug)]
pub struct Crown {
    /// The share of the height that is bare trunk.
    pub bare: f32,
    /// Above 0 it narrows toward the top, and below 0 toward the bottom.
    pub taper: f32,
    /// A clump's height over its width.
    pub flatness: f32,
    /// How far twigs hang, in clumps' radii.
    pub hang: f32,
}

struct Joint {
    at: Vec3,
    parent: usize,
    clumps: f32,
}

impl Growth {
    pub(super) fn crown(&mut self, crown: &Crown) {
        let base = crown.bare * self.height * (0.5 + 0.5 * self.maturity);
        let (depth, is_shrub) = (self.height - base, crown.bare < 0.08);
        let count = (if is_shrub { 36.0 } else { 125.0 } * self.maturity) as usize;
        // Clumps of this radius about cover the envelope.
        let reach = (1.15 * self.radius * (self.radius + depth) / count as f32).sqrt();
        let lobes = [(); 5].map(|()| (self.any_way(), self.within(-0.35, 0.3)));
        let clump = |index: usize| {
            let up = 1.0 - 1.85 * (index as f32 + self.within(0.0, 1.0)) / count as f32;
            let way = (bearing(GOLDEN_ANGLE * index as f32 + self.within(-0.4, 0.4))
                * (1.0 - up * up).sqrt())
            .extend(up);
            let bulge = lobes
                .iter()
                .map(|(lobe, size)| size * (2.0 * way.dot(*lobe) - 1.0).max(0.0))
                .sum::<f32>();
            let out = way
                * if index % 4 == 3 {
                    self.within(0.35, 0.7)
                } else {
                    self.within(0.8, 1.05) + bulge
                };
            let level = out.truncate() * (self.radius - 0.4 * reach) * (1.0 - crown.taper * up);
            level.extend(base + 0.5 * depth * (1.0 + out.z.min(1.0)))
        };
        let mut clumps: Vec<Vec3> = (0..count).map(clump).collect();
        let fork = base * Vec3::Z;
        clumps.sort_by(|a, b| a.distance_squared(fork).total_cmp(&b.distance_squared(fork)));
        self.wood(
            &clumps,
            base + 0.4 * depth,
            reach,
            if is_shrub { 0.012 } else { 0.011 + 0.03 * self.radius / self.height },
        );
        for clump in clumps {
            let (size, tone) = (reach * self.within(0.75, 1.2), self.within(0.82, 1.18));
            for _ in 0..if is_shrub { 34 } else { 62 } {
                let way = self.any_way();
                let out = way * size * self.within(0.15, 1.0).sqrt();
                let hung = crown.hang * self.within(0.0, 1.0) * (1.0 - way.z.max(0.0));
                let foot = clump + out.with_z(crown.flatness * out.z - hung * size);
                let facing = 0.9 * way + 0.6 * self.any_way() + (0.7 - 0.4 * crown.hang) * Vec3::Z;
                let along = (self.any_way() - crown.hang * Vec3::Z)
                    .reject_from(facing)
                    .normalize_or(Vec3::X);
                let length = reach * if is_shrub { 0.45 } else { 0.41 } * self.within(0.75, 1.25);
                self.add_leaf(
                    foot.with_z(foot.z.max(0.03 * self.height)),
                    along * length * (1.0 + 0.3 * crown.hang),
                    (facing, 0.66 * length / (1.0 + 0.3 * crown.hang)),
                    tone,
                );
            }
        }
    }

    fn wood(&mut self, clumps: &[Vec3], leader: f32, reach: f32, stoutness: f32) {
        const STEM: usize = 7;
        let mut joints = vec![Joint { at: self.root(), parent: 0, clumps: 0.0 }];
        let mut sway = Vec3::ZERO;
        for knot in 0..STEM {
            joints.push(Joint {
                at: sway.with_z(leader * knot as f32 / (STEM - 1) as f32),
                parent: knot,
                clumps: 0.0,
            });
            sway += 0.012 * self.height * self.any_way();
        }
        let mut limbs = vec![(0..=STEM).collect::<Vec<_>>()];
        for &clump in clumps {
            // Boughs rise.
            let cost = |joint: &Joint| {
                joint.at.distance(clump)
                    + 1.2
                        * (joint.at.z - clump.z + 0.6 * (joint.at - clump).truncate().length())
                            .max(0.0)
            };
            let from = (1..joints.len())
                .min_by(|&a, &b| cost(&joints[a]).total_cmp(&cost(&joints[b])))
                .unwrap_or(1);
            let (start, mut limb) = (joints[from].at, vec![from]);
            let pieces = (start.distance(clump) / reach).round().clamp(1.0, 4.0) as usize;
            for piece in 1..=pieces {
                let at =
                    start.lerp(clump, piece as f32 / pieces as f32) + 0.16 * reach * self.any_way();
                joints.push(Joint {
                    at,
                    parent: limb[piece - 1],
                    clumps: f32::from(piece == pieces),
                });
                limb.push(joints.len() - 1);
            }
            limbs.push(limb);
        }
        for joint in (1..joints.len()).rev() {
            let Joint { parent, clumps, .. } = joints[joint];
            joints[parent].clumps += clumps;
        }
        let radius = |joint: usize| {
            let flare = if joint < 2 { 1.35 } else { 1.0 };
            flare
                * stoutness
                * self.height
                * (joints[joint].clumps.max(0.5) / clumps.len() as f32).sqrt()
        };
        let knots = |limb: &Vec<usize>| {
            (0..limb.len()).map(|knot| (joints[limb[knot]].at, radius(limb[knot.max(1)]))).collect()
        };
        self.skeleton.limbs = limbs.iter().map(knots).collect();
    }
}
