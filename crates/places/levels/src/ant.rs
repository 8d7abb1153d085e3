//! Langton's ant (Langton 1986), with a turn for each of many colours (Gale, Propp, Sutherland and Troubetzkoy 1995).

use crate::{Space, Tile};
use landwright_core::Result;

/// Colours are bytes.
const MOST_TURNS: usize = 256;

type Direction = [i32; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Left,
    Right,
    None,
    Back,
    Ascend,
    Dive,
}

/// Reads letters such as `RL`. A fault is a sentence's end.
pub fn parse(text: &str, is_solid: bool) -> std::result::Result<Vec<Turn>, String> {
    let letters =
        text.chars().zip(1..).filter(|(letter, _)| !letter.is_whitespace() && *letter != ',');
    let turn = |(letter, column): (char, usize)| match letter.to_ascii_uppercase() {
        'L' => Ok(Turn::Left),
        'R' => Ok(Turn::Right),
        'N' => Ok(Turn::None),
        'U' => Ok(Turn::Back),
        'A' | 'D' if !is_solid => {
            Err(format!("`{letter}`, letter {column}, needs a level with `layers`"))
        }
        'A' => Ok(Turn::Ascend),
        'D' => Ok(Turn::Dive),
        _ => Err(format!("`{letter}`, letter {column}, is no turn")),
    };
    let turns: Vec<Turn> =
        letters.take(MOST_TURNS + 1).map(turn).collect::<std::result::Result<_, _>>()?;
    if (2..=MOST_TURNS).contains(&turns.len()) {
        Ok(turns)
    } else {
        Err(format!("it must have 2 to {MOST_TURNS} letters"))
    }
}

struct Ant {
    place: [usize; 3],
    ahead: Direction,
    right: Direction,
    up: Direction,
}

impl Ant {
    fn turn(&mut self, turn: Turn) {
        let Self { ahead, right, up, .. } = &*self;
        let back = |way: &Direction| way.map(|part| -part);
        (self.ahead, self.right, self.up) = match turn {
            Turn::Left => (back(right), *ahead, *up),
            Turn::Right => (*right, back(ahead), *up),
            Turn::None => return,
            Turn::Back => (back(ahead), back(right), *up),
            Turn::Ascend => (*up, *right, back(ahead)),
            Turn::Dive => (back(up), *right, *ahead),
        };
    }
}

/// The first ant starts in the middle, facing north, and they take the `steps` in turn. Open tiles start with the
/// second colour, and all but the first end open. `watch` is shown each turn.
pub fn dig(
    space: &mut Space,
    rule: &[Turn],
    [ants, steps]: [usize; 2],
    mut watch: impl FnMut(Turn),
) -> Result<()> {
    let (shape, axes) = (space.shape, space.shape.axes());
    let mut colours: Vec<u8> = space.tiles.iter().map(|tile| tile.is_open().into()).collect();
    let mut start = |number: usize| {
        let mut place = shape.0.map(|side| side / 2);
        for axis in (0..axes).filter(|_| number > 0) {
            place[axis] = 1 + space.dice.below(shape.0[axis] - 2);
        }
        Ant { place, ahead: [0, -1, 0], right: [1, 0, 0], up: [0, 0, -1] }
    };
    let mut ants: Vec<Ant> = (0..ants).map(&mut start).collect();
    for (step, number) in (0..steps).zip((0..ants.len()).cycle()) {
        if step % (1 << 18) == 0 {
            (space.progress)(step as f32 / steps as f32)?;
        }
        let ant = &mut ants[number];
        let cell = shape.cell(ant.place);
        if space.is_free[cell] {
            let colour = usize::from(colours[cell]);
            watch(rule[colour]);
            ant.turn(rule[colour]);
            colours[cell] = if colour + 1 == rule.len() { 0 } else { colours[cell] + 1 };
        }
        for axis in 0..axes {
            let last = shape.0[axis] - 2;
            ant.place[axis] = match ant.place[axis].wrapping_add_signed(ant.ahead[axis] as isize) {
                0 => last,
                at if at > last => 1,
                at => at,
            };
        }
    }
    for (tile, colour) in space.tiles.iter_mut().zip(colours) {
        if tile.is_open() != (colour > 0) {
            *tile = if colour > 0 { Tile::Cave } else { Tile::Rock };
        }
    }
    Ok(())
}
