//! `river_from`: the river of a chosen spring.

use super::rivers::{cut_rivers, without_lakes};
use super::{Outlets, route};
use crate::cells::{AnyLattice, Cells, on_lattice};
use crate::shared::Guided;
use landwright_core::{Point, Result};
use landwright_field::Field;
use landwright_graph::{Build, Context, Lines, node};
use landwright_terrain::rivers::Settings;

node! {
    /// Traces a river from each chosen spring down to the sea or the edge, and carves its bed.
    ///
    /// It gathers the runoff of the land on its way, and cuts through whatever dams it.
    pub struct RiverFrom("river_from", Global("use `amplify`, which finds rivers region by region")) {
        /// The ground.
        height: Field => unit("m"),
        /// The springs, each as [x, y].
        springs: Vec<[f64; 2]> => unit("m"),
        /// What each spring gives.
        discharge: f64 = 1 => unit("m³/s") usual(0.1, 100) hard(1e-3, 1e5),
        /// The part of the rain that reaches rivers.
        runoff: Field = 600 => unit("mm/yr") usual(50, 2000) hard(0, 1e5),
        /// Multiplies the natural width, which is 7 m × √discharge.
        width_factor: f32 = 1 => usual(0.5, 4) hard(0.01, 20),
        /// The river ends in a hollow deeper than this. Left out, it leaves every hollow.
        deepest_hollow: Option<f32> => unit("m") usual(20, 300) hard(0, 1e6),
        outlets: Outlets,
        guided: Guided,
        lattice: AnyLattice,
    }
    outputs {
        /// The ground with the beds cut into it, in metres.
        height: Field,
        /// The depth of sea or river, in metres; 0 on dry land.
        water: Field,
        /// The lines, as those of `rivers`.
        rivers: Lines,
    }
    example r#"
        [nodes.hills]
        op = "simplex"
        wavelength = 4000
        amplitude = 80

        [nodes.brook]
        op = "river_from"
        height = "hills + 0.08 * y - 60"
        springs = [[2500, 7500], [6000, 7000]]
        discharge = 4
        resolution = 256

        [nodes.picture]
        op = "relief"
        height = "brook"
        water = "brook.water"
        rivers = "brook"

        [outputs]
        preview = "picture"
    "#
}

impl Build for RiverFrom {
    type Output = (Field, Field, Lines);

    fn build(self, cx: &Context) -> Result<Self::Output> {
        self.check(cx)?;
        on_lattice!(self.lattice.choose(&self.height, cx)?, |lattice| self.run(lattice, cx))
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        self.check(cx)
    }
}

fn refused(
    [x, y]: Point,
    fault: &str,
    help: impl Into<String>,
    cx: &Context,
) -> landwright_core::Error {
    cx.invalid("springs", format!("the spring at ({x}, {y}) {fault}"), help)
}

impl RiverFrom {
    fn check(&self, cx: &Context) -> Result<()> {
        let [width_m, height_m] = cx.frame.extent_m;
        if self.springs.is_empty() {
            return Err(cx.invalid(
                "springs",
                "there is no spring",
                "list one or more, such as [[2500, 7500]]",
            ));
        }
        let outside = self
            .springs
            .iter()
            .find(|[x, y]| !(0.0..=width_m).contains(x) || !(0.0..=height_m).contains(y));
        let help =
            format!("write metres east and north, from (0, 0) to ({width_m:.0}, {height_m:.0})");
        outside.map_or(Ok(()), |&spring| Err(refused(spring, "lies outside the world", help, cx)))
    }

    fn run(&self, lattice: impl Cells, cx: &Context) -> Result<(Field, Field, Lines)> {
        let ground = lattice.sample_one(&self.height, cx)?;
        let flow = route(cx, lattice, &ground, (&self.outlets, &self.guided), self.deepest_hollow)?;
        let mut water = without_lakes(&flow, &ground, &self.runoff, cx)?;
        let springs: Vec<usize> =
            self.springs.iter().map(|&spring| flow.lattice.cell_at(spring)).collect();
        for (&cell, &spring) in springs.iter().zip(&self.springs) {
            if flow.is_sea[cell] || flow.lattice.is_outlet(&ground.values, cell) {
                let fault = if flow.is_sea[cell] {
                    "lies in the sea"
                } else {
                    "lies on the edge of the land, where water leaves"
                };
                return Err(refused(spring, fault, "move it inland", cx));
            }
            water.add_spring(cell, self.discharge);
        }
        let settings = Settings {
            catchment_m2: f64::INFINITY,
            width_factor: self.width_factor,
            channels: &flow.channels,
            springs: &springs,
        };
        let ([height, water, ..], rivers) =
            cut_rivers(&flow, (&self.height, &ground), &water, &settings, cx);
        Ok((height, water, rivers))
    }
}
