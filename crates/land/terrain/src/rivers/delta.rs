//! Deltas: a river splits into distributaries, and its sediment builds land along them.
//!
//! Each branch keeps to its own sector around the old mouth, so none crosses another. The whole
//! grows until it holds the river's sediment, has no more open water, or would cross a river.

use super::{DISCHARGE, INTO, Lookup, chord, discharge_m3s, ends_in_standing_water};
use crate::lakes::SECONDS_IN_A_YEAR;
use landwright_core::maths::{lerp, max, smoothstep};
use landwright_core::{Attribute, Path, Paths, Point, Result, Vertex, hash};
use landwright_geometry::line::{Pieces, distance, gap};
use std::f64::consts::{PI, TAU};

const SEDIMENT_KG_PER_M3: f64 = 1600.0;

/// The directions in which open water is looked for, and the most of them that a delta spans.
const RAYS: usize = 48;
const WIDEST_RAYS: usize = 20;

/// A sector splits while it is wider than this, in radians, and its channel than this, in metres.
const LEAST_SECTOR: f64 = 0.42;
const LEAST_WIDTH_M: f32 = 5.0;

/// The land's reach from a channel, over the radius: in calm water, and under strong waves.
const REACHES: [f32; 2] = [0.06, 0.22];

/// At the old mouth the land reaches this much further, since its bays have had time to fill.
const INFILL: f32 = 2.5;

/// The height of the levees at the old mouth, and at the tips.
const CRESTS_M: [f32; 2] = [2.0, 0.5];

/// The radius, in widths of the river.
const RADII: [f64; 2] = [8.0, 400.0];

/// A distributary runs on to open water for at most this many radii.
const LONGEST: f64 = 1.6;

/// A new channel keeps this far from other lines, which is more than their finest bends stray.
const CLEARANCE_M: f64 = 0.05;

/// A buried river tries so many of the nearest vertices.
const MOST_JOINTS: usize = 64;

/// A distributary's id is its river's, plus its own number shifted by this.
const ID_SHIFT: u32 = 46;

/// What rivers bring, and where to.
pub struct Deposition<'a> {
    pub ground_m: Lookup<'a>,
    /// What settles out of each cubic metre of a river, at its mouth.
    pub sediment_kg: Lookup<'a>,
    pub years: f64,
    /// From 0 to 1: how far waves spread it.
    pub waves: f32,
    pub least_discharge_m3s: f32,
    pub seed: u64,
}

/// The new land at one mouth.
pub struct Delta {
    apex: Vertex,
    pub radius_m: f64,
    reach_m: f64,
    levees: Pieces,
}

/// A stretch between two forks. Its points are radii from 0 to 1, and angles.
struct Branch {
    points: Vec<Point>,
    share: f32,
    parent: Option<usize>,
}

impl Delta {
    /// The most that [`Self::surface_m`] can be at a point.
    pub fn ceiling_m(&self, at: Point) -> f32 {
        self.profile_m(
            CRESTS_M[0],
            distance(at, self.apex.position_m) - self.radius_m,
            2.0 * self.reach_m,
        )
    }

    /// `spread`, from 0 to 2, multiplies the land's reach from the channels.
    pub fn surface_m(&self, at: Point, spread: f32) -> f32 {
        let out = (distance(at, self.apex.position_m) / self.radius_m).min(1.0) as f32;
        self.profile_m(
            lerp(CRESTS_M[0], CRESTS_M[1], out),
            self.levees.nearest(at).distance,
            self.reach_m * f64::from(spread * (1.0 + INFILL * (1.0 - out) * (1.0 - out))),
        )
    }

    /// Down the back of a levee, and then down the front under water.
    fn profile_m(&self, crest_m: f32, away_m: f64, reach_m: f64) -> f32 {
        let beyond_m = (away_m - reach_m) as f32;
        let front_m = -beyond_m * (0.012 + 2e-5 * beyond_m);
        self.apex.height_m
            + if beyond_m < 0.0 {
                crest_m * (1.0 - (away_m.max(0.0) / reach_m) as f32)
            } else {
                front_m
            }
    }

    fn place(&self, [radius, angle]: Point) -> Point {
        polar(self.apex.position_m, radius * self.radius_m, angle)
    }

    fn volume_m3(&self, ground_m: Lookup) -> f64 {
        const SIDE: usize = 40;
        let step_m = 2.0 * (1.3 * self.radius_m + 300.0) / SIDE as f64;
        let depth_m = |sample: usize| {
            let steps =
                [sample % SIDE, sample / SIDE].map(|at| at as f64 + 0.5 - 0.5 * SIDE as f64);
            let at = [0, 1].map(|axis| self.apex.position_m[axis] + steps[axis] * step_m);
            f64::from(max(0.0, self.surface_m(at, 1.0) - ground_m(at)))
        };
        (0..SIDE * SIDE).map(depth_m).sum::<f64>() * step_m * step_m
    }
}

fn polar([x, y]: Point, radius_m: f64, angle: f64) -> Point {
    let (sin, cos) = libm::sincos(angle);
    [x + radius_m * cos, y + radius_m * sin]
}

/// Lines that a new channel must not cross.
struct Obstacles {
    chords: Vec<[Point; 2]>,
    pieces: Pieces,
}

impl Obstacles {
    fn new(chords: Vec<[Point; 2]>) -> Self {
        Self { pieces: Pieces::new(chords.iter().copied()), chords }
    }

    fn block(&self, piece: [Point; 2]) -> bool {
        self.pieces
            .around(piece, CLEARANCE_M)
            .any(|other| gap(piece, self.chords[other]) < CLEARANCE_M)
    }
}

impl Deposition<'_> {
    /// Builds a delta at each large mouth, from the largest down, and adds its distributaries to `rivers`.
    /// `lines_near` gives the rivers' pieces within a distance of a point, in every detail that they may be shown in.
    pub fn build(
        &self,
        rivers: &mut Paths,
        lines_near: impl Fn(Point, f64) -> Result<Vec<[Point; 2]>>,
    ) -> Result<Vec<Delta>> {
        let mut mouths: Vec<usize> =
            (0..rivers.0.len()).filter(|&river| ends_in_standing_water(&rivers.0[river])).collect();
        mouths
            .sort_by(|&a, &b| discharge_m3s(&rivers.0[b]).total_cmp(&discharge_m3s(&rivers.0[a])));
        let (mut deltas, first_branch) = (Vec::<Delta>::new(), rivers.0.len());
        // The channels that have been added so far.
        let mut added: Vec<[Point; 2]> = Vec::new();
        // Each mouth that has been led on to a distributary, with its river and that.
        let mut led_on: Vec<(Point, usize, usize)> = Vec::new();
        for index in mouths {
            let ground_m = |at: Point| {
                let raise = |z: f32, delta: &Delta| {
                    if delta.ceiling_m(at) > z { max(z, delta.surface_m(at, 1.5)) } else { z }
                };
                deltas.iter().fold((self.ground_m)(at), raise)
            };
            let river = &rivers.0[index];
            let mouth = river.vertices[river.vertices.len() - 1];
            let obstacles = |reach_m: f64| {
                lines_near(mouth.position_m, reach_m)
                    .map(|near| Obstacles::new([&near[..], &added].concat()))
            };
            if let Some(&(_, first, branch)) = led_on.iter().find(|led| led.0 == mouth.position_m) {
                // Two that shared a mouth now meet there.
                let (added_m3s, trunk) = (discharge_m3s(river), &mut rivers.0[first]);
                trunk.set(DISCHARGE, Attribute::Number(discharge_m3s(trunk) + added_m3s));
                let into = Attribute::Integer(trunk.id as i64);
                rivers.0[index].set(INTO, into);
                swell(rivers, branch, added_m3s);
            } else if ground_m(mouth.position_m)
                > max((self.ground_m)(mouth.position_m), mouth.height_m)
            {
                let joint = joint(&rivers.0[first_branch..], mouth, obstacles)?;
                if let Some((branch, joint)) = joint {
                    added.push([mouth.position_m, joint.position_m]);
                    led_on.push((mouth.position_m, index, first_branch + branch));
                    join_branch(rivers, index, (first_branch + branch, joint));
                }
            } else if let Some((free, _)) = self.grow(river, &ground_m, (f64::MAX, None)) {
                let obstacles = obstacles((LONGEST + 0.1) * free.radius_m)?;
                let limits = (free.radius_m, Some(&obstacles));
                let Some((delta, paths)) = self.grow(river, &ground_m, limits) else { continue };
                added.extend(paths.iter().flat_map(Path::segments).map(chord));
                rivers.0[index].set(INTO, Attribute::Integer(paths[0].id as i64));
                rivers.0.extend(paths);
                deltas.push(delta);
            }
        }
        Ok(deltas)
    }

    /// The largest delta that the sediment, the water and the limits allow, by bisection. With its distributaries.
    fn grow(
        &self,
        river: &Path,
        ground_m: Lookup,
        (greatest_m, obstacles): (f64, Option<&Obstacles>),
    ) -> Option<(Delta, Vec<Path>)> {
        let (mouth, seed) = (*river.vertices.last()?, hash::derive(self.seed, river.id));
        let is_blocked = |piece: [Point; 2]| obstacles.is_some_and(|all| all.block(piece));
        let discharge = Some(discharge_m3s(river))
            .filter(|&discharge| discharge >= self.least_discharge_m3s)?;
        let load_kg = f64::from(discharge * (self.sediment_kg)(mouth.position_m))
            * SECONDS_IN_A_YEAR
            * self.years;
        let [mut low_m, mut high_m] =
            RADII.map(|widths| widths * f64::from(max(mouth.width_m, 1.0)));
        let mut best = None;
        for _ in 0..10 {
            let radius_m = (low_m * high_m).sqrt();
            let trial = (radius_m <= greatest_m)
                .then(|| self.shape((mouth, radius_m), seed, (ground_m, &is_blocked)))
                .flatten()
                .filter(|(delta, _)| delta.volume_m3(ground_m) < load_kg / SEDIMENT_KG_PER_M3)
                .map(|(delta, branches)| {
                    (distributaries(river, &delta, &branches, ground_m), delta)
                })
                .filter(|(paths, _)| {
                    !paths.iter().flat_map(Path::segments).map(chord).any(is_blocked)
                });
            match trial.map(|(paths, delta)| (delta, paths)) {
                Some(fitting) => (low_m, best) = (radius_m, Some(fitting)),
                None => high_m = radius_m,
            }
        }
        best
    }

    fn shape(
        &self,
        (apex, radius_m): (Vertex, f64),
        seed: u64,
        (ground_m, is_blocked): (Lookup, &dyn Fn([Point; 2]) -> bool),
    ) -> Option<(Delta, Vec<Branch>)> {
        let angle = |ray: f64| ray * TAU / RAYS as f64;
        let is_open: Vec<bool> = (0..RAYS)
            .map(|ray| {
                let at = |share: f64| polar(apex.position_m, share * radius_m, angle(ray as f64));
                [0.35, 0.55, 0.75, 1.0, 1.3]
                    .iter()
                    .all(|&share| ground_m(at(share)) < apex.height_m)
                    && !is_blocked([apex.position_m, at(1.3)])
            })
            .collect();
        let run =
            |first: usize| (first..first + RAYS).take_while(|ray| is_open[ray % RAYS]).count();
        let (count, first) =
            (0..RAYS).map(|first| (run(first), first)).max().filter(|&(count, _)| count >= 3)?;
        let middle = angle(first as f64 + 0.5 * (count - 1) as f64);
        let half = angle(0.5 * (count - 1).min(WIDEST_RAYS) as f64);
        let mut branches = Vec::new();
        fork(
            &mut branches,
            ([0.0, middle], [middle - half, middle + half]),
            (None, 1.0),
            apex.width_m,
            seed,
        );
        let reach_m = radius_m * f64::from(lerp(REACHES[0], REACHES[1], self.waves));
        let place = |[radius, angle]: Point| polar(apex.position_m, radius * radius_m, angle);
        let pieces = branches
            .iter()
            .flat_map(|branch| branch.points.windows(2))
            .map(|pair| [place(pair[0]), place(pair[1])]);
        Some((Delta { apex, radius_m, reach_m, levees: Pieces::new(pieces) }, branches))
    }
}

/// Adds a branch from a point within a sector, and all that split from it, the larger first.
fn fork(
    branches: &mut Vec<Branch>,
    (start, [from, to]): (Point, [f64; 2]),
    (parent, share): (Option<usize>, f32),
    width_m: f32,
    seed: u64,
) {
    const PIECES: usize = 12;
    let draw = |index: u64| f64::from(hash::unit(hash::derive(seed, index)));
    let splits = to - from > LEAST_SECTOR && width_m * (0.4 * share).sqrt() > LEAST_WIDTH_M;
    // A wide sector splits soon, so that its branches fan out and do not turn aside.
    let (least, more) = if splits {
        (0.2 / (to - from).max(0.8), 0.2 / (to - from).max(0.8))
    } else {
        (0.55, 0.45)
    };
    let radius = start[0] + (1.0 - start[0]) * (least + more * draw(0));
    let part = 0.3 + 0.4 * draw(1);
    let angle = from + (to - from) * part;
    let point = |piece: usize| {
        let t = piece as f64 / PIECES as f64;
        let swing = 0.16
            * (to - from).min(1.0)
            * libm::sin(PI * t)
            * libm::sin(TAU * (draw(2) + t * (0.7 + draw(3))));
        let turned = 0.5 * t * (2.0 - t) + 0.5 * f64::from(smoothstep(0.0, 1.0, t as f32));
        // Its room to swing grows as it leaves the sector's side.
        [
            start[0] + (radius - start[0]) * t,
            start[1] + (angle - start[1]) * turned + swing * turned,
        ]
    };
    let own = Some(branches.len());
    branches.push(Branch {
        points: [start]
            .into_iter()
            .chain((1..PIECES).map(point))
            .chain([[radius, angle]])
            .collect(),
        share,
        parent,
    });
    let mut parts = [([from, angle], part), ([angle, to], 1.0 - part)];
    parts.rotate_left(usize::from(part < 0.5));
    for (index, (sector, part)) in (4..).zip(parts).filter(|_| splits) {
        fork(
            branches,
            ([radius, angle], sector),
            (own, share * part as f32),
            width_m,
            hash::derive(seed, index),
        );
    }
}

/// Each flows `into` the larger of its two parts, and both are `from` it. A last one runs on to open water.
fn distributaries(river: &Path, delta: &Delta, branches: &[Branch], ground_m: Lookup) -> Vec<Path> {
    let id = |branch: Option<usize>| {
        river.id + branch.map_or(0, |branch| (branch as u64 + 1) << ID_SHIFT)
    };
    let path = |(index, branch): (usize, &Branch)| {
        let goes_on = branches.get(index + 1).is_some_and(|next| next.parent == Some(index));
        let mut points = branch.points.clone();
        let is_ashore = |&point: &Point| {
            let at = delta.place(point);
            point[0] < LONGEST && max(delta.surface_m(at, 1.7), ground_m(at)) >= delta.apex.height_m
        };
        while let Some([radius, angle]) =
            points.last().copied().filter(|tip| !goes_on && is_ashore(tip))
        {
            points.push([radius + 0.03, angle]);
        }
        let width_m = delta.apex.width_m * branch.share.sqrt();
        let end = river.attribute(INTO).cloned().unwrap_or(Attribute::Text("sea".into()));
        Path {
            id: id(Some(index)),
            vertices: points
                .iter()
                .map(|&point| Vertex { position_m: delta.place(point), width_m, ..delta.apex })
                .collect(),
            attributes: vec![
                (DISCHARGE, Attribute::Number(discharge_m3s(river) * branch.share)),
                (INTO, if goes_on { Attribute::Integer(id(Some(index + 1)) as i64) } else { end }),
                ("from", Attribute::Integer(id(branch.parent) as i64)),
            ],
        }
    };
    branches.iter().enumerate().map(path).collect()
}

/// The nearest vertex of a distributary that a river can run on to from its buried `mouth`, with that one's number.
fn joint(
    branches: &[Path],
    mouth: Vertex,
    obstacles: impl Fn(f64) -> Result<Obstacles>,
) -> Result<Option<(usize, Vertex)>> {
    let offers = branches
        .iter()
        .enumerate()
        .flat_map(|(branch, path)| path.vertices[1..].iter().map(move |vertex| (branch, *vertex)));
    let mut offers = Vec::from_iter(offers.filter(|(_, vertex)| vertex.height_m <= mouth.height_m));
    let away = |(_, vertex): &(usize, Vertex)| distance(vertex.position_m, mouth.position_m);
    offers.sort_by(|a, b| away(a).total_cmp(&away(b)));
    offers.truncate(MOST_JOINTS);
    let obstacles = obstacles(offers.last().map_or(0.0, away))?;
    Ok(offers
        .into_iter()
        .find(|(_, vertex)| !obstacles.block([mouth.position_m, vertex.position_m])))
}

/// Leads a river on to a vertex of a distributary.
fn join_branch(rivers: &mut Paths, index: usize, (branch, joint): (usize, Vertex)) {
    let (added_m3s, line) = (discharge_m3s(&rivers.0[index]), &rivers.0[index].vertices);
    let mouth = line[line.len() - 1];
    let into = Attribute::Integer(rivers.0[branch].id as i64);
    rivers.0[index].vertices.push(Vertex { width_m: mouth.width_m, ..joint });
    rivers.0[index].set(INTO, into);
    swell(rivers, branch, added_m3s);
}

/// Adds water to a distributary, and to those that it flows into.
fn swell(rivers: &mut Paths, mut branch: usize, added_m3s: f32) {
    loop {
        let path = &mut rivers.0[branch];
        path.set(DISCHARGE, Attribute::Number(discharge_m3s(path) + added_m3s));
        if !matches!(path.attribute(INTO), Some(Attribute::Integer(_))) {
            return;
        }
        branch += 1;
    }
}
