//! Streets as a plane graph. They meet only at nodes, which lie about a step apart.

use crate::TownLand;
use crate::convex::{middle, overlap, strip, to_piece};
use glam::DVec2;
use landwright_core::{Segment, Vertex};
use landwright_geometry::line::crossing;
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashMap};

/// How far a bridge's deck lies above the water.
const HEADROOM_M: f64 = 2.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Main,
    Quay,
    Street,
    Lane,
}

impl Kind {
    pub fn width_m(self) -> f64 {
        [8.0, 8.0, 5.5, 3.5][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Street {
    pub kind: Kind,
    /// Empty until the town is named.
    pub name: String,
    pub vertices: Vec<Vertex>,
    /// For each piece.
    pub is_bridge: Vec<bool>,
}

impl Street {
    /// Each with whether it is a bridge.
    pub fn pieces(&self) -> impl Iterator<Item = (Segment, bool)> {
        self.vertices
            .windows(2)
            .map(|pair| Segment { from: pair[0], to: pair[1] })
            .zip(self.is_bridge.iter().copied())
    }
}

/// Numbered things by the square that they stand in.
pub struct Buckets {
    side_m: f64,
    squares: HashMap<[i64; 2], Vec<usize>>,
}

impl Buckets {
    pub fn new(side_m: f64) -> Self {
        Self { side_m, squares: HashMap::new() }
    }

    fn square(&self, at: DVec2) -> [i64; 2] {
        (at / self.side_m).floor().to_array().map(|at| at as i64)
    }

    pub fn add(&mut self, at: DVec2, thing: usize) {
        self.squares.entry(self.square(at)).or_default().push(thing);
    }

    /// At least those within reach.
    pub fn near(&self, at: DVec2, reach_m: f64) -> impl Iterator<Item = usize> {
        let ([west, south], [east, north]) = (self.square(at - reach_m), self.square(at + reach_m));
        (south..=north)
            .flat_map(move |y| (west..=east).filter_map(move |x| self.squares.get(&[x, y])))
            .flatten()
            .copied()
    }
}

pub struct Network {
    pub step_m: f64,
    /// The first is the centre.
    pub places: Vec<DVec2>,
    pub links: Vec<Vec<(usize, Kind)>>,
    pub ways: Vec<(Kind, Vec<usize>)>,
    buckets: Buckets,
}

impl Network {
    pub fn new(centre: DVec2, step_m: f64) -> Self {
        let mut network = Self {
            step_m,
            places: Vec::new(),
            links: Vec::new(),
            ways: Vec::new(),
            buckets: Buckets::new(2.0 * step_m),
        };
        network.node(centre);
        network
    }

    fn node(&mut self, at: DVec2) -> usize {
        self.buckets.add(at, self.places.len());
        self.places.push(at);
        self.links.push(Vec::new());
        self.places.len() - 1
    }

    /// A street from a node through new places, and perhaps on to another node.
    pub fn add(&mut self, kind: Kind, from: usize, places: &[DVec2], to: Option<usize>) {
        let nodes: Vec<usize> =
            [from].into_iter().chain(places.iter().map(|&at| self.node(at))).chain(to).collect();
        for pair in nodes.windows(2) {
            self.links[pair[0]].push((pair[1], kind));
            self.links[pair[1]].push((pair[0], kind));
        }
        self.ways.push((kind, nodes));
    }

    /// The places that part a line into steps.
    pub fn between(&self, from: DVec2, to: DVec2) -> impl Iterator<Item = DVec2> + use<> {
        let parts = (from.distance(to) / self.step_m).round();
        (1..parts as usize).map(move |part| from.lerp(to, part as f64 / parts))
    }

    /// The nearest first.
    pub fn nodes_near(&self, at: DVec2, reach_m: f64) -> Vec<usize> {
        let far = |node: &usize| self.places[*node].distance(at);
        let mut nodes: Vec<usize> =
            self.buckets.near(at, reach_m).filter(|node| far(node) <= reach_m).collect();
        nodes.sort_by(|a, b| far(a).total_cmp(&far(b)));
        nodes
    }

    /// At least those within reach, by their nodes. Most come twice.
    pub fn pieces_near(&self, at: DVec2, reach_m: f64) -> impl Iterator<Item = ([usize; 2], Kind)> {
        self.buckets.near(at, reach_m + self.step_m).flat_map(|node| {
            self.links[node].iter().map(move |&(other, kind)| ([node, other], kind))
        })
    }

    pub fn ends(&self, nodes: [usize; 2]) -> [DVec2; 2] {
        nodes.map(|node| self.places[node])
    }

    /// Whether no street comes within reach of a place.
    pub fn is_clear(&self, at: DVec2, reach_m: f64) -> bool {
        self.pieces_near(at, reach_m).all(|(nodes, _)| to_piece(self.ends(nodes), at) >= reach_m)
    }

    /// The ground under each piece within reach, with a verge.
    pub fn strips_near(
        &self,
        at: DVec2,
        reach_m: f64,
        verge_m: f64,
    ) -> impl Iterator<Item = Vec<DVec2>> {
        self.pieces_near(at, reach_m).map(move |(nodes, kind)| {
            strip(self.ends(nodes), 0.5 * kind.width_m() + verge_m).to_vec()
        })
    }

    /// Whether no street comes within a verge of a convex ring.
    pub fn spares(&self, ring: &[DVec2], verge_m: f64) -> bool {
        let (at, far) = (middle(ring), |at: DVec2| {
            ring.iter().map(|corner| corner.distance(at)).fold(0.0, f64::max)
        });
        self.pieces_near(at, far(at) + 5.0 + verge_m).all(|(nodes, kind)| {
            let (ends, half_m) = (self.ends(nodes), 0.5 * kind.width_m() + verge_m);
            !overlap(ring, &strip(ends, half_m))
                && landwright_core::edges(ring).all(|side| {
                    to_piece(side, ends[0]).min(to_piece(side, ends[1])) > half_m - 0.01
                })
        })
    }

    /// The distance to the first piece that a line meets, but for those at the nodes that are `spared`.
    pub fn first_met(&self, from: DVec2, to: DVec2, spared: &[usize]) -> Option<f64> {
        let pieces = self
            .pieces_near(from.midpoint(to), 0.5 * from.distance(to))
            .filter(|(nodes, _)| !nodes.iter().any(|node| spared.contains(node)));
        let shares = pieces.filter_map(|(nodes, _)| {
            crossing([from.into(), to.into()], self.ends(nodes).map(Into::into))
        });
        shares.min_by(f64::total_cmp).map(|share| share * from.distance(to))
    }

    pub fn ways_from(&self, node: usize) -> impl Iterator<Item = DVec2> {
        self.links[node]
            .iter()
            .map(move |&(other, _)| (self.places[other] - self.places[node]).normalize())
    }

    /// Whether a new street may leave a node that way: at 50° or more from the others, and not next to another junction.
    pub fn has_room(&self, node: usize, way: DVec2) -> bool {
        let is_crowded = self.links[node].len() == 2
            && self.links[node].iter().any(|&(other, _)| self.links[other].len() > 2);
        !is_crowded
            && self.links[node].len() < 4
            && self.ways_from(node).all(|own| own.dot(way) < 0.64)
    }

    /// Whether the streets join two nodes within a length.
    /// It keeps no table of costs, since the network grows between calls and each sees few nodes.
    pub fn joins(&self, from: usize, to: usize, length_m: f64) -> bool {
        let (mut queue, mut seen) = (BinaryHeap::from([Reverse((0, from))]), BTreeSet::new());
        while let Some(Reverse((gone, node))) = queue.pop() {
            if node == to {
                return true;
            }
            if seen.insert(node) {
                let onward = self.links[node].iter().map(|&(next, _)| {
                    (f64::from_bits(gone) + self.places[node].distance(self.places[next]), next)
                });
                queue.extend(
                    onward
                        .filter(|&(gone, next)| {
                            gone + self.places[next].distance(self.places[to]) <= length_m
                        })
                        .map(|(gone, next)| Reverse((gone.to_bits(), next))),
                );
            }
        }
        false
    }

    /// The lowest heights that are no lower than these, and no steeper than the grade.
    fn filled(&self, mut heights_m: Vec<f64>, grade: f64) -> Vec<f64> {
        let mut waiting: std::collections::VecDeque<usize> = (0..heights_m.len()).collect();
        while let Some(node) = waiting.pop_front() {
            for &(other, _) in &self.links[node] {
                let least_m =
                    heights_m[node] - grade * self.places[node].distance(self.places[other]);
                if least_m > heights_m[other] {
                    heights_m[other] = least_m;
                    waiting.push_back(other);
                }
            }
        }
        heights_m
    }

    /// Each street lies midway between all banks and all cuttings that keep the grade, or higher to clear water.
    pub fn graded(&self, land: &TownLand, grade: f64) -> Vec<Street> {
        // Heights are then rounded to 32 bits.
        let grade = grade * 0.995;
        let [banks, cuttings] = [1.0, -1.0].map(|sign| {
            self.filled(self.places.iter().map(|&at| sign * land.surface(at)).collect(), grade)
        });
        let least = |node: usize| {
            let wet = self.links[node]
                .iter()
                .flat_map(|&(other, _)| TownLand::along(self.places[node], self.places[other]))
                .filter(|&at| land.inland(at) < -2.0);
            let deck_m =
                wet.map(|at| land.surface(at)).reduce(f64::min).map(|level_m| level_m + HEADROOM_M);
            (0.5 * (banks[node] - cuttings[node])).max(deck_m.unwrap_or(f64::MIN))
        };
        let heights_m = self.filled((0..self.places.len()).map(least).collect(), grade);
        let street = |(kind, nodes): &(Kind, Vec<usize>)| Street {
            kind: *kind,
            name: String::new(),
            vertices: nodes
                .iter()
                .map(|&node| Vertex {
                    position_m: self.places[node].into(),
                    height_m: heights_m[node] as f32,
                    width_m: kind.width_m() as f32,
                })
                .collect(),
            is_bridge: nodes
                .windows(2)
                .map(|pair| {
                    TownLand::along(self.places[pair[0]], self.places[pair[1]])
                        .any(|at| land.inland(at) < -2.0)
                })
                .collect(),
        };
        self.ways.iter().map(street).collect()
    }
}
