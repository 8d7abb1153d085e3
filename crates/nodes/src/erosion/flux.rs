//! `flux_erosion`: erosion by the flux of water, as in Martin O'Leary's fantasy maps (2016).

use crate::prelude::*;
use landwright_terrain::flow::Routing;
use landwright_terrain::flux::{self, restore_range};

node! {
    /// Carves valleys along the flow of water, on a raster or a Voronoi mesh.
    ///
    /// Each step fills the hollows as Planchon and Darboux do, routes the water, and lowers each cell by
    /// a·√flux·slope + b·slope², but at most by `cap`. The flux is the drained area in km². The result has
    /// no hollow, and its coast stays where it was.
    pub struct FluxErosion("flux_erosion", Global("use `stream_power`, which runs region by region")) {
        /// The ground.
        height: Field => unit("m"),
        /// a, which cuts valleys.
        river_rate: Field = 60 => unit("m") usual(20, 500) hard(0, 1e6),
        /// b, which wears down steep slopes.
        creep_rate: Field = 3 => unit("m") usual(0, 100) hard(0, 1e6),
        /// The most that a cell is lowered in one step.
        cap: f32 = 10 => unit("m") usual(2, 100) hard(0, 1e6),
        /// The number of steps. With 0, it only fills.
        steps: usize = 12 => usual(3, 40) hard(0, 10_000),
        /// The rise of a filled hollow for each metre.
        gradient: f32 = 0.002 => usual(1e-5, 0.01) hard(0, 1),
        /// Random play in that gradient and in the choice of direction, which keeps valleys off the grid.
        jitter: f32 = 0.7 => hard(0, 0.9),
        /// Stretches the land afterwards, so that its highest point is as high as before.
        restore_range: bool = false,
        rock: Rock,
        guided: Guided,
        lattice: AnyLattice,
        masked: Masked,
        salt: Seed,
    }
    outputs {
        /// The eroded ground, in metres.
        height: Field,
        /// The area that drains through each cell, in square metres.
        flow: Field,
    }
    memory { |node| memory::simulated(node, [44.0, 8.0]) }
    example on_hills!(4000 400 r#"
        [nodes.carved]
        op = "flux_erosion"
        height = "0.5 * hills + 0.1 * y - 50"
        resolution = 256

        [outputs]
        height = "carved"
    "#)
}

impl FluxErosion {
    fn build(self, cx: &Context) -> Result<Outputs> {
        on_lattice!(self.lattice.choose(&self.height, cx)?, |lattice| self.run(&lattice, cx))
    }

    fn run(&self, lattice: &impl Cells, cx: &Context) -> Result<Outputs> {
        let bedding = self.rock.strata.as_ref();
        let fields = with_bedding(
            [&self.height, &self.river_rate, &self.creep_rate].map(Field::clone),
            bedding,
        );
        let inputs = lattice.sample(&fields, cx)?;
        let ([before, river_rate, creep_rate], rest) = named(&inputs);
        let (strata, mut ground) = (bedding.map(|beds| beds.on(rest)), Raster::clone(before));
        let law = flux::FluxErosion {
            river_rate_m: &river_rate.values,
            creep_rate_m: &creep_rate.values,
            cap_m: self.cap,
            gradient: self.gradient,
            strata: strata.as_ref(),
        };
        let guides = self.guided.constraints(cx).guides(lattice, &mut ground, false);
        let routing = Routing { jitter: self.jitter, seed: self.salt.0, ..guides.routing() };
        let (ground, flux) = cx.shared(|| {
            for step in 0..self.steps {
                cx.progress(step as f32 / self.steps as f32)?;
                law.fill(lattice, &mut ground.values, &routing);
                law.erode(lattice, cx.engine.cpu, &mut ground, &routing);
                guides.impose(&mut ground.values);
            }
            if self.restore_range {
                restore_range(&mut ground, before, routing.sea.is_some());
                guides.impose(&mut ground.values);
            }
            law.fill(lattice, &mut ground.values, &routing);
            let flux = lattice.drained_m2(&lattice.route(cx.engine.cpu, &ground, &routing));
            Ok((ground, flux))
        })?;
        let flux = lattice.field(
            Raster::new(ground.width, ground.height, flux).into(),
            Resampling::Peaks,
            cx,
        );
        cx.holds(2 * ground.bytes());
        let eroded = lattice.changed(&self.height, [before.clone(), ground.into()], cx);
        Ok(Outputs { height: self.masked.apply(&self.height, &eroded), flow: flux })
    }
}
