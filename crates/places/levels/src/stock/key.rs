//! Gives each room its purpose and its contents, and writes those down.

use super::furniture::Furnisher;
use super::tables::{Dealer, Entry, Table};
use super::{Furniture, Room, Stocking, Story};
use crate::areas::{Area, Areas};
use crate::{Kind, Level, Thing, Tile};
use landwright_core::hash::Dice;
use std::collections::BTreeSet;

/// The furniture of a table's entry is that for a room of so many tiles. One of more has up to twice as much.
const USUAL_TILES: usize = 42;

const WANDERERS: usize = 4;

/// Locks go by letters, since rooms go by numbers.
pub fn lettered(number: usize) -> String {
    char::from(b'A' + (number - 1) as u8 % 26).to_string()
}

struct Writer<'a> {
    level: &'a Level,
    rooms: &'a [Area],
    /// For each tile, the number of its room or of the nearest.
    nearest: Vec<u32>,
    dealer: Dealer<'a>,
}

impl Writer<'_> {
    fn side(&self, room: &Area, cell: usize) -> &'static str {
        let ([x, y, _], [low, high]) = (self.level.shape.place(cell), room.bounds);
        let [east, south] = [(x, 0), (y, 1)].map(|(at, axis)| {
            (2.0 * at as f64 - (low[axis] + high[axis]) as f64)
                / (high[axis] - low[axis] + 1) as f64
        });
        match east.abs() > south.abs() {
            true => ["west", "east"][usize::from(east > 0.0)],
            false => ["north", "south"][usize::from(south > 0.0)],
        }
    }

    /// The number of the room that has a lock or its key.
    fn holder(&self, kind: Kind, number: Option<usize>) -> u32 {
        let thing =
            self.level.things.iter().find(|thing| (thing.kind, thing.number) == (kind, number));
        thing.map_or(0, |thing| self.nearest[thing.cell])
    }

    /// Where a lock or a key is, as told in the room of a tile.
    fn whereabouts(&self, kind: Kind, number: Option<usize>, cell: usize) -> String {
        match self.holder(kind, number) {
            room if room == self.nearest[cell] => "in this room".into(),
            room => format!("in {room}"),
        }
    }

    fn of_thing(&mut self, room: &Area, &Thing { kind, cell, number }: &Thing) -> String {
        let (letter, side, area) = (
            number.map(lettered).unwrap_or_default(),
            self.side(room, cell),
            self.level.shape.flat().count(),
        );
        match kind {
            Kind::Entrance => "The way in is here.".into(),
            Kind::Exit => format!("Way out: {}", self.dealer.text(Table::Exits)),
            Kind::StairsUp => format!("Stairs go up to {}.", self.nearest[cell - area]),
            Kind::StairsDown => format!("Stairs go down to {}.", self.nearest[cell + area]),
            Kind::Lock => format!(
                "Locked door {letter}, {side}: {} Its key is {}.",
                self.dealer.text(Table::Locks),
                self.whereabouts(Kind::Key, number, cell)
            ),
            Kind::Key => format!(
                "Key {letter}, for the door {}: {}",
                self.whereabouts(Kind::Lock, number, cell),
                self.dealer.text(Table::Keys)
            ),
            Kind::Treasure => format!("Treasure: {}", self.dealer.text(Table::Treasures)),
        }
    }

    /// What tells of its things and its secret doors.
    fn contents(&mut self, index: usize, cells: &[usize]) -> Vec<String> {
        let (level, room, number) = (self.level, &self.rooms[index], index as u32 + 1);
        let things =
            Vec::from_iter(level.things.iter().filter(|thing| self.nearest[thing.cell] == number));
        let mut parts = Vec::from_iter(things.into_iter().map(|thing| self.of_thing(room, thing)));
        for &cell in cells.iter().filter(|&&cell| !level.is_secret(cell)) {
            for door in level
                .shape
                .flat()
                .sides(cell)
                .filter(|&side| level.is_secret(side) && level.tiles[side] == Tile::Door)
            {
                let mut beyond = (1..).map(|count| {
                    level.chambers
                        [door.wrapping_add_signed(count * (door as isize - cell as isize))]
                });
                let to = beyond.find(|&chamber| chamber > 0).unwrap_or(0);
                parts.push(format!(
                    "Secret door, {}, to {to}: {}",
                    self.side(room, door),
                    self.dealer.text(Table::Secrets)
                ));
            }
        }
        parts
    }

    /// An entry for each room. The larger ones get those with more furniture.
    fn purposes(&mut self) -> Vec<(Table, Entry)> {
        let heart = self.holder(Kind::Exit, None) as usize;
        let table = |(index, room): (usize, &Area)| match index {
            _ if self.level.is_secret(room.heart) => Table::Vaults,
            _ if index + 1 == heart => Table::Hearts,
            0 => Table::Entrances,
            _ => Table::Rooms,
        };
        let tables = Vec::from_iter(self.rooms.iter().enumerate().map(table));
        let mut all = Vec::from_iter(tables.into_iter().map(|table| {
            (
                table,
                if table == Table::Rooms { self.dealer.room() } else { self.dealer.deal(table) },
            )
        }));
        let mut plain =
            Vec::from_iter((0..all.len()).filter(|&index| all[index].0 == Table::Rooms));
        let mut entries = Vec::from_iter(plain.iter().map(|&index| all[index].1.clone()));
        plain.sort_by_key(|&index| self.rooms[index].tiles);
        entries.sort_by_key(|entry| entry.furniture.iter().map(|(_, count)| count).sum::<usize>());
        plain.into_iter().zip(entries).for_each(|(index, entry)| all[index].1 = entry);
        all
    }
}

/// The first of some texts that has not been used.
fn fresh(used: &mut BTreeSet<String>, mut texts: impl Iterator<Item = String>) -> String {
    texts.find(|text| used.insert(text.clone())).expect("there is no end of them")
}

pub fn write(stocking: &Stocking, level: &mut Level, dice: &mut Dice) {
    let areas = Areas::new(level);
    let rooms = &areas.all[..areas.all.partition_point(|area| area.kind != Tile::Corridor)];
    let (floors, mut cells) = (
        Vec::from_iter((0..level.tiles.len()).filter(|&cell| level.chambers[cell] > 0)),
        vec![Vec::new(); rooms.len()],
    );
    floors.iter().for_each(|&cell| cells[level.chambers[cell] as usize - 1].push(cell));
    let nearest = level
        .walk(&floors, |_| true)
        .into_iter()
        .map(|[_, source]| floors.get(source as usize).map_or(0, |&cell| level.chambers[cell]));
    let mut nearest = Vec::from_iter(nearest);
    // A lock is told in the room that a party reaches first.
    for lock in level.things.iter().filter(|thing| thing.kind == Kind::Lock) {
        let sides = level.shape.flat().sides(lock.cell).filter(|&side| level.tiles[side].is_open());
        nearest[lock.cell] = sides.map(|side| nearest[side]).min().unwrap_or(nearest[lock.cell]);
    }
    let mut writer =
        Writer { level, rooms, nearest, dealer: Dealer::new(stocking.tables, Dice(dice.bits())) };
    let (mut furnisher, mut used, mut written) =
        (Furnisher::new(level), BTreeSet::new(), Vec::new());
    let plot = dice.below(1 << 16);
    let wanderers = (0..WANDERERS).map(|_| writer.dealer.inhabitant()).collect();
    for (index, (table, Entry { name, furniture, text })) in
        writer.purposes().into_iter().enumerate()
    {
        let (room, is_plain, mut parts) = (&rooms[index], table == Table::Rooms, vec![text]);
        let is_new = used.insert(parts[0].clone());
        parts.extend(
            (!is_new || is_plain && dice.roll() < 0.3).then(|| writer.dealer.text(Table::Details)),
        );
        for (kind, count) in furniture {
            let count = if count > 2 {
                (count * room.tiles / USUAL_TILES).clamp(2, 2 * count) / 2 * 2
            } else {
                count
            };
            furnisher.set((kind, count), room, &mut cells[index], dice);
        }
        match table {
            Table::Hearts => {
                parts.push(format!("Here: {}", writer.dealer.line(Table::Masters, plot)))
            }
            Table::Rooms if dice.roll() < stocking.inhabitants => {
                parts.push(format!("Here: {}", writer.dealer.inhabitant()))
            }
            _ => {}
        }
        if is_plain && dice.roll() < stocking.traps {
            furnisher.set((Furniture::Trap, 1), room, &mut cells[index], dice);
            parts.push(format!("Trap: {}", writer.dealer.text(Table::Traps)));
        }
        parts.extend(writer.contents(index, &cells[index]));
        let names = ["", "Lesser ", "Far ", "Old "]
            .into_iter()
            .map(|word| format!("{word}{name}"))
            .chain((2..).map(|count| format!("{name} {count}")));
        let given = level
            .names
            .iter()
            .filter(|(cell, _)| level.chambers[*cell] as usize == index + 1)
            .map(|(_, name)| name.clone())
            .next();
        let name = given.unwrap_or_else(|| fresh(&mut used, names));
        let whole = parts.join("\n");
        let texts = [format!("{whole} "), format!("{whole} This is the {name}. ")]
            .into_iter()
            .chain((2..).map(|count| format!("{whole} ({count}) ")));
        written.push(Room { description: fresh(&mut used, texts).trim_end().into(), name });
    }
    let dealer = &mut writer.dealer;
    let (title, past) = (dealer.text(Table::Titles), dealer.text(Table::Pasts));
    let [hook, stakes] = [Table::Hooks, Table::Stakes].map(|table| dealer.line(table, plot));
    let hook = format!("{} {hook} {stakes}", stocking.past.unwrap_or(&past)).trim().into();
    let props = furnisher.props;
    level.title.get_or_insert(title);
    level.story =
        level.story.take().map(|story| Story { hook, rooms: written, props, wanderers, ..story });
}
