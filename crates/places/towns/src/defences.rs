//! Walls with their towers and gates. A wall follows a closed ring, and stops only for a street or for water.

use crate::TownLand;
use crate::convex::{plot, regular, to_piece};
use crate::network::Network;
use glam::DVec2;
use landwright_core::edges;
use landwright_geometry::line::simplified;

/// The thickness of a wall.
pub const WALL_M: f64 = 2.4;

/// A gate is this much wider than its street on each side, up to the wall's middle.
const JAMB_M: f64 = 1.6;

/// Towers stand about this far apart, and never nearer than that.
const TOWERS_APART_M: [f64; 2] = [48.0, 11.0];

#[derive(Clone, Copy, Debug)]
pub struct Tower {
    pub at: DVec2,
    pub radius_m: f64,
}

/// The ends of the walls on its two sides. The inside lies to the left.
#[derive(Clone, Copy, Debug)]
pub struct Gate(pub [DVec2; 2]);

#[derive(Clone, Debug, Default)]
pub struct Defences {
    /// What they enclose, anticlockwise.
    pub ring: Vec<DVec2>,
    /// The parts of that which are built.
    pub walls: Vec<Vec<DVec2>>,
    pub towers: Vec<Tower>,
    pub gates: Vec<Gate>,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Wall,
    Gate,
    Water,
}

/// Turns a ring so that no run of one part lies across its ends. Returns whether it has several.
fn start_at_a_change(ring: &mut [(DVec2, Part)]) -> bool {
    let change = (1..ring.len()).find(|&index| ring[index].1 != ring[index - 1].1);
    ring.rotate_left(change.unwrap_or(0));
    change.is_some()
}

/// A street that comes near a wall, and turns away again, makes no gap in it.
fn close_grazed(ring: &mut [(DVec2, Part)], is_on_street: impl Fn(DVec2) -> bool) {
    let mut runs = Vec::from_iter(ring.chunk_by_mut(|a, b| a.1 == b.1));
    for index in 0..runs.len() {
        let sides = [runs.len() - 1, 1].map(|on| runs[(index + on) % runs.len()][0].1);
        let run = &mut runs[index];
        if run[0].1 == Part::Gate
            && sides == [Part::Wall; 2]
            && !run.iter().any(|&(at, _)| is_on_street(at))
        {
            run.iter_mut().for_each(|(_, part)| *part = Part::Wall);
        }
    }
}

impl Gate {
    pub fn middle(&self) -> DVec2 {
        self.0[0].midpoint(self.0[1])
    }
}

impl Tower {
    pub fn ring(&self) -> Vec<DVec2> {
        regular(self.at, self.radius_m, 10)
    }
}

impl Defences {
    /// `tower_m` is the radius of a tower.
    pub fn along(ring: Vec<DVec2>, tower_m: f64, land: &TownLand, network: &Network) -> Self {
        let part = |at: DVec2| {
            let mut streets = network.pieces_near(at, 8.0);
            match streets.any(|(nodes, kind)| {
                to_piece(network.ends(nodes), at) < 0.5 * kind.width_m() + JAMB_M
            }) {
                _ if land.depth(at) > 0.3 => Part::Water,
                true => Part::Gate,
                false => Part::Wall,
            }
        };
        // Beside a bridge, a wall may stop short of the water with no street between.
        let is_on_street = |at: DVec2| {
            network
                .pieces_near(at, 8.0)
                .any(|(nodes, _)| to_piece(network.ends(nodes), at) < JAMB_M)
        };
        let metres = |[from, to]: [DVec2; 2]| {
            let parts = (2.0 * from.distance(to)).ceil();
            (0..parts as usize).map(move |step| from.lerp(to, step as f64 / parts))
        };
        let mut all = Vec::from_iter(edges(&ring).flat_map(metres).map(|at| (at, part(at))));
        start_at_a_change(&mut all);
        close_grazed(&mut all, is_on_street);
        if !start_at_a_change(&mut all) {
            all.push(all[0]);
        }
        let (mut defences, runs) =
            (Self { ring, ..Self::default() }, Vec::from_iter(all.chunk_by(|a, b| a.1 == b.1)));
        for (index, run) in runs.iter().enumerate() {
            match run[0].1 {
                Part::Wall if run.len() > 1 => {
                    let line =
                        simplified(&Vec::from_iter(run.iter().map(|(at, _)| at.to_array())), 0.01);
                    defences.walls.push(line.into_iter().map(DVec2::from).collect());
                }
                Part::Gate if run.iter().any(|&(at, _)| is_on_street(at)) => {
                    let (before, after) = (
                        runs[(index + runs.len() - 1) % runs.len()],
                        runs[(index + 1) % runs.len()],
                    );
                    defences.gates.push(Gate([before[before.len() - 1].0, after[0].0]));
                }
                _ => {}
            }
        }
        defences.raise_towers(tower_m, network);
        defences
    }

    /// At the walls' ends first, then at their corners, and then between those.
    fn raise_towers(&mut self, radius_m: f64, network: &Network) {
        let inset = |end: DVec2, next: DVec2| {
            end + (radius_m - 0.6).min(end.distance(next)) * (next - end).normalize()
        };
        let ends = self.walls.iter().flat_map(|line| {
            [inset(line[0], line[1]), inset(line[line.len() - 1], line[line.len() - 2])]
        });
        let corners = self.walls.iter().flat_map(|line| line[1..line.len() - 1].iter().copied());
        let between = self.walls.iter().flat_map(|line| line.windows(2)).flat_map(|pair| {
            let parts = (pair[0].distance(pair[1]) / TOWERS_APART_M[0]).round();
            (1..parts as usize).map(move |part| pair[0].lerp(pair[1], part as f64 / parts))
        });
        for tower in
            Vec::from_iter(ends.chain(corners).chain(between).map(|at| Tower { at, radius_m }))
        {
            let is_apart = self
                .towers
                .iter()
                .all(|other| other.at.distance(tower.at) > TOWERS_APART_M[1].max(2.2 * radius_m));
            self.towers.extend((is_apart && network.spares(&tower.ring(), 0.1)).then_some(tower));
        }
    }

    /// The ground under them, and so many metres inside and outside.
    pub fn grounds(&self, [inside_m, outside_m]: [f64; 2]) -> Vec<Vec<DVec2>> {
        let pieces = edges(&self.ring).flat_map(|[from, to]| {
            let (parts, out) =
                ((from.distance(to) / 40.0).ceil(), -outside_m * (to - from).normalize().perp());
            (0..parts as usize).map(move |part| {
                plot(
                    [part, part + 1].map(|end| from.lerp(to, end as f64 / parts) + out),
                    inside_m + outside_m,
                )
            })
        });
        let corners = self.ring.iter().map(|&at| regular(at, inside_m, 6));
        pieces
            .chain(corners)
            .chain(self.towers.iter().map(|tower| regular(tower.at, 1.3 * tower.radius_m + 1.0, 6)))
            .collect()
    }
}
