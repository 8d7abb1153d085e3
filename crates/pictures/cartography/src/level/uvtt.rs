//! One floor as a Universal VTT map: its picture, and the very lines that its walls and doors were drawn on.

use super::signs::TILE;
use super::{Audience, FloorPlan};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use landwright_core::{Point, Result};
use landwright_geometry::line::between;
use serde_json::{Value, json};

fn point(at: Point) -> Value {
    let [x, y] = at.map(|at| (at * 1e4).round() / 1e4 + 0.0);
    json!({ "x": x, "y": y })
}

/// The parts of a ring that lie within a size (Liang and Barsky 1984).
fn clipped(ring: &[Point], size: [f64; 2]) -> Vec<Vec<Point>> {
    let mut lines: Vec<Vec<Point>> = Vec::new();
    for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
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

impl FloorPlan<'_> {
    /// The file's text, and its picture as a PNG. `pixels` lie along a tile.
    pub fn uvtt(
        &self,
        floor: usize,
        pixels: usize,
        audience: Audience,
    ) -> Result<(String, Vec<u8>)> {
        let png =
            self.picture(floor..floor + 1, audience, &Self::fonts())?.png(pixels as f64 / TILE)?;
        let [width, height] = [self.rect.width, self.rect.height];
        let walls = self
            .walls(floor)
            .into_iter()
            .flat_map(|ring| clipped(&ring, [width as f64, height as f64]));
        let portal = |(cell, is_turned): (usize, bool)| {
            let [x, y] = self.middle(cell);
            let [east, south] = if is_turned { [0.0, 0.5] } else { [0.5, 0.0] };
            let rotation = if is_turned { std::f64::consts::FRAC_PI_2 } else { 0.0 };
            json!({ "position": point([x, y]), "bounds": [point([x - east, y - south]), point([x + east, y + south])], "rotation": rotation, "closed": true, "freestanding": false })
        };
        let map = json!({
            "format": 0.3,
            "resolution": { "map_origin": { "x": 0, "y": 0 }, "map_size": { "x": width, "y": height }, "pixels_per_grid": pixels },
            "line_of_sight": walls.map(|line| line.into_iter().map(point).collect::<Value>()).collect::<Value>(),
            "objects_line_of_sight": [],
            "portals": self.doors(floor).map(portal).collect::<Value>(),
            "environment": { "baked_lighting": false, "ambient_light": "ffffffff" },
            "lights": [],
            "image": STANDARD.encode(&png),
        });
        Ok((format!("{map}\n"), png))
    }
}
