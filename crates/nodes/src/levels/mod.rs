//! Nodes that dig levels of tiles, and the parameters that they share.

/// Declares a node that gives a level.
macro_rules! level_node {
    ($(#[doc = $doc:literal])* pub struct $name:ident($op:literal) $fields:tt example $example:expr) => {
        node! {
            $(#[doc = $doc])*
            pub struct $name($op, Global("a level has outer walls; leave `endless` out, and set `tiles` under [world]")) $fields
            outputs {
                /// The level.
                level: Levels,
            }
            memory { memory::level }
            example $example
        }
    };
}

pub mod ant;
pub mod bsp;
pub mod connect;
pub mod dilate;
pub mod drunkard;
pub mod grow_regions;
pub mod level;
pub mod locks;
pub mod pieces;
pub mod stock;
pub mod tunnels;

use crate::prelude::*;
use landwright_levels::rooms::Works;
use landwright_levels::themed::Theme;
use landwright_levels::world::{blank, over_half};
use landwright_levels::{Level, Space};

params! {
    /// The level that a method starts from.
    pub struct Canvas {
        /// A level to go on with. Left out, it is solid rock, of the size of `tiles` under `[world]`.
        level: Option<Levels>,
        /// For a new level: its storeys, each of which is dug on its own.
        floors: Option<usize> => usual(1, 5) hard(1, 256),
        /// For a new level: its height in tiles, which makes it 3D.
        layers: Option<usize> => usual(8, 64) hard(3, 1024),
    }
}

params! {
    /// Where a method acts, and its luck.
    pub struct Digging {
        /// Only tiles where this is ½ or more may change.
        mask: Field = 1 => hard(0, 1),
        salt: Seed,
    }
}

params! {
    /// How rooms are joined.
    pub struct Corridors {
        /// What a corridor pays for a step through rock.
        rock_cost: usize = 5 => usual(2, 12) hard(1, 255),
        /// What it pays for a step over open floor. The less, the more corridors share.
        floor_cost: usize = 1 => usual(1, 4) hard(1, 255),
        /// What it pays to break a room's wall.
        wall_cost: usize = 16 => usual(5, 30) hard(1, 255),
        /// The share of the large rooms that have pillars, or their corners cut.
        ornate: f64 = 0.35 => hard(0, 1),
        /// What the place was dug for, which `stock` follows. It gives `tunnels` a layout of its own too.
        theme: Option<Choice<Theme>>,
    }
}

impl Corridors {
    fn theme(&self, digging: &Digging) -> Option<Theme> {
        self.theme.as_ref().map(|theme| theme.0.settled(digging.salt.0))
    }

    fn works(&self) -> Works {
        let [rock, floor, wall] =
            [self.rock_cost, self.floor_cost, self.wall_cost].map(|cost| cost as u8);
        Works { rock, floor, wall, ornate: self.ornate }
    }
}

impl Canvas {
    pub fn is_plain(&self) -> bool {
        self.level.is_none() && self.floors.is_none() && self.layers.is_none()
    }

    pub fn check(&self, cx: &Context) -> Result<()> {
        let key = if self.layers.is_some() { "layers" } else { "floors" };
        match (&self.level, self.floors, self.layers) {
            (None, Some(_), Some(_)) => Err(cx.invalid(
                key,
                "a level has either `floors` or `layers`",
                "keep `floors` for storeys with stairs, or `layers` for 3D",
            )),
            (Some(_), ..) if self.floors.or(self.layers).is_some() => Err(cx.invalid(
                key,
                format!("`{key}` is for a new level, and this node goes on with one"),
                "set it on the first node of the chain",
            )),
            _ => Ok(()),
        }
    }

    pub fn open(&self, cx: &Context) -> Result<Level> {
        self.check(cx)?;
        match &self.level {
            Some(levels) => levels.unlocked(cx.engine),
            None => blank(
                &cx.frame.tiles(),
                self.layers.or(self.floors).unwrap_or(1),
                self.layers.is_some(),
            ),
        }
    }
}

impl Digging {
    /// Runs `work` on each floor, with that floor's number.
    pub fn each<T: Send>(
        &self,
        level: &mut Level,
        cx: &Context,
        work: impl Fn(usize, &mut Space) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let (is_free, engine, name) =
            (over_half(&self.mask, &cx.frame.tiles(), cx.engine)?, cx.engine, cx.name());
        level.dig((&is_free, self.salt.0, &|done| engine.report(&name, done)), work)
    }

    pub fn run<T: Send>(
        &self,
        mut level: Level,
        cx: &Context,
        work: impl Fn(&mut Space) -> Result<T> + Sync,
    ) -> Result<Levels> {
        self.each(&mut level, cx, |_, space| work(space))?;
        Ok(Levels::of(level, cx))
    }
}
