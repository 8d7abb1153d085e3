//! Parallels and meridians.

use super::Style;
use super::page::Page;
use crate::svg::Trace;
use landwright_core::Point;

/// Steps that a sheet may use, in seconds of arc.
const STEPS: [i64; 16] =
    [1, 2, 5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 18_000, 36_000, 108_000];

/// Where the map lies on its globe.
#[derive(Clone, Copy)]
pub struct Globe {
    /// A place on the map, and its longitude and latitude.
    pub middle_m: Point,
    pub middle: [f64; 2],
    pub degree_m: f64,
    /// Whether meridians draw together toward the pole, as in Sanson's projection.
    pub converges: bool,
}

impl Globe {
    fn width_m(&self, latitude: f64) -> f64 {
        self.degree_m * if self.converges { libm::cos(latitude.to_radians()).max(0.1) } else { 1.0 }
    }

    fn degrees(&self, [x, y]: Point) -> [f64; 2] {
        let latitude = self.middle[1] + (y - self.middle_m[1]) / self.degree_m;
        [self.middle[0] + (x - self.middle_m[0]) / self.width_m(latitude), latitude]
    }
}

/// A line from one edge of the map to the other, and its figures.
pub struct Rule {
    pub line: Vec<Point>,
    pub text: String,
    pub is_meridian: bool,
}

fn figures(seconds: i64, step: i64, [positive, negative]: [char; 2]) -> String {
    let (size, side) = (seconds.abs(), if seconds < 0 { negative } else { positive });
    let parts = [
        (1, format!("{}°", size / 3600)),
        (3600, format!("{:02}′", size / 60 % 60)),
        (60, format!("{:02}″", size % 60)),
    ];
    let shown =
        parts.into_iter().filter(|(unit, _)| *unit == 1 || step < *unit).map(|(_, part)| part);
    shown.chain((seconds != 0).then(|| format!(" {side}"))).collect()
}

pub fn rules(page: &Page) -> Vec<Rule> {
    let (globe, [width, height]) = (page.design.globe, page.size);
    let corners = [[0.0, 0.0], [width, 0.0], [0.0, height], [width, height]]
        .map(|corner| globe.degrees(page.position_m(corner)));
    let wish = width.max(height) / page.units_per_metre / globe.degree_m * 3600.0 / 7.0;
    let step =
        STEPS.into_iter().find(|&step| step as f64 >= wish).unwrap_or(STEPS[STEPS.len() - 1]);
    let marks = |axis: usize, most: f64| {
        let degrees =
            corners.iter().map(|corner| corner[axis].clamp(-most, most) * 3600.0 / step as f64);
        (degrees.clone().fold(f64::MAX, f64::min).ceil() as i64
            ..=degrees.fold(f64::MIN, f64::max).floor() as i64)
            .map(move |mark| mark * step)
    };
    let parallels = marks(1, 90.0).map(|seconds| {
        let [_, y] = page.point([
            0.0,
            globe.middle_m[1] + (seconds as f64 / 3600.0 - globe.middle[1]) * globe.degree_m,
        ]);
        Rule {
            line: vec![[0.0, y], [width, y]],
            text: figures(seconds, step, ['N', 'S']),
            is_meridian: false,
        }
    });
    let meridians = marks(0, 180.0).map(|seconds| {
        let point = |part: u8| {
            let position_m @ [_, y] = page.position_m([0.0, height * f64::from(part) / 16.0]);
            page.point([
                globe.middle_m[0]
                    + (seconds as f64 / 3600.0 - globe.middle[0])
                        * globe.width_m(globe.degrees(position_m)[1]),
                y,
            ])
        };
        Rule {
            line: (0..=16).map(point).collect(),
            text: figures(seconds, step, ['E', 'W']),
            is_meridian: true,
        }
    });
    parallels.chain(meridians).filter(|_| page.design.style != Style::Fantasy).collect()
}

pub fn lines(page: &Page) -> String {
    let (rules, mut out) = (rules(page), String::new());
    let colour =
        if page.design.style == Style::Political { page.theme.coast } else { page.theme.ink };
    Trace::of_lines(rules.iter().map(|rule| &rule.line)).stroke(
        &mut out,
        colour,
        0.4,
        r#"stroke-opacity="0.6""#,
    );
    out
}
