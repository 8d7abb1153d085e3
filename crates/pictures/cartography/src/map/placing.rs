//! Finds room for labels, one at a time, after the rules of Imhof (1975).

use super::page::Page;
use crate::fonts::Typesetting;
use crate::lines::{across, averaged, offset, paced, shifted};
use landwright_core::Point;
use landwright_geometry::line::{distance, length};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

/// The top left and the bottom right corner.
pub type Bounds = [Point; 2];

/// The width of the squares in which lines are noted.
const GRAIN: f64 = 2.0;

/// Kept clear around each label, and along the map's edge.
const CLEARANCE: f64 = 0.8;
const INSET: f64 = 5.0;

/// Between the points of a curved label's line.
const STEP: f64 = 4.0;

/// In place of a label's number, for what never gives way.
const SYMBOL: usize = usize::MAX;

/// A way to set a label.
#[derive(Clone)]
pub struct Spot {
    pub setting: Typesetting,
    /// Through the middle of its small letters, from left to right. With two points it is level.
    pub line: Vec<Point>,
    pub cost: f64,
}

pub struct Label {
    pub id: String,
    pub spot: Spot,
    pub colour: &'static str,
    /// Whether it keeps its place against an edited one.
    pub is_firm: bool,
}

pub struct Layout {
    pub labels: Vec<Option<Label>>,
    taken: RTree<GeomWithData<Rectangle<Point>, usize>>,
    size: Point,
    /// How much a label minds each square.
    lines: Vec<u8>,
    columns: usize,
}

impl Spot {
    pub fn level(setting: &Typesetting, [x, y]: Point, cost: f64) -> Self {
        Self {
            line: vec![[x - 0.5 * setting.width, y], [x + 0.5 * setting.width, y]],
            setting: setting.clone(),
            cost,
        }
    }

    /// How far the baseline lies below its line.
    fn drop(&self) -> f64 {
        0.27 * self.setting.size
    }

    pub fn baseline(&self) -> Vec<Point> {
        offset(&self.line, |_| self.drop())
    }

    /// Boxes that cover it to this share of the face's whole height.
    fn boxes(&self, share: f64) -> Vec<Bounds> {
        let up = share * (self.setting.ascent - self.drop()) + CLEARANCE;
        let down = share * (self.setting.descent + self.drop()) + CLEARANCE;
        // A curved one is covered by the upright boxes of its tilted letters.
        let (reach, last) = ((self.setting.size / STEP).ceil() as usize, self.line.len() - 1);
        let cover = |first: usize| {
            let corners = [first, last.min(first + reach)].map(|index| {
                let (at, [east, south]) = (self.line[index], across(&self.line, index));
                let slant =
                    (0.1 * self.setting.size + CLEARANCE) * if index == first { -1.0 } else { 1.0 };
                [-up, down].map(|by| shifted(shifted(at, [east, south], by), [south, -east], slant))
            });
            [f64::min as fn(f64, f64) -> f64, f64::max].map(|pick| {
                [0, 1].map(|axis| {
                    corners.as_flattened().iter().map(|at| at[axis]).fold(corners[0][0][axis], pick)
                })
            })
        };
        (0..=last.saturating_sub(reach)).map(cover).collect()
    }
}

fn envelope([low, high]: Bounds) -> AABB<Point> {
    AABB::from_corners(low, high)
}

impl Layout {
    pub fn new(page: &Page) -> Self {
        let [columns, rows] = page.size.map(|side| (side / GRAIN) as usize + 1);
        Self {
            labels: Vec::new(),
            taken: RTree::new(),
            size: page.size,
            lines: vec![0; columns * rows],
            columns,
        }
    }

    pub fn note_line(&mut self, line: &[Point], weight: u8) {
        for [x, y] in paced(line, 0.5 * GRAIN)
            .into_iter()
            .filter(|at| (0..2).all(|axis| (0.0..self.size[axis]).contains(&at[axis])))
        {
            let square =
                &mut self.lines[(y / GRAIN) as usize * self.columns + (x / GRAIN) as usize];
            *square = weight.max(*square);
        }
    }

    /// The mean weight of the lines within a box.
    pub fn clutter(&self, [low, high]: Bounds) -> f64 {
        let [[left, top], [right, bottom]] = [low, high].map(|corner| {
            [0, 1].map(|axis| (corner[axis].clamp(0.0, self.size[axis]) / GRAIN) as usize)
        });
        let sum: u32 = (top..=bottom)
            .flat_map(|row| &self.lines[row * self.columns..][left..=right])
            .map(|&weight| u32::from(weight))
            .sum();
        f64::from(sum) / ((right - left + 1) * (bottom - top + 1)) as f64
    }

    /// Whether a box meets a symbol or a label.
    pub fn meets(&self, bounds: Bounds) -> bool {
        self.taken.locate_in_envelope_intersecting(&envelope(bounds)).next().is_some()
    }

    /// Whether a box meets a symbol, or the ink of a label.
    pub fn hides(&self, bounds: Bounds) -> bool {
        self.taken.locate_in_envelope_intersecting(&envelope(bounds)).any(|taken| {
            let (low, high) = (taken.geom().lower(), taken.geom().upper());
            let spare = if taken.data == SYMBOL {
                0.0
            } else {
                0.17 * (high[1] - low[1]).min(high[0] - low[0])
            };
            low[1] + spare < bounds[1][1] && high[1] - spare > bounds[0][1]
        })
    }

    pub fn add_symbol(&mut self, [low, high]: Bounds) {
        self.taken.insert(GeomWithData::new(Rectangle::from_corners(low, high), SYMBOL));
    }

    /// The labels that a spot would cover, unless it leaves the map, or covers what does not give way.
    pub fn rivals(&self, spot: &Spot) -> Option<Vec<usize>> {
        let mut rivals = Vec::new();
        for [low, high] in spot.boxes(1.0) {
            if (0..2).any(|axis| low[axis] < INSET || high[axis] > self.size[axis] - INSET) {
                return None;
            }
            for taken in self.taken.locate_in_envelope_intersecting(&envelope([low, high])) {
                self.labels.get(taken.data)?.as_ref().filter(|label| !label.is_firm)?;
                rivals.extend((!rivals.contains(&taken.data)).then_some(taken.data));
            }
        }
        Some(rivals)
    }

    /// The best spot that covers no label, or if it `may_evict` the fewest. `dislike` adds to the cost of a box.
    pub fn choose(
        &self,
        mut spots: Vec<Spot>,
        may_evict: bool,
        dislike: impl Fn(Bounds) -> f64,
    ) -> Option<Spot> {
        spots.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let mut best: Option<Spot> = None;
        for spot in spots {
            if best.as_ref().is_some_and(|best| best.cost <= spot.cost) {
                break;
            }
            let Some(rivals) = self.rivals(&spot).filter(|rivals| may_evict || rivals.is_empty())
            else {
                continue;
            };
            let clutter = spot.boxes(0.55).iter().map(|&bounds| self.clutter(bounds)).sum::<f64>()
                / spot.boxes(0.55).len() as f64;
            let cost = spot.cost
                + 100.0 * rivals.len() as f64
                + 5.0 * clutter
                + spot.boxes(1.0).into_iter().map(&dislike).sum::<f64>();
            best = best.filter(|best| best.cost <= cost).or(Some(Spot { cost, ..spot }));
        }
        best
    }

    /// Returns its number.
    pub fn add(&mut self, label: Label) -> usize {
        for [low, high] in label.spot.boxes(1.0) {
            self.taken
                .insert(GeomWithData::new(Rectangle::from_corners(low, high), self.labels.len()));
        }
        self.labels.push(Some(label));
        self.labels.len() - 1
    }

    pub fn remove(&mut self, number: usize) -> Option<Label> {
        let label = self.labels[number].take()?;
        for [low, high] in label.spot.boxes(1.0) {
            self.taken.remove(&GeomWithData::new(Rectangle::from_corners(low, high), number));
        }
        Some(label)
    }
}

/// Around a symbol, at up to so many distances. Right and above are best.
pub fn beside(setting: &Typesetting, [x, y]: Point, reach: f64, rings: usize) -> Vec<Spot> {
    const SIDES: [(f64, f64, f64); 12] = [
        (1.0, -0.45, 0.0),
        (1.0, 0.0, 0.05),
        (1.0, 0.5, 0.15),
        (-1.0, -0.45, 0.2),
        (-1.0, 0.0, 0.25),
        (-1.0, 0.5, 0.3),
        (0.0, -1.0, 0.2),
        (0.0, 1.0, 0.3),
        (0.6, -1.0, 0.3),
        (-0.6, -1.0, 0.4),
        (0.6, 1.0, 0.4),
        (-0.6, 1.0, 0.5),
    ];
    let drop = 0.27 * setting.size;
    let spot = |ring: usize, (east, south, cost): (f64, f64, f64)| {
        let gap = reach + CLEARANCE + 0.1 + 6.0 * ring as f64;
        let rise = if south < 0.0 { setting.descent + drop } else { setting.ascent - drop };
        Spot::level(
            setting,
            [x + east * (gap + 0.1 * setting.size + 0.5 * setting.width), y + south * (gap + rise)],
            cost + 3.0 * ring as f64,
        )
    };
    (0..rings).flat_map(|ring| SIDES.map(|side| spot(ring, side))).collect()
}

fn readable(mut line: Vec<Point>) -> Vec<Point> {
    if line[line.len() - 1][0] < line[0][0] {
        line.reverse();
    }
    line
}

/// On either side of a line's straighter stretches.
pub fn along(setting: &Typesetting, line: &[Point]) -> Vec<Spot> {
    let course = paced(&averaged(&averaged(&paced(line, STEP), 6), 4), STEP);
    let (count, mut spots) = ((setting.width / STEP).ceil() as usize + 2, Vec::new());
    for (first, stretch) in course.windows(count).enumerate().step_by(2) {
        let normals: Vec<Point> = (0..count).map(|index| across(stretch, index)).collect();
        let turning: f64 = normals.windows(2).map(|pair| distance(pair[0], pair[1])).sum();
        let off_middle = (first + count / 2) as f64 / course.len() as f64 - 0.55;
        for (gap, cost) in [(-0.85, 0.0), (0.9, 0.25), (-1.2, 0.3), (1.25, 0.55)]
            .into_iter()
            .filter(|_| turning < 0.9)
        {
            let line = offset(&readable(stretch.into()), |_| gap * setting.size);
            spots.push(Spot {
                setting: setting.clone(),
                line,
                cost: cost + turning + 1.5 * off_middle.abs() + 0.4 * normals[count / 2][0].abs(),
            });
        }
    }
    // On the inside of a bend the baseline is shorter, and the last letters would run out of their room.
    spots.retain(|spot| length(&spot.baseline()) >= setting.width);
    spots
}

/// Arcs across an area, which follow its length. `points` sample it, and `spill` is the share that may lie outside.
pub fn within(
    setting: &Typesetting,
    points: &[Point],
    (is_inside, spill): (&dyn Fn(Point) -> bool, f64),
    cost: f64,
) -> Vec<Spot> {
    const MOST_CENTRES: usize = 260;
    let mean =
        |value: &dyn Fn(&Point) -> f64| points.iter().map(value).sum::<f64>() / points.len() as f64;
    let middle = [mean(&|at| at[0]), mean(&|at| at[1])];
    let [xx, yy, xy] = [(0, 0), (1, 1), (0, 1)]
        .map(|(a, b)| mean(&|at| (at[a] - middle[a]) * (at[b] - middle[b])));
    let stretch = libm::hypot(xx - yy, 2.0 * xy) / (xx + yy + 1e-9);
    let tilt = (0.5 * libm::atan2(2.0 * xy, xx - yy) * (1.6 * stretch).min(1.0)).clamp(-1.1, 1.1);
    let steps = (setting.width / STEP).ceil() as i32 / 2 + 1;
    let arc = |(angle, bend, dislike): (f64, f64, f64)| {
        let (sin, cos) = libm::sincos(angle);
        let point = |step: i32| {
            let run = f64::from(step) * STEP;
            let sag = 0.5 * bend * run * run / setting.width.max(120.0);
            shifted([cos * run, sin * run], [-sin, cos], sag)
        };
        let line: Vec<Point> = (-steps..=steps).map(point).collect();
        let mut edges = [-0.45, 0.45].map(|side| offset(&line, |_| side * setting.size)).concat();
        // The ends are the likeliest to lie outside.
        edges.sort_by(|a, b| distance(*b, [0.0; 2]).total_cmp(&distance(*a, [0.0; 2])));
        (line, edges, dislike)
    };
    let arcs = [(tilt, 0.35, 0.0), (tilt, -0.35, 0.05), (0.4 * tilt, 0.25, 0.1), (0.0, -0.25, 0.2)];
    let (arcs, mut spots) = (arcs.map(arc), Vec::new());
    for &centre in points.iter().step_by(points.len().div_ceil(MOST_CENTRES).max(1)) {
        let moved = |&way: &Point| shifted(centre, way, 1.0);
        for (line, edges, dislike) in &arcs {
            let too_many = (spill * edges.len() as f64) as usize + 1;
            let strays = edges.iter().map(moved).filter(|&at| !is_inside(at)).take(too_many);
            let outside = strays.count() as f64 / edges.len() as f64;
            let off_middle = distance(centre, middle) / (xx + yy + 1.0).sqrt();
            spots.extend((outside < spill).then(|| Spot {
                setting: setting.clone(),
                line: line.iter().map(moved).collect(),
                cost: cost + dislike + 5.0 * outside + 0.8 * off_middle,
            }));
        }
    }
    spots
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Style;
    use crate::fonts::{Cut, Fonts};

    #[test]
    fn a_name_beside_a_bend_stays_within_the_room_that_it_took() {
        let setting = Fonts::new(Style::Fantasy, None).set("Wegesen", Cut::Italic, 12.0, 0.08);
        for radius in [60.0, 70.0, 90.0, 200.0] {
            let bend = |step: i32| libm::sincos(f64::from(step) * 0.02);
            let river = Vec::from_iter((0..300).map(bend).map(|(y, x)| [radius * x, radius * y]));
            let spots = along(&setting, &river);
            assert!(!spots.is_empty(), "{radius}");
            assert!(spots.iter().all(|spot| length(&spot.baseline()) >= setting.width), "{radius}");
        }
    }
}
