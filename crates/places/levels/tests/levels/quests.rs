use crate::*;
use landwright_core::hash::Dice;
use landwright_levels::locks::Quest;
use landwright_levels::{Kind, Thing, Tile};

fn all(level: &Level, kind: Kind) -> Vec<Thing> {
    level.things.iter().copied().filter(|thing| thing.kind == kind).collect()
}

/// What a player reaches with some locks shut.
fn reached(level: &Level, shut: &[Thing]) -> Vec<bool> {
    let area = level.shape.flat().count();
    flood(level.tiles.len(), all(level, Kind::Entrance)[0].cell, |cell| {
        let stairs =
            level.things.iter().filter(|thing| thing.cell == cell).filter_map(|thing| match thing
                .kind
            {
                Kind::StairsDown => Some(cell + area),
                Kind::StairsUp => Some(cell - area),
                _ => None,
            });
        let is_free = |&next: &usize| {
            level.tiles[next].is_open() && shut.iter().all(|lock| lock.cell != next)
        };
        level.shape.flat().sides(cell).chain(stairs).filter(is_free).collect()
    })
}

/// Plays every order of opening. With `is_any`, any key opens any lock, and is spent.
fn assert_winnable(level: &Level, shut: &[Thing], is_any: bool) {
    let (seen, keys) = (reached(level, shut), all(level, Kind::Key));
    if shut.is_empty() {
        return assert!(
            level.tiles.iter().zip(seen).all(|(tile, is_seen)| tile.is_open() == is_seen)
        );
    }
    let found: Vec<&Thing> = keys.iter().filter(|key| seen[key.cell]).collect();
    let can_open = |lock: &&Thing| {
        level.shape.flat().sides(lock.cell).any(|side| seen[side])
            && match is_any {
                true => found.len() > keys.len() - shut.len(),
                false => found.iter().any(|key| key.number == lock.number),
            }
    };
    assert!(shut.iter().any(|lock| can_open(&lock)), "the player is stuck");
    for lock in shut.iter().filter(can_open) {
        let rest: Vec<Thing> = shut.iter().copied().filter(|other| other != lock).collect();
        assert_winnable(level, &rest, is_any);
    }
}

#[test]
fn a_level_is_won_in_whatever_order_keys_are_spent() {
    let quest = Quest { locks: 3, treasure: 4, stairs: 2, doors: 0.7 };
    on_each_seed(|seed| {
        for &method in Method::VARIANTS {
            let mut level = method.connected(seed, 1 + seed as usize % 3, false);
            quest.set(&mut level, Dice(seed)).unwrap();
            let (locks, area) = (all(&level, Kind::Lock), level.shape.flat().count());
            assert_eq!([Kind::Entrance, Kind::Exit].map(|kind| all(&level, kind).len()), [1, 1]);
            assert!(locks.iter().all(|lock| level.tiles[lock.cell] == Tile::Door));
            let mut cells: Vec<usize> = level.things.iter().map(|thing| thing.cell).collect();
            cells.sort_unstable();
            assert!(cells.windows(2).all(|pair| pair[0] != pair[1]), "{method:?} {seed}");
            assert!(cells.iter().all(|&cell| level.tiles[cell].is_open()));
            let (down, up) = (all(&level, Kind::StairsDown), all(&level, Kind::StairsUp));
            assert_eq!(down.len(), up.len());
            assert!(down.iter().all(|top| up.iter().any(|foot| foot.cell == top.cell + area)));
            [false, true].into_iter().for_each(|is_any| assert_winnable(&level, &locks, is_any));
        }
    });
}

#[test]
fn no_lock_can_be_walked_round_and_one_guards_the_exit() {
    on_each_seed(|seed| {
        let mut level = flat(64, 48);
        dig(&mut level, seed, |space| BSP.dig(space)).unwrap();
        Quest { locks: 3, treasure: 0, stairs: 1, doors: 0.5 }.set(&mut level, Dice(seed)).unwrap();
        let locks = all(&level, Kind::Lock);
        assert!(!reached(&level, &locks)[all(&level, Kind::Exit)[0].cell], "{seed}");
        for lock in locks {
            let seen = reached(&level, &[lock]).into_iter().filter(|&is_seen| is_seen).count();
            assert!(seen + 1 < open_count(&level));
        }
    });
}

#[test]
fn a_level_in_pieces_is_refused() {
    let mut level = flat(9, 3);
    [10, 11, 12, 14, 15].into_iter().for_each(|cell| level.tiles[cell] = Tile::Cave);
    let quest = Quest { locks: 1, treasure: 0, stairs: 1, doors: 0.0 };
    assert!(quest.set(&mut level, Dice(1)).unwrap_err().to_string().contains("2 pieces"));
}

#[test]
fn loops_leave_places_for_locks() {
    on_each_seed(|seed| {
        for loops in [0.2, 1.0] {
            let mut level = flat(64, 48);
            let tunnels = Tunnels { loops, cover: 0.26, sides: [4, 10], ..TUNNELS };
            dig(&mut level, seed, |space| tunnels.dig(space)).unwrap();
            let quest = Quest { locks: 3, treasure: 0, stairs: 1, doors: 0.5 };
            quest.set(&mut level, Dice(seed)).unwrap();
            let locks = level.things.iter().filter(|thing| thing.kind == Kind::Lock);
            assert_eq!(locks.count(), 3, "seed {seed}, with {loops} loops");
        }
    });
}
