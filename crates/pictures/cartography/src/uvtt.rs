//! The Universal VTT format: a picture, with the lines that its walls and doors were drawn on. All count in squares.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use landwright_core::Point;
use landwright_geometry::line::between;
use serde_json::{Value, json};

fn point(at: Point) -> Value {
    let [x, y] = at.map(|at| (at * 1e4).round() / 1e4 + 0.0);
    json!({ "x": x, "y": y })
}

/// The parts of a line that lie within a size (Liang and Barsky 1984).
fn clipped(line: &[Point], size: [f64; 2]) -> Vec<Vec<Point>> {
    let mut lines: Vec<Vec<Point>> = Vec::new();
    for (&from, &to) in line.iter().zip(line.iter().skip(1)) {
        let [enter, leave] =
            (0..2).fold([0.0, 1.0], |[enter, leave]: [f64; 2], axis| match to[axis] - from[axis] {
                0.0 if (0.0..=size[axis]).contains(&from[axis]) => [enter, leave],
                0.0 => [1.0, 0.0],
                run => {
                    let [a, b] = [0.0, size[axis]].map(|edge| (edge - from[axis]) / run);
                    [enter.max(a.min(b)), leave.min(a.max(b))]
                }
            });
        if enter < leave {
            let [start, end] = [enter, leave]
                .map(|share| if share == 1.0 { to } else { between(from, to, share) });
            match lines.last_mut().filter(|line| line.last() == Some(&start)) {
                Some(line) => line.push(end),
                None => lines.push(vec![start, end]),
            }
        }
    }
    lines
}

#[derive(Default)]
pub struct Sight {
    pub walls: Vec<Vec<Point>>,
    /// Trunks, boulders and the like.
    pub objects: Vec<Vec<Point>>,
    /// The ends of each door, and whether it is shut.
    pub doors: Vec<([Point; 2], bool)>,
    /// The place of each, the squares that it reaches, and its colour.
    pub lights: Vec<(Point, (f64, u32))>,
}

impl Sight {
    /// `pixels` of the PNG lie along a square.
    pub fn document(
        &self,
        squares @ [width, height]: [usize; 2],
        pixels: usize,
        png: &[u8],
    ) -> String {
        let size = squares.map(|count| count as f64);
        let lines = |all: &[Vec<Point>]| {
            Value::from_iter(
                all.iter()
                    .flat_map(|line| clipped(line, size))
                    .map(|line| Value::from_iter(line.into_iter().map(point))),
            )
        };
        let portal = |&([from, to], is_shut): &([Point; 2], bool)| {
            let rotation = libm::atan2(to[1] - from[1], to[0] - from[0]);
            json!({ "position": point(between(from, to, 0.5)), "bounds": [point(from), point(to)], "rotation": rotation, "closed": is_shut, "freestanding": false })
        };
        let light = |&(at, (range, rgb)): &(Point, (f64, u32))| json!({ "position": point(at), "range": range, "intensity": 1, "color": format!("ff{rgb:06x}"), "shadows": true });
        let shown = self.doors.iter().filter(|(ends, _)| {
            ends.iter().all(|at| (0..2).all(|axis| (0.0..=size[axis]).contains(&at[axis])))
        });
        let map = json!({
            "format": 0.3,
            "resolution": { "map_origin": { "x": 0, "y": 0 }, "map_size": { "x": width, "y": height }, "pixels_per_grid": pixels },
            "line_of_sight": lines(&self.walls),
            "objects_line_of_sight": lines(&self.objects),
            "portals": shown.map(portal).collect::<Value>(),
            "environment": { "baked_lighting": false, "ambient_light": "ffffffff" },
            "lights": self.lights.iter().map(light).collect::<Value>(),
            "image": STANDARD.encode(png),
        });
        format!("{map}\n")
    }
}
