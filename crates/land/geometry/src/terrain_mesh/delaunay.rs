//! A Delaunay triangulation of samples within a rectangle, which grows by flips (Lawson 1977).

use super::Sample;

/// The twin of a side on the rim.
const NONE: u32 = u32::MAX;

/// Side `k` runs from corner `k` to the next, and has the number 4 × the triangle's + `k`.
#[derive(Clone, Copy)]
pub struct Triangle {
    pub corners: [u32; 3],
    twins: [u32; 3],
}

pub struct Delaunay {
    pub samples: Vec<Sample>,
    pub triangles: Vec<Triangle>,
    /// Triangles around the newest sample, whose far sides are still to be tested.
    untested: Vec<usize>,
}

/// Twice the area, positive if it runs anticlockwise from above. Rows run south.
#[inline]
pub fn area(a: Sample, b: Sample, c: Sample) -> i64 {
    i64::from(b[1] - a[1]) * i64::from(c[0] - a[0])
        - i64::from(b[0] - a[0]) * i64::from(c[1] - a[1])
}

#[inline]
fn is_in_circle([a, b, c]: [Sample; 3], p: Sample) -> bool {
    let lift = |at: Sample| i64::from(at[0] - p[0]).pow(2) + i64::from(at[1] - p[1]).pow(2);
    lift(a) * area(p, b, c) + lift(b) * area(p, c, a) + lift(c) * area(p, a, b) > 0
}

fn side(triangle: usize, number: u32) -> u32 {
    4 * triangle as u32 + number
}

impl Delaunay {
    /// `corners` run anticlockwise.
    pub fn new(corners: [Sample; 4]) -> Self {
        let halves = [([0, 1, 2], side(1, 2)), ([2, 3, 0], side(0, 2))];
        let triangles =
            halves.map(|(corners, twin)| Triangle { corners, twins: [NONE, NONE, twin] });
        Self { samples: corners.into(), triangles: triangles.into(), untested: Vec::new() }
    }

    #[inline]
    pub fn corners(&self, triangle: usize) -> [Sample; 3] {
        self.triangles[triangle].corners.map(|corner| self.samples[corner as usize])
    }

    /// The areas that `at` spans with each side. None is negative if the triangle holds it.
    #[inline]
    fn areas(&self, triangle: usize, at: Sample) -> [i64; 3] {
        let [a, b, c] = self.corners(triangle);
        [area(a, b, at), area(b, c, at), area(c, a, at)]
    }

    /// A triangle that holds `at`, by a walk from the newest.
    pub fn locate(&self, at: Sample) -> usize {
        let mut triangle = self.triangles.len() - 1;
        while let Some(exit) = self.areas(triangle, at).iter().position(|&area| area < 0) {
            triangle = self.triangles[triangle].twins[exit] as usize / 4;
        }
        triangle
    }

    /// The ends and the twin of the side that comes so many steps after another.
    #[inline]
    fn after(&self, side: u32, steps: usize) -> ([u32; 2], u32) {
        let Triangle { corners, twins } = &self.triangles[side as usize / 4];
        let k = (side as usize % 4 + steps) % 3;
        ([corners[k], corners[(k + 1) % 3]], twins[k])
    }

    /// Writes a triangle, and tells the twins of the sides `told` where it is.
    #[inline]
    fn set(&mut self, slot: usize, triangle: Triangle, told: &[u32]) {
        match self.triangles.get_mut(slot) {
            Some(old) => *old = triangle,
            None => self.triangles.push(triangle),
        }
        for &number in told {
            let twin = triangle.twins[number as usize];
            if twin != NONE {
                self.triangles[twin as usize / 4].twins[twin as usize % 4] = side(slot, number);
            }
        }
    }

    /// Adds a new sample that `within` holds, and shows `changed` each triangle that then has it as a corner.
    pub fn insert(&mut self, at: Sample, within: usize, mut changed: impl FnMut(&Self, usize)) {
        let new = self.samples.len() as u32;
        self.samples.push(at);
        self.fan(new, within);
        while let Some(near) = self.untested.pop() {
            let Triangle { corners: [_, a, b], twins: [before, across, behind] } =
                self.triangles[near];
            if across != NONE {
                let ([_, far], first) = self.after(across, 1);
                let (_, second) = self.after(across, 2);
                if is_in_circle(self.corners(near), self.samples[far as usize]) {
                    let other = across as usize / 4;
                    self.set(
                        near,
                        Triangle { corners: [new, a, far], twins: [before, first, side(other, 0)] },
                        &[1],
                    );
                    self.set(
                        other,
                        Triangle { corners: [new, far, b], twins: [side(near, 2), second, behind] },
                        &[1, 2],
                    );
                    self.untested.extend([near, other]);
                    continue;
                }
            }
            changed(self, near);
        }
    }

    /// Joins a new sample to the sides around it: those of its triangle, or of the two that it lies between.
    fn fan(&mut self, new: u32, within: usize) {
        let (next, first) = (self.triangles.len(), side(within, 0));
        let split =
            self.areas(within, self.samples[new as usize]).iter().position(|&area| area == 0);
        let (count, slots, sides) = match split.map(|k| (k, self.triangles[within].twins[k])) {
            None => (3, [within, next, next + 1, 0], [0, 1, 2, 0].map(|k| self.after(first, k))),
            Some((k, NONE)) => {
                (2, [within, next, 0, 0], [1, 2, 0, 0].map(|step| self.after(first, k + step)))
            }
            Some((k, twin)) => {
                let sides = [(first, k + 1), (first, k + 2), (twin, 1), (twin, 2)];
                (
                    4,
                    [within, twin as usize / 4, next, next + 1],
                    sides.map(|(side, steps)| self.after(side, steps)),
                )
            }
        };
        for (index, &([from, to], across)) in sides[..count].iter().enumerate() {
            let is_open = |end: usize| count == 2 && index == end;
            let before =
                if is_open(0) { NONE } else { side(slots[(index + count - 1) % count], 2) };
            let behind = if is_open(1) { NONE } else { side(slots[(index + 1) % count], 0) };
            self.set(
                slots[index],
                Triangle { corners: [new, from, to], twins: [before, across, behind] },
                &[1],
            );
        }
        self.untested.extend(&slots[..count]);
    }
}
