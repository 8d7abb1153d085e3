//! `droplet_erosion`: particles of water that carry soil downhill (after Beyer 2015).

use crate::prelude::*;
use landwright_terrain::droplets::{Droplets, ROUND_STEPS, RainedGround};

/// How far a droplet runs, in cells: if the recipe does not say, and at most.
const DISTANCE_CELLS: [f64; 2] = [96.0, 512.0];

/// The depth of wear, in cells: if the recipe does not say, and at most. Deeper, a round would overshoot.
const DEPTH_CELLS: [f64; 2] = [6.0, 16.0];

node! {
    /// Droplets of rain run downhill, cut gullies, and drop their soil where the slope eases.
    ///
    /// All soil is accounted for: `wear` is `deposit` plus `outflow`, in sum. A window needs a margin of
    /// six times `distance`.
    pub struct DropletErosion("droplet_erosion", Local) {
        /// The ground.
        height: Field => unit("m"),
        /// How much the rain takes from an even slope of 45°. Gullies gather it, and are deeper. Left out,
        /// it is 6 cells' width, and it can be 16.
        depth: Option<f64> => unit("m") usual(2, 200) hard(0, 1e9),
        /// How far a droplet runs before it dries. Left out, it is 96 cells, and it can be 512.
        distance: Option<f64> => unit("m") usual(200, 5000) hard(0, 1e9),
        /// The share of that distance in which it takes up all that it can carry. Less makes more fans.
        capacity: f32 = 0.3 => usual(0.1, 1) hard(0.01, 2),
        /// The share of that distance in which it drops what it can no longer carry.
        settling: f32 = 0.15 => usual(0.02, 0.3) hard(0, 1),
        /// The share of its speed that it keeps from cell to cell. More makes straighter gullies.
        inertia: f32 = 0.5 => hard(0, 0.95),
        /// Droplets for each cell. More take longer and wear no more, but more evenly.
        droplets: f32 = 1 => usual(0.25, 4) hard(0.01, 16),
        /// Multiplies what the droplets that start here can move.
        rain_factor: Field = 1 => hard(0, 2),
        /// Whether droplets drop their soil on ground at or below 0.
        sea: bool = true,
        rock: Rock,
        cells: OwnCells,
        masked: Masked,
        salt: Seed,
    }
    outputs {
        /// The eroded ground, in metres.
        height: Field,
        /// How far it was lowered, in metres.
        wear: Field,
        /// How far it was raised, in metres.
        deposit: Field,
        /// The soil that left the map from each cell of its edge, as a depth in metres over that cell.
        outflow: Field,
    }
    memory { |node| memory::process(node, 68.0) }
    example r#"
        [nodes.hills]
        op = "simplex"
        wavelength = 4000
        amplitude = 400
        gain = 0.4

        [nodes.rained]
        op = "droplet_erosion"
        height = "hills + 500"
        cell_size = 24
        distance = 800
        depth = 80

        [outputs]
        height = "rained"
    "#
}

impl DropletErosion {
    fn build(self, cx: &Context) -> Result<Outputs> {
        let grid = self.cells.grid(&self.height, cx)?;
        let cell_m = grid.spacing_m();
        let in_cells = |name, metres, limits| cx.in_cells(name, metres, limits, &grid);
        let steps = in_cells("distance", self.distance, DISTANCE_CELLS)?;
        let life = (steps / ROUND_STEPS as f64).round().max(1.0) as usize;
        let steps_in = |share: f32| (share * (life * ROUND_STEPS) as f32).clamp(1.0, 300.0);
        let droplets = Droplets {
            cell_m: cell_m as f32,
            life,
            density: self.droplets,
            wear_m: (in_cells("depth", self.depth, DEPTH_CELLS)? * cell_m) as f32,
            filling: steps_in(self.capacity),
            settling: steps_in(self.settling),
            inertia: self.inertia,
            sea_m: if self.sea && cx.frame.has_sea { 0.0 } else { f32::NEG_INFINITY },
            seed: self.salt.0,
        };
        let (bedding, name) = (self.rock.strata, cx.name());
        let inputs = with_bedding([self.height.clone(), self.rain_factor], bedding.as_ref());
        let [change, outflow] =
            cx.process((grid, droplets.reach()), inputs, move |grid, inputs, engine| {
                let ([before, rain], rest) = named(inputs);
                let strata = bedding.as_ref().map(|beds| beds.on(rest));
                let mut after = Raster::clone(before);
                let surface =
                    RainedGround { rect: grid.rect, rain: &rain.values, strata: strata.as_ref() };
                let outflow = droplets
                    .erode(engine.cpu, &mut after, &surface, |done| engine.report(&name, done))?;
                Ok(vec![after.less(before), outflow])
            });
        let [change, outflow] = [change, outflow].map(|moved| moved * &self.masked.mask);
        Ok(Outputs {
            height: self.height + &change,
            wear: (Field::from(0.0) - &change).max(0.0),
            deposit: change.max(0.0),
            outflow,
        })
    }
}
