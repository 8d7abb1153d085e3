use crate::*;
use landwright_levels::Tile;
use landwright_levels::areas::Areas;

fn assert_whole(level: &Level, about: (Method, u64)) {
    let shape = level.space_shape();
    for tiles in level.tiles.chunks(shape.count()) {
        let is_open = |cell: &usize| tiles[*cell].is_open();
        let open: Vec<usize> = (0..tiles.len()).filter(is_open).collect();
        assert!(open.iter().all(|&cell| shape.is_inner(cell)), "{about:?} opened an outer wall");
        let seen = flood(tiles.len(), open[0], |cell| shape.sides(cell).filter(is_open).collect());
        assert!(open.iter().all(|&cell| seen[cell]), "{about:?} is in pieces");
    }
}

#[test]
fn every_floor_tile_is_reached() {
    on_each_seed(|seed| {
        for &method in Method::VARIANTS {
            assert_whole(&method.connected(seed, 1 + seed as usize % 2, false), (method, seed));
        }
    });
}

#[test]
fn every_cell_of_a_solid_level_is_reached() {
    on_each_seed(|seed| {
        for &method in Method::VARIANTS.iter().filter(|&&method| method != Method::Pieces) {
            let level = method.connected(seed, 20, true);
            assert_whole(&level, (method, seed));
            let used =
                (0..20).filter(|&layer| level.layer(layer).iter().any(|tile| tile.is_open()));
            assert!(used.count() > 2, "{method:?} is flat on seed {seed}");
        }
    });
}

#[test]
fn rooms_are_joined_without_help() {
    on_each_seed(|seed| {
        for method in [Method::Bsp, Method::Tunnels, Method::Pieces] {
            let mut level = flat(50, 37);
            dig(&mut level, seed, |space| method.dig(space)).unwrap();
            assert_whole(&level, (method, seed));
        }
    });
}

#[test]
fn a_mask_spares_its_tiles() {
    let is_free: Vec<bool> = (0..60 * 30).map(|cell| cell % 60 < 40).collect();
    for &method in Method::VARIANTS {
        let mut level = flat(60, 30);
        level.dig((&is_free, 3, &|_| Ok(())), |_, space| method.dig(space)).unwrap();
        assert!(open_count(&level) > 20, "{method:?}");
        assert!(
            level.tiles.iter().zip(&is_free).all(|(tile, &is_free)| is_free || !tile.is_open())
        );
    }
}

#[test]
fn splitting_stops_at_the_first_limit() {
    let rooms = |bsp: Bsp| dig(&mut flat(200, 200), 1, |space| bsp.dig(space)).unwrap()[0].len();
    assert_eq!(rooms(Bsp { depth: Some(4), ..BSP }), 16);
    assert_eq!(rooms(Bsp { count: Some(37), ..BSP }), 37);
    assert_eq!(rooms(Bsp { depth: Some(3), count: Some(37), ..BSP }), 8);
    assert_eq!(rooms(Bsp { depth: Some(9), count: Some(37), ..BSP }), 37);
    assert!((4..=9).contains(&rooms(Bsp { depth: Some(9), least: Some(60), ..BSP })));
}

#[test]
fn a_map_too_small_for_its_rooms_is_refused() {
    let bsp = dig(&mut flat(20, 20), 1, |space| Bsp { count: Some(40), ..BSP }.dig(space));
    let tunnels =
        dig(&mut flat(20, 20), 1, |space| Tunnels { count: Some(40), ..TUNNELS }.dig(space));
    for error in [bsp.err(), tunnels.err()] {
        let text = error.unwrap().to_string();
        assert!(text.contains("20 by 20") && text.contains("of 40 fit"), "{text}");
    }
}

#[test]
fn langtons_ant_builds_its_highway() {
    let (mut level, rule) = (flat(160, 160), ant::parse("RL", false).unwrap());
    let turns = dig(&mut level, 0, |space| {
        let mut turns = Vec::new();
        ant::dig(space, &rule, [1, 11_000], |turn| turns.push(turn)).map(|()| turns)
    });
    let turns = &turns.unwrap()[0];
    assert_eq!(open_count(&level), 834);
    let repeats =
        |from: usize, period| (from..11_000 - period).all(|i| turns[i] == turns[i + period]);
    assert!(repeats(9977, 104) && !repeats(9900, 104));
    assert!((1..104).all(|period| !repeats(9977, period)));
}

#[test]
fn a_tile_dilates_to_a_diamond_or_a_square_and_erodes_back() {
    for (diagonal, area) in [(false, 25), (true, 49)] {
        let mut level = flat(21, 21);
        level.tiles[220] = Tile::Cave;
        for (erodes, area) in [(false, area), (true, 1)] {
            let dilate = Dilate { steps: 3, chance: 1.0, diagonal, erodes };
            dig(&mut level, 0, |space| dilate.dig(space)).unwrap();
            assert_eq!(open_count(&level), area);
        }
    }
}

#[test]
fn the_drunkard_digs_his_share() {
    let mut level = flat(102, 52);
    dig(&mut level, 5, |space| Drunkard { cover: 0.4, steps: 80, straight: 0.5 }.dig(space))
        .unwrap();
    assert_eq!(open_count(&level), 2000);
}

#[test]
fn regions_keep_their_limits_and_their_distance() {
    let growth = Growth { classes: vec![1, 2], apart: vec![[1, 2], [1, 1]], ..GROWTH };
    on_each_seed(|seed| {
        let mut level = flat(30, 30);
        let classes = &dig(&mut level, seed, |space| growth.grow(space, &[0; 900])).unwrap()[0];
        for cell in (0..900).filter(|&cell| classes[cell] == 1) {
            assert!(level.shape.around(cell).all(|near| classes[near] != 2));
            let own = |cell| level.shape.around(cell).filter(|&near| classes[near] == 1).collect();
            assert!(flood(900, cell, own).into_iter().filter(|&is_in| is_in).count() <= 50);
        }
        assert_eq!(open_count(&level), classes.iter().filter(|&&class| class > 0).count());
    });
}

#[test]
fn only_doors_of_one_kind_match() {
    let count = |kinds| {
        let pieces = Pieces::new(&[blueprint([4, 4], kinds)], false, None);
        dig(&mut flat(60, 60), 2, |space| pieces.dig(space)).unwrap()[0].len()
    };
    assert!(count([1, 1]) > 5);
    assert_eq!(count([1, 2]), 1);
}

#[test]
fn tunnels_have_the_loops_that_were_asked_for() {
    on_each_seed(|seed| {
        let mut without = 0;
        for loops in [0.0, 0.2, 1.5] {
            let mut level = flat(64, 48);
            let tunnels = Tunnels { loops, cover: 0.26, sides: [3, 10], ..TUNNELS };
            let dug = dig(&mut level, seed, |space| tunnels.dig(space)).unwrap().remove(0);
            let asked = (loops * dug.rooms.len() as f64).round() as usize;
            assert_whole(&level, (Method::Tunnels, seed));
            let areas = Areas::new(&level);
            let cycles = areas.links.len() + 1 - areas.all.len();
            without = if asked == 0 { cycles } else { without };
            assert_eq!((cycles - without, dug.loops), (asked, [asked; 2]), "seed {seed}");
        }
    });
}
