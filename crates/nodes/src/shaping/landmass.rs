//! `landmass`: the outline and the ranges of a land. The guide is docs/directing.md.

use crate::prelude::*;
use landwright_core::limits::MAX_SIDE;
use landwright_landforms::landmass::{Landmass, Raised, Shape, usual_resolution};

node! {
    /// The outline and the ranges of an island, a peninsula or another shape of land, fitted to a world of any size.
    ///
    /// Ranges run along belts of raised crust, and the coast follows them out into capes and chains. Give `height`,
    /// `uplift` and `erodibility` to `stream_power`, with an `area_exponent` of 0.34, and the result to `settle`.
    /// An enclosed sea or lagoon needs `inland_seas` under `[world]`. A planet or an endless world gets one
    /// land after another, or with `inland_sea` one sea after another. See docs/directing.md.
    pub struct Outlined("landmass", Regional) {
        /// A `peninsula`, an `isthmus`, a `mainland` and the land around an `inland_sea` run off the map.
        shape: Choice<Shape> = "island",
        /// The share of the map that is land. Left out, it suits the shape. `landlocked` is all land.
        land_share: Option<f32> => hard(0, 1),
        /// The share that suits the shape `island`, where `land_share` is left out.
        island_share: Option<f32> => hard(0, 1),
        /// The share of the land that is mountains.
        mountains: f32 = 0.5 => hard(0, 1),
        /// Draws the ranges to where it is high. 1 is a strong pull.
        bias: Field = 0 => hard(-10, 10),
        /// An outline of your own, from −1 in the open sea to 1 far inland. Unless it is just 0, it replaces `shape` and `land_share`.
        outline: Field = 0,
        /// On a planet or in an endless world, the distance from one land to the next. Left out, it is a fifth of
        /// the equator, or twice the `extent`.
        spacing: Option<f64> => unit("m") usual(20_000, 1e7) hard(100, 1e9),
        /// Cells across the world on this node's own lattice. Left out, they are 256, or fewer in a world of under 15 km.
        resolution: Option<usize> => usual(64, 1024) hard(1, MAX_SIDE as u32),
        salt: Seed,
    }
    outputs {
        /// The ground before erosion, in metres.
        height: Field,
        /// The rate at which the land rises, in metres a year. It suits the world's size, and differs between seeds.
        uplift: Field,
        /// How readily rivers cut it, so that a world of any size gets the same kind of valleys.
        erodibility: Field,
        /// From 0 on the plains to 1 along the crests.
        ranges: Field,
        /// Degrees north, which the seed chooses among the middle latitudes, for `climate`.
        latitude: Field,
        /// The share that was asked for, for `settle`. The outline is a little larger, so that the sea can rise.
        land_share: Field,
        /// From −1 in the open sea, through 0 on the coast, to 1 far inland.
        outline: Field,
    }
    memory { |node| {
        if node.frame().is_endless || node.frame().sphere().is_some() {
            return Need::usual(node);
        }
        let cells = memory::lattice(node, Some(usual_resolution(node.frame().extent_m[0])));
        memory::simulation(node, cells, [84.0, 16.0])
    } }
    example r#"
        [nodes.land]
        op = "landmass"
        shape = "peninsula"

        [nodes.root]
        op = "stream_power"
        height = "land"
        uplift = "land.uplift"
        erodibility = "land.erodibility"
        area_exponent = 0.34
        steps = 10
        fill_hollows = true

        [outputs]
        height = "root"
    "#
}

impl Outlined {
    fn build(self, cx: &Context) -> Result<Raised> {
        let Self { shape: Choice(shape), land_share, mountains, bias, .. } = self;
        let land_share = land_share.or(self.island_share.filter(|_| shape == Shape::Island));
        if shape == Shape::Landlocked && land_share.is_some_and(|share| share < 1.0) {
            cx.note(
                "a landlocked world is all land; choose another `shape` for `land_share` to count",
            );
        }
        let own = Some(self.outline).filter(|own| own.as_constant() != Some(0.0));
        let (landmass, across_m) = (
            Landmass { shape, land_share, mountains, bias, own, seed: self.salt.0 },
            cx.frame.extent_m[0],
        );
        if cx.frame.is_endless || cx.frame.sphere().is_some() {
            return landmass.scatter(
                self.spacing.unwrap_or(across_m * if cx.frame.is_endless { 2.0 } else { 0.2 }),
                cx,
            );
        }
        let resolution = self.resolution.unwrap_or(usual_resolution(across_m) as usize);
        landmass.raise(cx.lattice(Some(resolution), &0.0.into())?, cx)
    }
}
