//! `tunnels`: rooms dug from solid rock, and corridors that branch and loop.

use super::{Canvas, Corridors, Digging};
use crate::prelude::*;
use landwright_levels::themed::Themed;
use landwright_levels::tunnels::Tunnels;

level_node! {
    /// Digs rooms from solid rock, and routes corridors between neighbours by the least cost.
    ///
    /// Open floor is cheaper than rock, so a new corridor joins an old one where it can, which makes branches.
    /// With a `theme`, a floor of about 36 to 220 tiles a side has that theme's layout instead, unless you set the rooms' number, size or costs, a `mask` or a `level`.
    pub struct Tunnelling("tunnels") {
        canvas: Canvas,
        /// The number of rooms on each floor. It is an error if they do not fit. Left out, `cover` decides.
        rooms: Option<usize> => usual(5, 60) hard(1, 10_000_000),
        /// The share of the rock that becomes rooms, as far as they fit.
        cover: f64 = 0.26 => usual(0.1, 0.4) hard(0, 1),
        /// The least and the greatest side of a room.
        room_size: [f64; 2] = [3, 10] => unit("tiles") hard(1, 1000),
        /// The rock between two rooms.
        gap: usize = 3 => unit("tiles") usual(1, 6) hard(1, 1000),
        /// Loops for each room. Each is a further corridor, dug through rock to a place that was a long walk away.
        loops: f64 = 0.2 => usual(0, 0.6) hard(0, 3),
        corridors: Corridors,
        digging: Digging,
    }
    example r#"
        [world]
        tiles = [48, 36]

        [nodes.rooms]
        op = "tunnels"

        [outputs]
        level = "rooms"
    "#
}

impl Tunnelling {
    /// Whether anything is set that only scattered rooms can follow.
    fn asks_for_scattering(&self) -> bool {
        let Corridors { rock_cost, floor_cost, wall_cost, .. } = self.corridors;
        self.canvas.level.is_some()
            || self.canvas.layers.is_some()
            || self.digging.mask.as_constant() != Some(1.0)
            || (
                self.rooms,
                self.cover,
                self.room_size,
                self.gap,
                [rock_cost, floor_cost, wall_cost],
            ) != (None, 0.26, [3.0, 10.0], 3, [5, 1, 16])
    }

    fn build(self, cx: &Context) -> Result<Levels> {
        let [a, b] = self.room_size.map(|side| side.round() as usize);
        let tunnels = Tunnels {
            count: self.rooms,
            cover: self.cover,
            sides: [a.min(b), a.max(b)],
            gap: self.gap,
            loops: self.loops,
            works: self.corridors.works(),
        };
        let mut level = self.canvas.open(cx)?;
        level.theme = self.corridors.theme(&self.digging).or(level.theme);
        let themed = self.corridors.theme(&self.digging).filter(|_| !self.asks_for_scattering());
        let themed =
            themed.map(|theme| Themed { theme, loops: self.loops, ornate: self.corridors.ornate });
        let floors = self.digging.each(&mut level, cx, |floor, space| {
            match themed.and_then(|themed| themed.dig(space, floor == 0)) {
                None => Ok((None, tunnels.dig(space)?.loops)),
                laid => Ok((laid, [0; 2])),
            }
        })?;
        let (laid, loops): (Vec<_>, Vec<_>) = floors.into_iter().unzip();
        level.adopt(&laid);
        let [asked, closed] =
            [0, 1].map(|index| loops.iter().map(|floor| floor[index]).sum::<usize>());
        if closed < asked {
            cx.note(format!("the rock has room for only {closed} of {asked} loops"));
        }
        Ok(Levels::of(level, cx))
    }
}
