use super::*;
use landwright_core::hash::Dice;
use landwright_levels::areas::Areas;
use landwright_levels::locks::Quest;
use landwright_levels::stock::{Furniture, Stocking, Tables};
use landwright_levels::themed::{Theme, Themed};
use landwright_levels::{Kind, Tile};
use std::collections::BTreeSet;

fn stocked(theme: Theme, seed: u64, tables: &Tables) -> Level {
    let shape = [[64, 48, 1], [64, 48, 1], [37, 39, 1], [81, 60, 2]][seed as usize % 4];
    let mut level = Level::new(Shape(shape), false).unwrap();
    let themed = Themed { theme, loops: 0.2, ornate: 0.45 };
    let laid = level
        .dig((&[true], seed, &|_| Ok(())), |floor, space| Ok(themed.dig(space, floor == 0)))
        .unwrap();
    level.adopt(&laid);
    Quest { locks: 3, treasure: 5, stairs: 1, doors: 0.75 }.set(&mut level, Dice(seed)).unwrap();
    Stocking { tables, secrets: 3, inhabitants: 0.45, traps: 0.22, past: None }
        .stock(&mut level, Dice(seed));
    level
}

/// The tiles that one reaches who takes every key, and climbs over no furniture.
fn reached(level: &Level) -> BTreeSet<usize> {
    let blocked = BTreeSet::from_iter(
        level.props().iter().filter(|prop| prop.kind.blocks()).map(|prop| prop.cell),
    );
    let (flat, mut seen) = (level.shape.flat(), BTreeSet::new());
    let (mut pending, mut keys, mut shut) =
        (vec![level.things[0].cell], BTreeSet::new(), Vec::new());
    while let Some(cell) = pending.pop() {
        let thing = level.things.iter().find(|thing| thing.cell == cell);
        if thing.is_some_and(|thing| thing.kind == Kind::Lock && !keys.contains(&thing.number)) {
            shut.push(cell);
        } else if level.tiles[cell].is_open() && !blocked.contains(&cell) && seen.insert(cell) {
            pending.extend(flat.sides(cell));
            match thing.map(|thing| (thing.kind, thing.number)) {
                Some((Kind::Key, number)) if keys.insert(number) => pending.append(&mut shut),
                Some((Kind::StairsDown, _)) => pending.push(cell + flat.count()),
                Some((Kind::StairsUp, _)) => pending.push(cell - flat.count()),
                _ => {}
            }
        }
    }
    seen
}

#[test]
fn each_theme_is_won_without_secrets_has_loops_and_tells_its_rooms_apart() {
    on_each_seed(|seed| {
        let theme = Theme::BUILT[seed as usize / 4 % 6];
        let level = stocked(theme, seed, &Tables::of(theme));
        let seen = level.as_seen();
        for own in [&level, &seen] {
            let free = own.tiles.iter().filter(|tile| tile.is_open()).count()
                - own.props().iter().filter(|prop| prop.kind.blocks()).count();
            let reached = reached(own);
            assert_eq!(reached.len(), free, "{theme} {seed}");
            assert!(own.things.iter().all(|thing| reached.contains(&thing.cell)), "{theme} {seed}");
        }
        assert!(seen.things.iter().any(|thing| thing.kind == Kind::Exit));
        assert!(
            seen.props()
                .iter()
                .all(|prop| prop.kind != Furniture::Trap && seen.tiles[prop.cell].is_open())
        );
        let areas = Areas::new(&seen);
        assert!(areas.links.len() > areas.all.len(), "{theme} {seed} has under two loops");

        let (rooms, areas) = (&level.story.as_ref().unwrap().rooms, Areas::new(&level));
        assert_eq!(
            rooms.len(),
            areas.all.iter().filter(|area| area.kind != Tile::Corridor).count()
        );
        let texts = BTreeSet::from_iter(
            rooms
                .iter()
                .flat_map(|room| [&room.name, &room.description])
                .filter(|text| !text.is_empty()),
        );
        assert_eq!(texts.len(), 2 * rooms.len(), "{theme} {seed}");
        assert!(
            texts.iter().all(|text| !text.contains(['{', '|']) && !text.contains(" 0")),
            "{theme} {seed}"
        );
    });
}

#[test]
fn tables_are_read_as_typed_or_say_what_is_wrong() {
    let with = |text: &str| {
        let mut tables = Tables::of(Theme::Tomb);
        tables.read("mine", text).map(|()| stocked(Theme::Tomb, 0, &tables))
    };
    let clean = with("[hearts]\nOven (4 shelves, fire): It is hot.").unwrap();
    assert_eq!(
        with("# mine\r\n[ Hearts ]\r\n\r\n- Oven (Shelf 4; fire) :\tIt is hot. \r\n").unwrap(),
        clean
    );
    assert!(
        clean
            .story
            .unwrap()
            .rooms
            .iter()
            .any(|room| room.name == "Oven" && room.description.starts_with("It is hot."))
    );
    for (text, fault) in [
        ("[room]", "`rooms`"),
        ("Oven: hot", "no table"),
        ("[rooms]\nOven", "mine:2"),
        ("[rooms]\nA (tabel): b", "`table`"),
        ("[traps]\n{a|b", "braces"),
    ] {
        let message = with(text).unwrap_err().to_string();
        assert!(message.contains(fault), "{message}");
    }
}
