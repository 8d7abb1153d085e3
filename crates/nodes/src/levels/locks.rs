//! `locks`: the way in, the way out, and what stands between.

use crate::prelude::*;
use landwright_core::hash::Dice;
use landwright_levels::Kind;
use landwright_levels::locks::Quest;

level_node! {
    /// Places the entrance, the exit, stairs, doors, locks, keys and treasure. The level can always be won.
    ///
    /// A lock stands where every way to what lies behind it narrows to one tile, and its key lies before it. No order of
    /// spending keys can strand a player, even in a game where any key opens any lock. Only `stock` comes after it.
    pub struct Locks("locks") {
        /// A level with floors, each in one piece.
        level: Levels,
        /// The most locked doors. A level with few narrow places gets fewer.
        locks: usize = 3 => usual(0, 8) hard(0, 26),
        /// The number of hoards.
        treasure: usize = 4 => usual(0, 12) hard(0, 1000),
        /// The most flights from each floor to the next. They stand at one place on both.
        stairs: usize = 1 => usual(1, 3) hard(1, 16),
        /// The share of the ways from corridors into rooms that have a door.
        doors: f64 = 0.75 => hard(0, 1),
        /// The level's name, for its picture and its files.
        title: Option<String> => one_line(),
        salt: Seed,
    }
    example r#"
        [world]
        tiles = [24, 36]

        [nodes]
        rooms = { op = "bsp", floors = 2, rooms = 6 }
        quest = { op = "locks", level = "rooms" }

        [outputs]
        level = "quest"
    "#
}

impl Locks {
    fn build(self, cx: &Context) -> Result<Levels> {
        let mut level = self.level.unlocked(cx.engine)?;
        if level.is_solid {
            let message = "a 3D level has no floors to put doors and stairs on";
            let help = "give its first node `floors` in place of `layers`";
            return Err(cx.invalid("level", message, help));
        }
        Quest {
            locks: self.locks,
            treasure: self.treasure,
            stairs: self.stairs,
            doors: self.doors,
        }
        .set(&mut level, Dice(self.salt.0))?;
        let placed = level.things.iter().filter(|thing| thing.kind == Kind::Lock).count();
        if placed < self.locks {
            cx.note(format!("has narrow places for only {placed} of {} locks", self.locks));
        }
        level.title = self.title;
        Ok(Levels::of(level, cx))
    }
}
