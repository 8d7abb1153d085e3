//! One floor as a Universal VTT map: its picture, and the very lines that its walls and doors were drawn on.

use super::signs::TILE;
use super::{Audience, FloorPlan};
use crate::uvtt::Sight;
use landwright_core::{Point, Result};

impl FloorPlan<'_> {
    /// The file's text, and its picture as a PNG. `pixels` lie along a tile.
    pub fn uvtt(
        &self,
        floor: usize,
        pixels: usize,
        audience: Audience,
    ) -> Result<(String, Vec<u8>)> {
        let seen = (audience == Audience::Players).then(|| self.level.as_seen());
        FloorPlan { level: seen.as_ref().unwrap_or(self.level), ..*self }
            .tabletop(floor, pixels, audience)
    }

    fn tabletop(
        &self,
        floor: usize,
        pixels: usize,
        audience: Audience,
    ) -> Result<(String, Vec<u8>)> {
        let png =
            self.picture(floor..floor + 1, audience, &Self::fonts())?.png(pixels as f64 / TILE)?;
        let door = |(cell, is_turned): (usize, bool)| {
            let ([x, y], [east, south]) =
                (self.middle(cell), if is_turned { [0.0, 0.5] } else { [0.5, 0.0] });
            ([[x - east, y - south], [x + east, y + south]], true)
        };
        let closed = |ring: Vec<Point>| [&ring[..], &ring[..ring.len().min(1)]].concat();
        let sight = Sight {
            walls: self.walls(floor).into_iter().map(closed).collect(),
            objects: Vec::new(),
            lights: self
                .props(floor)
                .filter_map(|prop| Some((self.middle(prop.cell), prop.kind.light()?)))
                .collect(),
            doors: self.doors(floor).map(door).collect(),
        };
        Ok((sight.document([self.rect.width, self.rect.height], pixels, &png), png))
    }
}
