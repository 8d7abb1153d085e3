//! Makes a level ready to play: secret ways, numbered rooms, furniture, and a key that says what is in each.

mod chambers;
mod furniture;
mod key;
mod secrets;
mod tables;

pub use furniture::{Furniture, Prop};
pub use key::lettered;
pub use tables::Tables;

use crate::{Kind, Level, Tile};
use landwright_core::hash::Dice;
use std::collections::{BTreeSet, VecDeque};

/// A level of more tiles is not stocked.
pub const MOST_STOCKED: usize = 1 << 18;

const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Debug, PartialEq)]
pub struct Room {
    pub name: String,
    pub description: String,
}

/// What a game master knows of a level.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Story {
    /// What happened here, and why anyone would come.
    pub hook: String,
    /// By their numbers.
    pub rooms: Vec<Room>,
    pub props: Vec<Prop>,
    /// The tiles of secret doors, and of all behind them.
    pub secrets: BTreeSet<usize>,
    pub wanderers: Vec<String>,
}

pub struct Stocking<'a> {
    pub tables: &'a Tables,
    /// On each floor.
    pub secrets: usize,
    /// The shares of the rooms that have them.
    pub inhabitants: f64,
    pub traps: f64,
    /// It replaces the past that the tables would give.
    pub past: Option<&'a str>,
}

impl Stocking<'_> {
    /// The level must have its entrance.
    pub fn stock(&self, level: &mut Level, mut dice: Dice) {
        let secrets = secrets::dig(level, self.secrets, &mut dice);
        level.chambers = chambers::number(level, &secrets);
        level.story = Some(Story { secrets, ..Story::default() });
        key::write(self, level, &mut dice);
    }
}

impl Level {
    pub fn is_secret(&self, cell: usize) -> bool {
        self.story.as_ref().is_some_and(|story| story.secrets.contains(&cell))
    }

    pub fn props(&self) -> &[Prop] {
        self.story.as_ref().map_or(&[], |story| &story.props)
    }

    /// As players find it, with rock in place of its secrets, and no traps.
    #[must_use]
    pub fn as_seen(&self) -> Self {
        let mut seen = self.clone();
        if let Some(story) = &mut seen.story {
            story.secrets.iter().for_each(|&cell| seen.tiles[cell] = Tile::Rock);
            seen.things.retain(|thing| !story.secrets.contains(&thing.cell));
            story
                .props
                .retain(|prop| prop.kind != Furniture::Trap && !story.secrets.contains(&prop.cell));
        }
        seen
    }

    /// For each tile, the steps from the nearest of some others, and the number of that one. Stairs are a step.
    fn walk(&self, from: &[usize], may_enter: impl Fn(usize) -> bool) -> Vec<[u32; 2]> {
        let (flat, mut found) = (self.shape.flat(), vec![[UNREACHED; 2]; self.tiles.len()]);
        let downs = BTreeSet::from_iter(
            self.things
                .iter()
                .filter(|thing| thing.kind == Kind::StairsDown)
                .map(|thing| thing.cell),
        );
        (0..).zip(from).for_each(|(number, &cell)| found[cell] = [0, number]);
        let mut queue = VecDeque::from_iter(from.iter().copied());
        while let Some(cell) = queue.pop_front() {
            let stairs = [
                downs.contains(&cell).then(|| cell + flat.count()),
                cell.checked_sub(flat.count()).filter(|above| downs.contains(above)),
            ];
            for next in flat.sides(cell).chain(stairs.into_iter().flatten()) {
                if self.tiles[next].is_open() && found[next][0] == UNREACHED && may_enter(next) {
                    found[next] = [found[cell][0] + 1, found[cell][1]];
                    queue.push_back(next);
                }
            }
        }
        found
    }
}
