//! A passage along a line that the user has drawn.

use super::{Cave, Caving, WALL};
use crate::Volume;
use glam::{Vec2, Vec3};
use landwright_core::{Error, Point, Result};

/// A passage swells and narrows by this share, over about so many of its knots.
const SWELLING: (f32, f32) = (0.2, 7.0);

impl Caving<'_> {
    /// From the ground at the first point, with a floor that rises by `rise` in all. It ends in a chamber, or where it
    /// comes out of the ground again.
    pub fn drawn(&self, volume: &Volume, points_m: &[Point], rise: f32) -> Result<Cave> {
        let corner = [volume.grid.rect.x, volume.grid.rect.y];
        let mut line = Vec::new();
        for &at in points_m {
            if !volume.grid.holds(at) {
                let [[west, south], [east, north]] = volume.grid.bounds_m();
                let help = format!(
                    "keep it within ({west:.0}, {south:.0}) and ({east:.0}, {north:.0}), or give the `volume` another `center`"
                );
                return Err(Error::input(
                    format!("the passage leaves the volume at ({:.0}, {:.0})", at[0], at[1]),
                    help,
                ));
            }
            let index = volume.grid.lattice.index(at);
            line.push(Vec2::from([0, 1].map(|axis| (index[axis] - corner[axis] as f64) as f32)));
        }
        let length: f32 = line.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let usual = self.knot(Vec3::ZERO, self.width, self.width);
        if length < 2.0 * usual.half_width {
            return Err(Error::input(
                "this passage is shorter than it is wide",
                "give it two or more points, in metres, from its mouth inward",
            ));
        }
        if rise.abs() > self.grade * length {
            let help = format!(
                "use a `rise` of at most {:.0} m, a longer line, or a greater `max_grade`",
                (self.grade * length * volume.cell_m()).floor()
            );
            return Err(Error::input("this passage is too steep to walk", help));
        }
        let (floor, steps) = (
            volume.tree.top(line[0].round().as_ivec2().to_array()),
            (length / usual.half_width) as usize,
        );
        let (mut way, mut has_roof, mut is_open) = (Vec::new(), false, false);
        for step in 0..=steps {
            let share = step as f32 / steps as f32;
            let at = along(&line, share * length).extend(floor + share * rise);
            let girth = 1.0
                + SWELLING.0
                    * libm::sinf(step as f32 * std::f32::consts::TAU / SWELLING.1)
                    * libm::sinf(0.37 * step as f32);
            let knot = self.knot(at, girth * self.width, girth * self.width);
            let cover = volume.ground_at(at) - at.z;
            if cover < -WALL || at.z < 2.0 * WALL {
                break;
            }
            way.push(knot);
            is_open = cover < knot.reach()[1] + WALL;
            has_roof |= !is_open;
            if has_roof && cover < 0.5 {
                break;
            }
        }
        let (true, &[.., before, end]) = (has_roof, &way[..]) else {
            let help = "start it at the foot of a slope and lead it into the hill, or give it a `rise` below 0";
            return Err(Error::input("this passage never gets under the ground", help));
        };
        let mut chamber = self.knot(end.at, self.chamber, 0.5 * self.chamber);
        if is_open || volume.ground_at(end.at) - end.at.z < chamber.reach()[0] + chamber.reach()[1]
        {
            chamber = end;
        }
        let lobe = super::Knot { at: end.at.lerp(before.at.with_z(end.at.z), 0.5), ..chamber };
        Ok(Cave { ways: vec![way], chambers: vec![[chamber, lobe]], is_flooded: false })
    }
}

/// The place so far along a line.
fn along(line: &[Vec2], mut way: f32) -> Vec2 {
    for pair in line.windows(2) {
        let length = pair[0].distance(pair[1]);
        if way < length {
            return pair[0].lerp(pair[1], way / length);
        }
        way -= length;
    }
    line[line.len() - 1]
}
