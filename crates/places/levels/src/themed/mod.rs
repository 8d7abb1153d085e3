//! Layouts that follow from what a place was dug for.
//!
//! The floor is cut into slots. A [`Scheme`] says which hold rooms and which are joined, and a [`Mason`] digs that.

mod mason;
mod scheme;

use crate::{Level, Space};
use landwright_core::{Class, hash};
use mason::Mason;
use scheme::Scheme;

/// A floor of more slots is no place for one evening, and gets scattered rooms.
const MOST_SLOTS: usize = 400;

/// The rows along the south side that the way in crosses.
const PORCH: usize = 3;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub enum Theme {
    Tomb,
    Keep,
    Mine,
    Temple,
    Lair,
    Sewer,
    Cavern,
    Any,
}

/// How a theme is laid out.
#[derive(Clone, Copy)]
struct Manner {
    /// The usual side of a slot.
    slot: usize,
    is_mirrored: bool,
    /// Whether two slots in its middle are one hall.
    has_nave: bool,
    /// The shares of the slots that stay rock, and that hold only a crossing.
    empty: f64,
    crossings: f64,
    /// The least and the greatest share of its slot's side that a room takes.
    fill: [f64; 2],
}

impl Theme {
    pub const BUILT: [Self; 6] =
        [Self::Tomb, Self::Keep, Self::Mine, Self::Temple, Self::Lair, Self::Sewer];

    /// For `Any`, one of those by chance.
    #[must_use]
    pub fn settled(self, seed: u64) -> Self {
        if self == Self::Any {
            Self::BUILT[(hash::salted(seed, "theme") % 6) as usize]
        } else {
            self
        }
    }

    /// Whether its walls are hewn or natural, with no masonry.
    pub fn is_rough(self) -> bool {
        matches!(self, Self::Mine | Self::Lair | Self::Cavern)
    }

    fn manner(self) -> Manner {
        let (slot, is_mirrored, has_nave, empty, crossings, fill) = match self {
            Self::Tomb => (10, true, false, 0.16, 0.12, [0.45, 0.9]),
            Self::Keep => (11, false, true, 0.0, 0.0, [0.7, 1.2]),
            Self::Mine => (11, false, false, 0.1, 0.2, [0.55, 0.9]),
            Self::Temple => (11, true, true, 0.1, 0.05, [0.6, 1.0]),
            Self::Sewer => (11, false, false, 0.08, 0.15, [0.65, 1.0]),
            Self::Lair | Self::Cavern | Self::Any => (11, false, false, 0.2, 0.1, [0.4, 1.1]),
        };
        Manner { slot, is_mirrored, has_nave, empty, crossings, fill }
    }
}

/// What is asked of a themed floor.
#[derive(Clone, Copy)]
pub struct Themed {
    pub theme: Theme,
    /// For each room. There are two at least.
    pub loops: f64,
    /// The share of the rooms that are more than rectangles.
    pub ornate: f64,
}

/// The cells of a floor that has been dug.
pub struct Laid {
    ends: [usize; 2],
    wet: Vec<usize>,
}

impl Themed {
    /// Digs nothing in a floor that is too small or too large. Only the first has a way in.
    pub fn dig(&self, space: &mut Space, is_first: bool) -> Option<Laid> {
        let ([width, height, _], manner) = (space.shape.0, self.theme.manner());
        let columns = (width / manner.slot).saturating_sub(usize::from(
            manner.is_mirrored && (width / manner.slot).is_multiple_of(2),
        ));
        let size = [columns, height.saturating_sub(PORCH) / manner.slot];
        if size[0].min(size[1]) < 3 || size[0] * size[1] > MOST_SLOTS {
            return None;
        }
        let scheme = Scheme::draw(size, manner, self.loops, &mut space.dice);
        Some(Mason { asked: *self, manner, scheme: &scheme, space }.dig(is_first))
    }
}

impl Level {
    /// Takes the ends and the water of each of its floors.
    pub fn adopt(&mut self, floors: &[Option<Laid>]) {
        let area = self.shape.flat().count();
        for (floor, Laid { ends, wet }) in
            floors.iter().enumerate().filter_map(|(floor, laid)| Some((floor, laid.as_ref()?)))
        {
            self.ends =
                [self.ends[0].or((floor == 0).then_some(ends[0])), Some(floor * area + ends[1])];
            if !wet.is_empty() && self.legend.is_empty() {
                self.legend.push(Class { name: "water".into(), colour: [0x5f, 0x93, 0x8a, 0xff] });
                self.classes = vec![0; self.tiles.len()];
            }
            wet.iter().for_each(|cell| self.classes[floor * area + cell] = 1);
        }
    }
}
