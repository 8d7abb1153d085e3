//! Sets furniture where it suits a room, and never where it would block a way.

use crate::Level;
use crate::areas::Area;
use landwright_core::hash::Dice;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Furniture {
    Altar,
    Table,
    Well,
    Pool,
    Forge,
    Nest,
    Fire,
    Pillar,
    Bench,
    Coffin,
    Bed,
    Shelf,
    Rack,
    Statue,
    Throne,
    Barrel,
    Crate,
    Cart,
    Brazier,
    Torch,
    Boulder,
    Bones,
    Rubble,
    Fungus,
    Trap,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prop {
    pub kind: Furniture,
    pub cell: usize,
    /// Quarter turns clockwise, from one that has its back to the north.
    pub turns: usize,
}

impl Furniture {
    /// Whether nobody can stand on its tile.
    pub fn blocks(self) -> bool {
        !matches!(self, Self::Torch | Self::Bones | Self::Rubble | Self::Fungus | Self::Trap)
    }

    /// The tiles that its light reaches, and the colour of that.
    pub fn light(self) -> Option<(f64, u32)> {
        match self {
            Self::Torch => Some((4.0, 0xffc078)),
            Self::Brazier | Self::Fire | Self::Forge => Some((6.0, 0xff9c50)),
            Self::Fungus => Some((2.0, 0x8ce0c0)),
            _ => None,
        }
    }
}

/// Furnishes the rooms of one level.
pub struct Furnisher<'a> {
    level: &'a Level,
    pub props: Vec<Prop>,
    is_taken: Vec<bool>,
    is_blocked: Vec<bool>,
}

impl<'a> Furnisher<'a> {
    pub fn new(level: &'a Level) -> Self {
        let mut is_taken = vec![false; level.tiles.len()];
        level.things.iter().for_each(|thing| is_taken[thing.cell] = true);
        Self {
            level,
            props: Vec::new(),
            is_taken,
            is_blocked: level.tiles.iter().map(|tile| !tile.is_open()).collect(),
        }
    }

    /// Clockwise from the north.
    fn ring(&self, cell: usize) -> [usize; 8] {
        let row = self.level.shape.0[0];
        [
            cell - row,
            cell - row + 1,
            cell + 1,
            cell + row + 1,
            cell + row,
            cell + row - 1,
            cell - 1,
            cell - row - 1,
        ]
    }

    fn is_doorway(&self, cell: usize) -> bool {
        let Level { tiles, chambers, .. } = self.level;
        self.level
            .shape
            .flat()
            .sides(cell)
            .any(|side| tiles[side].is_open() && chambers[side] != chambers[cell])
    }

    /// Whether all the free tiles beside one would still join around it. Then so would all others.
    fn may_block(&self, cell: usize) -> bool {
        let is_free = self.ring(cell).map(|near| !self.is_blocked[near]);
        let ends_run =
            |side: usize| is_free[side] && !(is_free[side + 1] && is_free[(side + 2) % 8]);
        let is_by_thing = self
            .level
            .things
            .iter()
            .any(|thing| self.level.shape.flat().sides(cell).any(|side| side == thing.cell));
        (0..8).step_by(2).filter(|&side| ends_run(side)).count() <= 1
            && !self.is_doorway(cell)
            && !is_by_thing
    }

    fn wall(&self, cell: usize) -> Option<usize> {
        let walls = [0, 1, 2, 3].map(|side| !self.level.tiles[self.ring(cell)[2 * side]].is_open());
        (0..4).filter(|&side| walls[side]).min_by_key(|&side| walls[(side + 2) % 4])
    }

    /// Lower is better. Nothing goes where it has none.
    fn rank(&self, kind: Furniture, cell: usize, room: &Area) -> Option<usize> {
        use Furniture::*;
        let ([x, y, _], [low, high]) = (self.level.shape.place(cell), room.bounds);
        let off = [(2 * x).abs_diff(low[0] + high[0]), (2 * y).abs_diff(low[1] + high[1])];
        let inset = [(x - low[0]).min(high[0] - x), (y - low[1]).min(high[1] - y)];
        let (long, short) = if high[0] - low[0] > high[1] - low[1] { (0, 1) } else { (1, 0) };
        let beside = |wanted: fn(Furniture, Furniture) -> bool| {
            self.props
                .iter()
                .any(|own| wanted(own.kind, kind) && self.ring(cell).contains(&own.cell))
        };
        let (wall, is_crowded) = (self.wall(cell).is_some(), beside(|_, _| true));
        let walls = self
            .level
            .shape
            .flat()
            .sides(cell)
            .filter(|&side| !self.level.tiles[side].is_open())
            .count();
        match kind {
            // Nothing in a cave stands in rows.
            Pillar | Pool | Statue if room.kind == crate::Tile::Cave => {
                Some(usize::from(wall) + usize::from(is_crowded))
            }
            Table => (!wall).then_some(off[long] + 6 * off[short]),
            Altar | Well | Pool | Forge | Nest | Fire => {
                (!wall).then_some(off[0].pow(2) + off[1].pow(2))
            }
            Pillar => (!wall
                && inset[short] == 1 + usize::from(high[short] - low[short] > 9)
                && inset[long] % 2 == 1)
                .then_some(inset[long]),
            Bench => (inset[long] % 2 == 1 && off[short] > 1 && inset[short] > 0)
                .then_some(4 * off[long] + off[short]),
            Throne => wall.then_some(off[0] + 4 * (y - low[1])),
            Coffin if walls == 3 => Some(0),
            Coffin | Bed => {
                (wall && !is_crowded).then_some(1 + 9 * inset[short] + [x, y][long] - low[long])
            }
            Statue | Brazier => (!is_crowded).then_some(usize::MAX - off[0] - off[1]),
            Torch => (wall && !is_crowded).then_some(off[0].min(off[1]).abs_diff(2)),
            Shelf | Rack | Barrel | Crate => wall
                .then_some(3 - walls.min(3) + 3 * usize::from(!beside(|other, own| other == own))),
            Trap => Some(usize::from(!self.ring(cell).iter().any(|&near| {
                self.level.chambers[near] == self.level.chambers[cell] && self.is_doorway(near)
            }))),
            Cart | Boulder | Bones | Rubble | Fungus => Some(usize::from(is_crowded)),
        }
    }

    /// Sets as many as there is room for. `cells` are those of the room.
    pub fn set(
        &mut self,
        (kind, count): (Furniture, usize),
        room: &Area,
        cells: &mut [usize],
        dice: &mut Dice,
    ) {
        dice.shuffle(cells);
        for _ in 0..count {
            let is_dry = |cell: usize| self.level.classes.get(cell).is_none_or(|&class| class == 0);
            let free = cells.iter().copied().filter(|&cell| {
                !self.is_taken[cell] && is_dry(cell) && (!kind.blocks() || self.may_block(cell))
            });
            let Some((_, cell)) = free
                .filter_map(|cell| Some((self.rank(kind, cell, room)?, cell)))
                .min_by_key(|own| own.0)
            else {
                return;
            };
            let [low, high] = room.bounds;
            let turns = self.wall(cell).unwrap_or(usize::from(
                (high[0] - low[0] > high[1] - low[1]) == (kind == Furniture::Bench),
            ));
            self.props.push(Prop { kind, cell, turns });
            (self.is_taken[cell], self.is_blocked[cell]) = (true, kind.blocks());
        }
    }
}
