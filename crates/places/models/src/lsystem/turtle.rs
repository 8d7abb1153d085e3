//! The turtle of the book's appendix. It starts at the origin and heads up, with west on its left.
//! A word that only turns with `+` and `-` stays in the plane of east and up.

use super::{Grammar, Word};
use crate::{Model, Paint, Stuff};
use glam::DVec3;

/// What `!` multiplies the width by, if it has no parameter.
const THINNING: f64 = 0.707;

pub struct Turtle<'a> {
    pub angle: f64,
    pub length: f64,
    pub width: f64,
    /// How far each line bends toward the ground.
    pub tropism: f64,
    /// The letters that draw a line, as `F` does.
    pub drawing: &'a str,
}

/// Lines that follow one another, with the width at each point.
#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    pub knots: Vec<(DVec3, f64)>,
    pub colour: usize,
}

#[derive(Debug, Default)]
pub struct Drawing {
    pub strokes: Vec<Stroke>,
    /// Each with its colour.
    pub polygons: Vec<(Vec<DVec3>, usize)>,
    pub end: DVec3,
}

#[derive(Clone, Copy)]
struct Pose {
    at: DVec3,
    /// Heading, left and up.
    axes: [DVec3; 3],
    width: f64,
    colour: usize,
    /// The one that ends here.
    stroke: Option<usize>,
}

/// Right angles are exact, so that curves on a lattice stay on it.
fn sin_cos(degrees: f64) -> (f64, f64) {
    let (sin, cos) = libm::sincos((degrees % 360.0).to_radians());
    if degrees % 90.0 == 0.0 { (sin.round(), cos.round()) } else { (sin, cos) }
}

impl Pose {
    /// Turns one axis toward another.
    fn turn(&mut self, from: usize, toward: usize, degrees: f64) {
        let ((sin, cos), a, b) = (sin_cos(degrees), self.axes[from], self.axes[toward]);
        (self.axes[from], self.axes[toward]) = (cos * a + sin * b, cos * b - sin * a);
    }

    fn bend(&mut self, tropism: f64) {
        let torque = self.axes[0].cross(-DVec3::Z);
        if let Some(axis) = torque.try_normalize().filter(|_| tropism != 0.0) {
            let (sin, cos) = libm::sincos(tropism * torque.length());
            self.axes = self
                .axes
                .map(|own| cos * own + sin * axis.cross(own) + (1.0 - cos) * axis.dot(own) * axis);
        }
    }

    fn draw(&mut self, to: DVec3, strokes: &mut Vec<Stroke>) {
        let goes_on = |&own: &usize| {
            strokes[own].colour == self.colour
                && strokes[own].knots.last().is_some_and(|knot| knot.0 == self.at)
        };
        let stroke = self.stroke.filter(goes_on).unwrap_or_else(|| {
            strokes.push(Stroke { knots: vec![(self.at, self.width)], colour: self.colour });
            strokes.len() - 1
        });
        strokes[stroke].knots.push((to, self.width));
        self.stroke = Some(stroke);
    }
}

impl Turtle<'_> {
    pub fn draw(&self, grammar: &Grammar, word: &Word) -> Drawing {
        let signs: Vec<char> =
            grammar.names.iter().map(|name| name.chars().next().unwrap_or_default()).collect();
        let mut pose = Pose {
            at: DVec3::ZERO,
            axes: [DVec3::Z, -DVec3::X, -DVec3::Y],
            width: self.width,
            colour: 0,
            stroke: None,
        };
        let (mut drawing, mut saved, mut open) =
            (Drawing::default(), Vec::new(), Vec::<Vec<DVec3>>::new());
        // Within a branch that `%` has cut, how deep.
        let mut cut = 0;
        for (symbol, parameters) in word.modules() {
            let (sign, given) = (signs[usize::from(symbol)], parameters.first().copied());
            if cut > 0 {
                cut += i32::from(sign == '[') - i32::from(sign == ']');
                if cut > 0 {
                    continue;
                }
            }
            let angle = given.unwrap_or(self.angle);
            match sign {
                '+' => pose.turn(0, 1, angle),
                '-' => pose.turn(0, 1, -angle),
                '&' => pose.turn(0, 2, -angle),
                '^' => pose.turn(0, 2, angle),
                '\\' => pose.turn(1, 2, -angle),
                '/' => pose.turn(1, 2, angle),
                '|' => pose.turn(0, 1, 180.0),
                '$' => {
                    let left = DVec3::Z.cross(pose.axes[0]).normalize_or(pose.axes[1]);
                    pose.axes = [pose.axes[0], left, pose.axes[0].cross(left)];
                }
                '[' => {
                    saved.push(pose);
                    pose.stroke = None;
                }
                ']' => pose = saved.pop().unwrap_or(pose),
                '{' => open.push(Vec::new()),
                '.' => open.last_mut().into_iter().for_each(|corners| corners.push(pose.at)),
                '}' => drawing.polygons.extend(
                    open.pop()
                        .filter(|corners| corners.len() > 2)
                        .map(|corners| (corners, pose.colour)),
                ),
                '!' => pose.width = given.unwrap_or(THINNING * pose.width).abs(),
                '\'' => {
                    pose.colour =
                        given.map_or(pose.colour.saturating_add(1), |colour| colour as usize)
                }
                '%' => cut = 1,
                _ if "fG".contains(sign) || self.drawing.contains(sign) => {
                    let to = pose.at + given.unwrap_or(self.length) * pose.axes[0];
                    match open.last_mut() {
                        Some(_) if sign == 'G' => {}
                        Some(corners) => {
                            corners.extend(corners.is_empty().then_some(pose.at));
                            corners.push(to);
                        }
                        None if self.drawing.contains(sign) => pose.draw(to, &mut drawing.strokes),
                        None => {}
                    }
                    pose.at = to;
                    pose.bend(if open.is_empty() { self.tropism } else { 0.0 });
                }
                _ => {}
            }
        }
        Drawing { end: pose.at, ..drawing }
    }
}

impl Drawing {
    /// The book counts widths in points of its page, and lengths in no unit. Where the widest line would hide the
    /// drawing, this thins all alike, and gives the factor.
    pub fn thin_to_fit(&mut self) -> Option<f64> {
        /// The widest line over the drawing's size: the most that is meant, and that of a stout trunk.
        const MOST: f64 = 0.5;
        const TRUNK: f64 = 0.04;
        let knots = || self.strokes.iter().flat_map(|stroke| &stroke.knots);
        let [low, high] =
            [DVec3::min, DVec3::max].map(|pick| knots().map(|knot| knot.0).reduce(pick));
        let size = (high? - low?).max_element();
        let widest = knots().map(|knot| knot.1).fold(0.0, f64::max);
        let factor = Some(TRUNK * size / widest)
            .filter(|_| size > 0.0 && widest > MOST * size && self.lines() > 2)?;
        self.strokes
            .iter_mut()
            .flat_map(|stroke| &mut stroke.knots)
            .for_each(|knot| knot.1 *= factor);
        Some(factor)
    }

    pub fn lines(&self) -> usize {
        self.strokes.iter().map(|stroke| stroke.knots.len() - 1).sum()
    }

    /// Lines are tubes of bark, and polygons are leaves. `colour` gives the sRGB of a colour's number.
    pub fn model(&self, colour: impl Fn(usize) -> u32) -> Model {
        let (mut model, sides) = (Model::default(), if self.lines() > 50_000 { 3 } else { 6 });
        for stroke in &self.strokes {
            let knots: Vec<_> = stroke
                .knots
                .iter()
                .map(|&(at, width)| (at.as_vec3(), 0.5 * width as f32))
                .collect();
            model.tube(&knots, sides, Paint::new(Stuff::Bark, colour(stroke.colour)));
        }
        for (corners, own) in &self.polygons {
            model.face(
                &corners.iter().map(|corner| corner.as_vec3()).collect::<Vec<_>>(),
                Paint::new(Stuff::Leaf, colour(*own)),
            );
        }
        model
    }
}
