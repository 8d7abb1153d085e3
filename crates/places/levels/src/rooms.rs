//! Rooms, and the corridors between them.

use crate::parts::Parts;
use crate::route::Router;
use crate::{Shape, Space, Tile};
use landwright_core::{Error, Result};

/// A box of tiles.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    pub low: [usize; 3],
    pub size: [usize; 3],
}

/// What rooms and corridors are like.
#[derive(Clone, Copy)]
pub struct Works {
    /// The costs of a step through rock, over open floor, and through a room's wall.
    pub rock: u8,
    pub floor: u8,
    pub wall: u8,
    /// The share of large rooms that have pillars, or corners cut.
    pub ornate: f64,
}

impl Room {
    pub fn middle(&self) -> [usize; 3] {
        [0, 1, 2].map(|axis| self.low[axis] + self.size[axis] / 2)
    }

    pub fn cells(&self, shape: Shape) -> impl Iterator<Item = usize> + use<> {
        shape.within(self.low, self.size)
    }

    /// Grown by `gap` on each side, as far as `shape` goes.
    pub(crate) fn padded(&self, gap: usize, shape: Shape) -> Self {
        let low = self.low.map(|at| at.saturating_sub(gap));
        let end = |axis: usize| (self.low[axis] + self.size[axis] + gap).min(shape.0[axis]);
        Self { low, size: [0, 1, 2].map(|axis| end(axis) - low[axis]) }
    }

    fn carve(&self, space: &mut Space, ornate: f64) {
        let ([width, depth, _], middle) = (self.size, self.middle());
        let (is_ornate, has_pillars) = (space.dice.roll() < ornate, space.dice.roll() < 0.5);
        let (least, notch) = (width.min(depth), 1 + usize::from(width.min(depth) >= 8));
        for cell in self.cells(space.shape) {
            let place = space.shape.place(cell);
            // From the nearer wall along each axis.
            let [x, y] = [0, 1].map(|axis| {
                let at = place[axis] - self.low[axis];
                at.min(self.size[axis] - 1 - at)
            });
            let (across, along, length) = if width > depth { (y, x, width) } else { (x, y, depth) };
            let is_pillar = across == 1 && along % 2 == 1 && 2 * along + 2 != length;
            let stays = match has_pillars && least >= 7 {
                true => is_pillar,
                false => least >= 5 && x < notch && y < notch,
            };
            if !(is_ornate && stays) || place[..2] == middle[..2] {
                space.tiles[cell] = Tile::Room;
            }
        }
    }
}

impl Works {
    /// Digs the rooms, and a corridor for each pair that the mask leaves a way between.
    pub(crate) fn dig(
        &self,
        space: &mut Space,
        rooms: &[Room],
        pairs: &[[usize; 2]],
    ) -> Result<()> {
        let shape = space.shape;
        rooms.iter().for_each(|room| room.carve(space, self.ornate));
        let cost = |(tile, &is_free): (&Tile, &bool)| match (is_free, tile.is_open()) {
            (false, _) => 0,
            (true, true) => self.floor,
            (true, false) => self.rock,
        };
        let mut costs: Vec<u8> = space.tiles.iter().zip(space.is_free).map(cost).collect();
        for cell in rooms.iter().flat_map(|room| room.padded(1, shape).cells(shape)) {
            if space.is_free[cell] && !space.tiles[cell].is_open() {
                costs[cell] = self.wall;
            }
        }
        let mut router = Router::new(shape, costs, self.rock.min(self.floor).min(self.wall));
        let reaches = Parts::new(shape, |cell| space.is_free[cell].then_some(())).of;
        for (number, pair) in pairs.iter().enumerate() {
            if number % 256 == 0 {
                (space.progress)(number as f32 / pairs.len() as f32)?;
            }
            let [from, to] = pair.map(|room| shape.cell(rooms[room].middle()));
            if reaches[from] == reaches[to] {
                for cell in router.route(from, to).into_iter().flatten() {
                    space.open(cell, Tile::Corridor);
                    router.costs[cell] = self.floor;
                }
            }
        }
        Ok(())
    }
}

/// `mend` is a way out besides a larger level.
pub(crate) fn too_small(shape: Shape, fitted: usize, wanted: Option<usize>, mend: &str) -> Error {
    let holds = match wanted.filter(|_| fitted > 0) {
        Some(wanted) => format!("only {fitted} of {wanted} fit"),
        None => "not one fits".into(),
    };
    let help = format!("raise `tiles` under [world], widen any `mask`, or {mend}");
    Error::input(format!("a level of {shape} is too small for its rooms: {holds}"), help)
}
