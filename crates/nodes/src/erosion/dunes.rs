//! `dunes`: wind on dry land (after Werner 1995).

use crate::prelude::*;
use landwright_landforms::filters::{blown, with_brinks};
use landwright_terrain::dunes::Wind;

/// Sand moves freely under the first rain, and not at all under the second.
const RAIN_MM: [f32; 2] = [150.0, 350.0];

/// The cells that it can simulate: a step takes a dozen passes over them.
const MOST_CELLS: usize = 4096 * 4096;

/// Sand this deep hides all in the rock that is finer than its own cells.
const BURYING_M: f32 = 1.0;

node! {
    /// Wind moves loose sand into dunes, and wears bare rock into ridges along its way.
    ///
    /// Dunes lie about fourteen cells apart, and move half a cell in a step. Sand half a cell deep makes long ridges across the wind, and less
    /// makes crescents. Sand that reaches damp ground, the sea or where the mask is 0 is lost.
    pub struct Dunes("dunes", Regional) {
        /// The rock.
        height: Field => unit("m"),
        /// The depth of loose sand at the start. Left out, it is half a cell.
        sand: Option<Field> => unit("m") usual(1, 30) hard(0, 1e4),
        /// Where the wind comes from, clockwise from north.
        wind: f32 = 270 => unit("°") hard(0, 360),
        /// Sand moves freely under 150 mm, and not at all over 350 mm.
        rain: Field = 0 => unit("mm/yr") hard(0, 20_000),
        /// How much the wind takes from level, bare rock. Slopes that face it lose more.
        wear: Field = 2 => unit("m") usual(0, 20) hard(0, 1e4),
        /// The time that it blows for.
        steps: usize = 50 => usual(30, 200) hard(0, 10_000),
        /// Whether ground at or below 0 is sea, where it joins the edge or the world is endless.
        sea: bool = true,
        cells: OwnCells,
        masked: Masked,
        salt: Seed,
    }
    outputs {
        /// The worn rock with its sand, in metres.
        height: Field,
        /// The depth of sand, in metres.
        sand: Field,
        /// How far the rock was worn, in metres.
        wear: Field,
    }
    memory { |node| memory::simulation(node, memory::at_most(memory::own_cells(node), 1 << 24), [80.0, 8.0]) }
    example r#"
        [nodes.erg]
        op = "dunes"
        height = 100
        sand = "0.003 * y"
        wind = 250
        cell_size = 40

        [nodes.picture]
        op = "relief"
        height = "erg"
        dryness = 1

        [outputs]
        preview = "picture"
    "#
}

impl Dunes {
    fn grid(&self, cx: &Context) -> Result<Grid> {
        let grid = self.cells.grid(&self.height, cx)?;
        if !cx.frame.is_endless && grid.rect.area() > MOST_CELLS {
            let message =
                format!("{} by {} cells of sand are too many", grid.rect.width, grid.rect.height);
            return Err(cx.invalid(
                "cell_size",
                message,
                format!("use larger cells, at most {MOST_CELLS} in all"),
            ));
        }
        Ok(grid)
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        // Otherwise the cells may be those of the input, which is a stand-in.
        if cx.is_given("cell_size") { self.grid(cx).map(drop) } else { Ok(()) }
    }

    fn build(self, cx: &Context) -> Result<Outputs> {
        let grid = self.grid(cx)?;
        let cell_m = grid.spacing_m() as f32;
        let dryness = self.rain.smoothstep(RAIN_MM[1], RAIN_MM[0]) * self.masked.mask;
        let along_wind = Affine::placing([0.0; 2], [0.0; 2], [1.0, 5.0], -f64::from(self.wind));
        let grooves =
            cx.own_noise((self.salt.0, 0), 6.0 * grid.spacing_m(), 2, 0.5).transformed(along_wind);
        let wear = self.wear * (grooves * 1.5 + 1.0).max(0.0);
        let inputs =
            [self.height.clone(), self.sand.unwrap_or((0.5 * cell_m).into()), dryness, wear];
        let wind = Wind { from_degrees: self.wind, steps: self.steps, cell_m, seed: self.salt.0 };
        let [sand, wear, rock] = blown(cx, grid, inputs, wind, self.sea && cx.frame.has_sea)?;
        let (sharp, hidden) =
            (with_brinks(&sand, self.wind, grid.spacing_m()), sand.smoothstep(0.0, BURYING_M));
        let fine = self.height.mix(&rock, &hidden) + &sharp - &wear;
        let height = fine.or_coarser(grid.spacing_m(), &(self.height + &sand - &wear));
        Ok(Outputs { height, sand: sand.or_finer(&sharp), wear })
    }
}
