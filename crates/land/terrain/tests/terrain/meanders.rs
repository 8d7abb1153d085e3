use crate::rivers::assert_sound;
use crate::seeded;
use landwright_core::{Attribute, Grid, Path, Paths, Point, Rect, Vertex};
use landwright_geometry::line::{Pieces, distance, length, turn};
use landwright_terrain::rivers::{INTO, Lookup, Meandering, Meanders};
use proptest::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering};

const WIDTH_M: f32 = 20.0;

/// Straight, in ten pieces, on a plain that falls to the south by `slope`.
pub fn straight(id: u64, [from, to]: [Point; 2], slope: f64, into: Attribute) -> Path {
    let vertex = |piece: u8| {
        let position_m =
            [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * f64::from(piece) / 10.0);
        Vertex { position_m, height_m: (slope * position_m[1]) as f32, width_m: WIDTH_M }
    };
    Path {
        id,
        vertices: (0..=10).map(vertex).collect(),
        attributes: vec![("discharge_m3s", Attribute::Number(8.0)), (INTO, into)],
    }
}

fn trunk(slope: f64) -> Path {
    straight(1, [[0.0, 10_000.0], [0.0, 0.0]], slope, Attribute::Text("sea".into()))
}

fn meander(rivers: Vec<Path>, ground_m: Lookup, steps: usize, seed: u64) -> [Paths; 2] {
    let law = Meandering {
        ground_m,
        freedom: &|_| 1.0,
        valley_m: 6.0,
        wavelength: 11.0,
        steps,
        least_width_m: 0.0,
        seed,
    };
    Meanders::new(Paths(rivers))
        .near(&law, (&Grid::covering([1e4; 2], 1000), 0.0), |_| Ok(()))
        .unwrap()
}

fn plain([_, y]: Point) -> f32 {
    1.0 + 0.001 * y as f32
}

pub fn points(path: &Path) -> Vec<Point> {
    path.vertices.iter().map(|vertex| vertex.position_m).collect()
}

/// Whether any two pieces cross, other than at their ends.
pub fn any_cross(paths: &[Path]) -> bool {
    let pieces: Vec<[Point; 2]> = paths
        .iter()
        .flat_map(Path::segments)
        .map(|part| [part.from.position_m, part.to.position_m])
        .collect();
    let all = Pieces::new(pieces.iter().copied());
    pieces.iter().any(|&piece| {
        all.crossings(piece).any(|(other, _)| !pieces[other].iter().any(|end| piece.contains(end)))
    })
}

/// Twice the mean distance between the points where its bends change side, in widths.
fn wavelength(line: &[Point]) -> f64 {
    let is_left: Vec<bool> =
        line.windows(5).map(|around| turn(around[0], around[2], around[4]) > 0.0).collect();
    let changes: Vec<Point> = (1..is_left.len())
        .filter(|&at| is_left[at] != is_left[at - 1])
        .map(|at| line[at + 2])
        .collect();
    2.0 * length(&changes) / (changes.len() - 1) as f64 / f64::from(WIDTH_M)
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn on_a_plain_it_winds_at_the_wavelength_of_real_rivers_and_leaves_oxbows(seed: u64) {
        for steps in [550, 1000] {
            let [rivers, oxbows] = meander(vec![trunk(0.001)], &plain, steps, seed);
            let line = points(&rivers.0[0]);
            let (sinuosity, wavelength) = (length(&line) / 10_000.0, wavelength(&line));
            println!("{steps}: sinuosity {sinuosity:.2}, wavelength {wavelength:.1}, {} oxbows", oxbows.0.len());
            prop_assert!(sinuosity > 1.5 && (8.0..16.0).contains(&wavelength));
            prop_assert!(!oxbows.0.is_empty() && !any_cross(&[&rivers.0[..], &oxbows.0].concat()));
            assert_sound(&rivers);
        }
    }

    #[test]
    fn rivers_keep_their_valley_their_confluences_and_their_distance(seed: u64) {
        let side = straight(2, [[90.0, 9000.0], [0.0, 3000.0]], 0.001, Attribute::Integer(1));
        let valley = |[x, y]: Point| plain([x, y]) + 0.5 * (x.abs() as f32 - 120.0).max(0.0);
        let [rivers, _] = meander(vec![trunk(0.001), side], &valley, 500, seed);
        assert_sound(&rivers);
        prop_assert!(!any_cross(&rivers.0) && length(&points(&rivers.0[0])) > 12_000.0);
        prop_assert!(rivers.0.iter().flat_map(points).all(|[x, _]| x.abs() < 135.0));
        prop_assert!(distance(points(&rivers.0[0])[0], [0.0, 10_000.0]) == 0.0);
    }
}

#[test]
fn a_steep_river_stays_as_it_is() {
    assert_eq!(meander(vec![trunk(0.03)], &|[_, y]| 0.03 * y as f32, 300, 1)[0].0, [trunk(0.03)]);
}

#[test]
fn a_reach_moves_only_once_it_is_seen_on_cells_that_can_show_its_bends() {
    let law = Meandering {
        ground_m: &plain,
        freedom: &|_| 1.0,
        valley_m: 6.0,
        wavelength: 11.0,
        steps: 100,
        least_width_m: 0.0,
        seed: 1,
    };
    let meanders = Meanders::new(Paths(vec![trunk(0.001)]));
    let seen = |grid: Grid| {
        let moves = AtomicUsize::new(0);
        let count = |_| {
            moves.fetch_add(1, Ordering::Relaxed);
            Ok(())
        };
        let [rivers, _] = meanders.near(&law, (&grid, 0.0), count).unwrap();
        (rivers.0, moves.into_inner())
    };
    let fine = Grid::covering([1e4; 2], 1000);
    assert_eq!(seen(Grid::covering([1e4; 2], 10)), (vec![trunk(0.001)], 0));
    assert_eq!(seen(fine.with_rect(Rect { x: 500, ..fine.rect })), (vec![], 0));
    let (part, moves) = seen(fine.with_rect(Rect::sized(10, 10)));
    assert!(moves == 1 && part != [trunk(0.001)]);
    assert_eq!(seen(fine), (part, 0));
}
