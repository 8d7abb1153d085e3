//! The graph of a level's rooms, as JSON.

use super::FloorPlan;
use landwright_levels::areas::{Area, Areas, Link};
use landwright_levels::{Kind, Thing};
use serde_json::{Value, json};
use std::collections::BTreeMap;

impl FloorPlan<'_> {
    /// The graph is always that of the whole level, so that ids hold in any window. Each entry has a line.
    pub fn rooms(&self) -> String {
        let (level, areas) = (self.level, Areas::new(self.level));
        let placed = |cell: usize, mut entry: Value| {
            let ([x, y], floor) = (self.place(cell), level.shape.place(cell)[2] + 1);
            (entry["x"], entry["y"], entry["floor"]) = (x.into(), y.into(), floor.into());
            entry
        };
        let names: BTreeMap<_, _> =
            level.names.iter().map(|(cell, name)| (areas.at(*cell), name)).collect();
        let room = |(index, Area { kind, bounds: [low, high], tiles, heart }): (usize, &Area)| {
            let [x, y] = self.place(level.shape.cell(*low));
            let [width, height, layers] = [0, 1, 2].map(|axis| high[axis] - low[axis] + 1);
            let bounds = json!({ "x": x, "y": y, "floor": low[2] + 1, "width": width, "height": height, "floors": layers });
            placed(
                *heart,
                json!({ "id": index + 1, "kind": kind.to_string(), "name": names.get(&Some(index)), "tiles": tiles, "bounds": bounds }),
            )
        };
        let locks: BTreeMap<_, _> = level
            .things
            .iter()
            .filter(|thing| thing.kind == Kind::Lock)
            .map(|thing| (thing.cell, thing.number))
            .collect();
        let link = |Link { areas: [from, to], way, cell }: &Link| {
            placed(
                *cell,
                json!({ "from": from + 1, "to": to + 1, "kind": way.to_string(), "lock": locks.get(cell) }),
            )
        };
        let thing = |Thing { kind, cell, number }: &Thing| {
            placed(
                *cell,
                json!({ "kind": kind.to_string(), "lock": number, "room": areas.at(*cell).map(|area| area + 1) }),
            )
        };
        let list = |name: &str, entries: &mut dyn Iterator<Item = Value>| {
            format!(
                "\"{name}\": [{}\n]",
                entries.map(|entry| format!("\n{entry}")).collect::<Vec<_>>().join(",")
            )
        };
        let head = json!({ "title": level.title, "width": self.rect.width, "height": self.rect.height, "floors": self.floors(), "solid": level.is_solid, "tile_m": self.tile_m, "origin": [self.rect.x, self.rect.y] }).to_string();
        format!(
            "{},\n{},\n{},\n{}\n}}\n",
            &head[..head.len() - 1],
            list("rooms", &mut areas.all.iter().enumerate().map(room)),
            list("links", &mut areas.links.iter().map(link)),
            list("things", &mut level.things.iter().map(thing))
        )
    }
}
