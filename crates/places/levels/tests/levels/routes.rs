use crate::*;
use landwright_core::Rect;
use landwright_core::hash::Dice;
use landwright_levels::outline::rings;
use landwright_levels::route::Router;

#[test]
fn routes_cost_what_bellman_and_ford_find() {
    on_each_seed(|seed| {
        let (mut dice, shape) = (Dice(seed), Shape([14, 11, [1, 6][seed as usize % 2]]));
        let cost = |cell| [0, 2, 2, 5, 5, 255][dice.below(6)] * u8::from(shape.is_inner(cell));
        let costs: Vec<u8> = (0..shape.count()).map(cost).collect();
        let open: Vec<usize> = (0..costs.len()).filter(|&cell| costs[cell] > 0).collect();
        let mut least: Vec<Option<u32>> = vec![None; costs.len()];
        least[open[0]] = Some(0);
        while {
            let before = least.clone();
            for &cell in &open[1..] {
                let best = shape.sides(cell).filter_map(|side| least[side]).min();
                least[cell] = best.map(|best| best + u32::from(costs[cell]));
            }
            least != before
        } {}
        let mut router = Router::new(shape, costs.clone(), 2);
        for &to in open.iter().step_by(7) {
            let spent = |route: Vec<usize>| {
                assert!(route.windows(2).all(|step| shape.sides(step[0]).any(|to| to == step[1])));
                route.iter().rev().skip(1).map(|&cell| u32::from(costs[cell])).sum()
            };
            assert_eq!(router.route(open[0], to).map(spent), least[to]);
        }
    });
}

#[test]
fn walls_enclose_the_middle_of_each_open_tile_and_of_no_other() {
    for (method, seed) in [(Method::Tunnels, 1), (Method::Automaton, 2), (Method::Ant, 3)] {
        let level = method.connected(seed, 1, false);
        let [width, height, _] = level.shape.0;
        let walls = rings(Rect::sized(width, height), |[x, y]| {
            level.tiles[y * width + x].is_open().then_some(method != Method::Tunnels)
        });
        for (cell, tile) in level.tiles.iter().enumerate() {
            let [x, y] = [cell % width, cell / width].map(|at| at as f64 + 0.5);
            let edges = walls.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
            let crossed = edges.filter(|(a, b)| {
                (a[1] > y) != (b[1] > y) && a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0]) > x
            });
            assert_eq!(crossed.count() % 2 == 1, tile.is_open(), "{method:?} at {x}, {y}");
        }
    }
}
