//! The graph of a level's rooms, as JSON.

use super::FloorPlan;
use landwright_levels::areas::{Area, Areas, Link};
use landwright_levels::stock::{Prop, Room};
use landwright_levels::{Kind, Thing};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

/// What a stocked level says of a corridor.
fn passage(index: usize, areas: &Areas) -> Room {
    let ends = areas
        .links
        .iter()
        .filter(|link| link.areas.contains(&index))
        .map(|link| link.areas[0] + link.areas[1] - index + 1);
    let ends = Vec::from_iter(BTreeSet::from_iter(ends).iter().map(usize::to_string));
    Room {
        name: format!("Passage {}", index + 1),
        description: format!("Passage {} leads to {}.", index + 1, ends.join(" and ")),
    }
}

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
            let mut entry = json!({ "id": index + 1, "kind": kind.to_string(), "name": names.get(&Some(index)), "tiles": tiles, "bounds": bounds });
            if let Some(story) = &level.story {
                let Room { name, description } =
                    story.rooms.get(index).cloned().unwrap_or_else(|| passage(index, &areas));
                (entry["name"], entry["description"]) = (name.into(), description.into());
            }
            placed(*heart, entry)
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
        let prop = |Prop { kind, cell, turns }: &Prop| {
            placed(
                *cell,
                json!({ "kind": kind.to_string(), "turns": turns, "blocks": kind.blocks(), "room": level.chambers[*cell] }),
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
            "{},\n{},\n{},\n{}{}\n}}\n",
            &head[..head.len() - 1],
            list("rooms", &mut areas.all.iter().enumerate().map(room)),
            list("links", &mut areas.links.iter().map(link)),
            list("things", &mut level.things.iter().map(thing)),
            level.story.as_ref().map_or(String::new(), |story| format!(
                ",\n\"hook\": {},\n{}",
                json!(story.hook),
                list("furniture", &mut story.props.iter().map(prop))
            ))
        )
    }
}
