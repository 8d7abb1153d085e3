//! `coastal_erosion`: cliffs, platforms and beaches, by how open the shore lies to waves.

use crate::prelude::*;
use landwright_terrain::coast::{SHORE_CELLS, Waves, inland};

/// Waves grow over this many cells: if the recipe does not say, and at most.
const FETCH_CELLS: [f64; 2] = [64.0, 512.0];

/// Cliffs retreat, and beaches grow, by this many cells: if the recipe does not say, and at most.
const RETREAT_CELLS: [f64; 2] = [3.0, 6.0];
const BEACH_CELLS: [f64; 2] = [1.5, 6.0];

const CLIFF_SLOPE: f32 = 3.0;

/// The platform falls at this slope from the foot of the cliff, to this depth.
const PLATFORM: (f32, f32) = (0.02, 6.0);

/// A beach's slope, and the height of its back.
const BEACH: (f32, f32) = (0.03, 2.0);

node! {
    /// Waves cut open shores back to cliffs above rock platforms, and sand builds beaches in shelter.
    ///
    /// All ground at or below 0 is sea. Cliffs are as sharp as the request's cells allow. Find rivers after
    /// this node, since it moves their mouths.
    pub struct CoastalErosion("coastal_erosion", Local) {
        /// The ground.
        height: Field => unit("m"),
        /// Where the waves mostly come from, clockwise from north.
        wave_direction: f32 = 270 => unit("°") hard(0, 360),
        /// The open water over which they grow to their full height. Left out, it is 64 cells, and it can be 512.
        fetch: Option<f64> => unit("m") usual(1000, 50_000) hard(0, 1e9),
        /// How far they cut into the most open shore, in the softest rock. Left out, it is 3 cells, and it can be 6.
        retreat: Option<f64> => unit("m") usual(50, 500) hard(0, 1e9),
        /// The width of the most sheltered beach. Left out, it is 1.5 cells, and it can be 6.
        beach_width: Option<f64> => unit("m") usual(20, 200) hard(0, 1e9),
        /// The hardest rock retreats a quarter as far, and so stands as headlands.
        hardness: Field = 0.3 => hard(0, 1),
        cells: OwnCells,
        masked: Masked,
        salt: Seed,
    }
    outputs {
        /// The ground, in metres.
        height: Field,
        /// Near the shore: from 0 in a cove to 1 on a headland that faces the waves.
        exposure: Field,
        /// How far the ground was lowered, in metres.
        wear: Field,
        /// The depth of new sand, in metres.
        sand: Field,
    }
    memory { |node| memory::process(node, 40.0) }
    example on_hills!(3500 160 r#"
        [nodes.shore]
        op = "coastal_erosion"
        height = "hills + 0.03 * (x - 4000)"
        cell_size = 64

        [outputs]
        height = "shore"
    "#)
}

impl CoastalErosion {
    fn build(self, cx: &Context) -> Result<Outputs> {
        let grid = self.cells.grid(&self.height, cx)?;
        let cell_m = grid.spacing_m() as f32;
        let in_cells = |name, metres, limits| cx.in_cells(name, metres, limits, &grid);
        let waves = Waves {
            from_degrees: self.wave_direction,
            fetch: in_cells("fetch", self.fetch, FETCH_CELLS)?.max(1.0) as usize,
        };
        let [inland, exposure] =
            cx.process((grid, waves.reach()), vec![self.height.clone()], move |_, inputs, _| {
                let ([ground], _) = named(inputs);
                Ok(vec![inland(ground), waves.exposure(ground)])
            });
        let ragged = cx.own_noise((self.salt.0, 0), 8.0 * grid.spacing_m(), 11, 0.55);
        let (open, z) = (exposure.smoothstep(0.25, 0.7), &self.height);

        let retreat = in_cells("retreat", self.retreat, RETREAT_CELLS)? as f32;
        let retreat = &open * (self.hardness * -0.75 + 1.0) * (ragged * 0.2 + 1.0) * retreat;
        // In shelter the cliff's line lies out at sea, where it cuts nothing.
        let behind_m = (&inland - &retreat + (&open * -1.5 + 1.5)) * cell_m;
        let ceiling = (&behind_m * CLIFF_SLOPE).max((behind_m * PLATFORM.0).max(-PLATFORM.1));
        let is_near =
            inland.unary(Unary::Abs).smoothstep(SHORE_CELLS as f32 - 1.0, SHORE_CELLS as f32 - 5.0)
                * self.masked.mask;
        let wear = (z - ceiling).max(0.0) * &is_near;

        let beach = in_cells("beach_width", self.beach_width, BEACH_CELLS)? as f32;
        let ashore_m =
            (inland - retreat + exposure.smoothstep(0.6, 0.3) * (beach + 3.0) - 3.0) * cell_m;
        let under_water = ashore_m.min(0.0) / cell_m;
        let surface =
            (ashore_m * BEACH.0).min(BEACH.1) - &under_water * &under_water * (0.05 * cell_m);
        let sand = (surface - (z - &wear)).max(0.0) * is_near;
        Ok(Outputs { height: z - &wear + &sand, exposure, wear, sand })
    }
}
