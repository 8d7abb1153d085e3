//! `river_from`: the river of a chosen spring.

use crate::prelude::*;
use landwright_terrain::Topology;
use landwright_water::Tracing;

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
        guided: Guided,
        lattice: AnyLattice,
    }
    outputs {
        /// The ground with the beds cut into it, in metres.
        height: Field,
        /// The depth of sea or river, in metres; 0 on dry land.
        water: Water,
        /// The lines, as those of `rivers`.
        rivers: Lines,
    }
    memory { |node| memory::filtering(node, [54.0, 24.0], true) }
    example on_hills!(4000 80 r#"
        [nodes.brook]
        op = "river_from"
        height = "hills + 0.08 * y - 60"
        springs = [[2500, 7500], [6000, 7000]]
        discharge = 4
        resolution = 256

        [nodes.picture]
        op = "relief"
        land = "brook"

        [outputs]
        preview = "picture"
    "#)
}

impl RiverFrom {
    fn build(self, cx: &Context) -> Result<Watered> {
        let domain = self.lattice.choose(&self.height, cx)?;
        let constraints = self.guided.constraints(cx);
        let drainage = Flow::route(domain, &self.height, &constraints, self.deepest_hollow, cx)?;
        on_flow!(&drainage, |flow| {
            let ground = flow.ground(&self.height, cx)?;
            let cells = Vec::from_iter(self.springs.iter().map(|&at| flow.lattice.cell_at(at)));
            for (&cell, &spring) in cells.iter().zip(&self.springs) {
                if flow.is_sea[cell] || flow.lattice.is_outlet(&ground.values, cell) {
                    let place = if flow.is_sea[cell] {
                        "in the sea"
                    } else {
                        "on the edge of the land, where water leaves"
                    };
                    return Err(refused(spring, place, "move it inland", cx));
                }
            }
            let springs = (&cells[..], self.discharge);
            let tracing = Tracing {
                catchment_m2: f64::INFINITY,
                width_factor: self.width_factor,
                springs,
                runoff: &self.runoff,
            };
            flow.cut_rivers(&self.height, &tracing, cx)
        })
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        let [width_m, height_m] = cx.frame.extent_m;
        if self.springs.is_empty() {
            let help = "list one or more, such as [[2500, 7500]]";
            return Err(cx.invalid("springs", "there is no spring", help));
        }
        let outside = self
            .springs
            .iter()
            .find(|[x, y]| !(0.0..=width_m).contains(x) || !(0.0..=height_m).contains(y));
        let help =
            format!("write metres east and north, from (0, 0) to ({width_m:.0}, {height_m:.0})");
        outside.map_or(Ok(()), |&spring| Err(refused(spring, "outside the world", &help, cx)))
    }
}

fn refused([x, y]: Point, place: &str, help: &str, cx: &Context) -> Error {
    cx.invalid("springs", format!("the spring at ({x}, {y}) lies {place}"), help)
}
