use crate::white;
use landwright_core::Rect;
use landwright_terrain::automaton::{Board, Rule, Tiling};

const SIDE: i64 = 20;

fn board(tiling: Tiling, is_alive: impl Fn([i64; 2]) -> bool) -> Board {
    let alive: Vec<bool> = cells().map(is_alive).collect();
    Board {
        tiling,
        rect: Rect::spanning(0..SIDE, 0..SIDE),
        is_free: vec![true; alive.len()],
        alive,
    }
}

fn cells() -> impl Iterator<Item = [i64; 2]> {
    (0..SIDE * SIDE).map(|cell| [cell % SIDE, cell / SIDE])
}

fn living(board: &Board) -> Vec<[i64; 2]> {
    cells().filter(|&cell| board.is_alive(cell) == Some(true)).collect()
}

fn life(start: &[[i64; 2]], steps: usize) -> Vec<[i64; 2]> {
    let mut board = board(Tiling::Square, |cell| start.contains(&cell));
    (0..steps)
        .for_each(|_| board.step(Rule::parse("B3/S23", Tiling::Square.neighbours()).unwrap()));
    living(&board)
}

#[test]
fn a_blinker_blinks_and_a_glider_glides() {
    let blinker = [[5, 6], [6, 6], [7, 6]];
    assert_eq!(life(&blinker, 1), [[6, 5], [6, 6], [6, 7]]);
    assert_eq!(life(&blinker, 2), blinker);
    let glider = [[5, 4], [6, 5], [4, 6], [5, 6], [6, 6]];
    assert_eq!(life(&glider, 12), glider.map(|[x, y]| [x + 3, y + 3]));
}

#[test]
fn the_majority_decides_and_a_tie_changes_nothing() {
    let noise = white(1, SIDE as usize, SIDE as usize);
    let was = |[x, y]: [i64; 2]| noise.clamped(x, y) < 0.5;
    let mut board = board(Tiling::Square, was);
    board.step(Rule::parse("majority", Tiling::Square.neighbours()).unwrap());
    for [x, y] in cells().filter(|cell| cell.iter().all(|at| (2..SIDE - 2).contains(at))) {
        let around = (0..9).filter(|&n| n != 4 && was([x + n % 3 - 1, y + n / 3 - 1])).count();
        assert_eq!(board.is_alive([x, y]), Some(around > 4 || around == 4 && was([x, y])));
    }
}

#[test]
fn a_cell_s_neighbours_are_those_that_touch_it() {
    for (tiling, count, reach) in
        [(Tiling::Square, 8, 1.42), (Tiling::Hexagon, 6, 1.01), (Tiling::Triangle, 12, 2.02)]
    {
        for seed in [[9, 9], [9, 10], [10, 9]] {
            let mut board = board(tiling, |cell| cell == seed);
            board.step(Rule::parse("B1/S", tiling.neighbours()).unwrap());
            let born = living(&board);
            assert_eq!(born.len(), count);
            for cell in born {
                let away =
                    landwright_geometry::line::distance(tiling.centre(cell), tiling.centre(seed));
                assert!(away < reach, "{tiling:?}: {cell:?} is {away} from {seed:?}");
                assert_eq!(tiling.cell_at(tiling.centre(cell)), cell);
            }
        }
    }
}

#[test]
fn a_rule_reads_the_same_however_it_is_typed_or_is_refused() {
    let parse = |text| Rule::parse(text, Tiling::Square.neighbours());
    for text in ["b3/s23", "S23/B3", "B3S23", " B3 / S2,3 ", "B3/S2-3"] {
        assert_eq!(parse(text), parse("B3/S23"), "{text}");
    }
    assert!(["23/3", "B9/S2", "B3/S2/B4", "life"].iter().all(|text| parse(text).is_err()));
    assert!(Rule::parse("B10/S3", Tiling::Triangle.neighbours()).unwrap_err().contains("two ways"));
}
