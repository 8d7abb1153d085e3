//! `meander`: channels that move by their curvature (Howard and Knutson 1984).

use super::beds::Valleys;
use crate::shared::Masked;
use landwright_core::{Grid, Paths, Raster, Result};
use landwright_field::{Engine, Field};
use landwright_graph::{Build, Context, Lines, PathSource, Seed, node};
use landwright_terrain::rivers::{Descent, Meandering, Meanders};
use std::sync::Arc;

/// The rivers may be this many of their own widths long, in all.
const MOST_WIDTHS: f64 = 2e6;

/// Rivers are read in the detail of cells this many mean widths across. They have no finer bends.
const DETAIL_WIDTHS: f64 = 1.5;

node! {
    /// Lets rivers wander across their flood plains, cut off their loops and leave oxbow lakes.
    ///
    /// They move only where they fall by less than 2%, and only over the valley's floor. Confluences stay
    /// where they are, no river crosses another, and water still never rises downstream. Bends that are
    /// shorter than a cell are left out.
    pub struct Meander("meander", Global("the rivers of `amplify` bend by themselves; remove this node")) {
        /// The rivers to move.
        rivers: Lines,
        valleys: Valleys,
        /// Ground that stands higher than this above a river is the side of its valley.
        valley_height: f32 = 6 => unit("m") usual(2, 20) hard(0, 1e4),
        /// From one bend to the next on the same side, in widths of the river.
        wavelength: f64 = 12 => unit("widths") usual(8, 16) hard(8, 40),
        /// The age of the bends. The first loops are cut off after about 350.
        steps: usize = 550 => usual(250, 1500) hard(0, 10_000),
        masked: Masked,
        /// Nodes with the same salt draw the same random numbers. Left out, it is the node's name.
        salt: Seed,
    }
    outputs {
        /// The ground with the new beds and the oxbows cut into it, in metres.
        height: Field,
        /// The depth of water, in metres; 0 on dry land.
        water: Field,
        /// The moved lines, with their ids and attributes.
        rivers: Lines,
        /// The middle line of each oxbow lake, with the id of its `river`.
        oxbows: Lines,
    }
    example r#"
        [nodes.plain]
        op = "expr"
        expr = "5 + 0.001 * y + 0.00002 * abs(x - 4096) + 0.08 * max(abs(x - 4096 - 300 * sin(y / 900)) - 1200, 0)"

        [nodes.straight]
        op = "river_from"
        height = "plain"
        springs = [[4096, 8000]]
        discharge = 60
        runoff = 0
        resolution = 64

        [nodes.winding]
        op = "meander"
        rivers = "straight"
        height = "plain"
        resolution = 128

        [nodes.picture]
        op = "relief"
        height = "winding"
        water = "winding.water"
        rivers = "winding"

        [outputs]
        preview = "picture"
    "#
}

impl Build for Meander {
    type Output = (Field, Field, Lines, Lines);

    fn build(self, cx: &Context) -> Result<Self::Output> {
        let (grid, ground) = self.valleys.whole.sample(&self.valleys.height, cx)?;
        let ([freedom], rivers) = (
            cx.engine.sample([&self.masked.mask], &grid)?,
            self.rivers.near(&grid, 0.0, cx.engine)?,
        );
        let [widths, mean_width_m] = Meanders::measure(&rivers);
        if widths > MOST_WIDTHS {
            let message = format!("these rivers are more than {MOST_WIDTHS} of their widths long");
            return Err(cx.invalid(
                "rivers",
                message,
                "give them a greater `catchment` or `width`",
            ));
        }
        // The ground's valleys follow every bend that the rivers have, so no line may cut across those.
        let lattice =
            grid.lattice.scaled((DETAIL_WIDTHS * mean_width_m / grid.spacing_m()).min(1.0));
        let rivers = self.rivers.near(&Grid::around(lattice, grid.bounds_m()), 0.0, cx.engine)?;
        cx.holds(8 * rivers.bytes() + ground.bytes() + freedom.bytes());
        let plains = Arc::new(Plains {
            meanders: Meanders::new(Arc::unwrap_or_clone(rivers)),
            grid,
            ground,
            freedom,
            valley_m: self.valley_height,
            wavelength: self.wavelength,
            steps: self.steps,
            seed: self.salt.0,
            name: cx.name(),
        });
        let lines = |wanted| Arc::new(Channels { plains: plains.clone(), wanted });
        let [height, water] =
            self.valleys.cut(self.valleys.height.clone(), lines([true; 2]), cx)?;
        Ok((height, water, lines([true, false]), lines([false, true])))
    }
}

/// The rivers, and what they wander over.
struct Plains {
    meanders: Meanders,
    grid: Grid,
    ground: Arc<Raster>,
    freedom: Arc<Raster>,
    valley_m: f32,
    wavelength: f64,
    steps: usize,
    seed: u64,
    name: Arc<str>,
}

struct Channels {
    plains: Arc<Plains>,
    /// Whether it gives the rivers, and whether the oxbows.
    wanted: [bool; 2],
}

impl PathSource for Channels {
    fn near(&self, window: &Grid, margin_m: f64, engine: &Engine) -> Result<Arc<Paths>> {
        let &Plains { ref grid, valley_m, wavelength, steps, seed, .. } = &*self.plains;
        let law = Meandering {
            ground_m: &|point| self.plains.ground.within(grid, point),
            freedom: &|point| self.plains.freedom.within(grid, point),
            valley_m,
            wavelength,
            steps,
            seed,
        };
        let report = |done| engine.report(&self.plains.name, done);
        let both = self.plains.meanders.near(&law, (window, margin_m), report)?;
        let wanted = both.into_iter().zip(self.wanted).filter(|(_, is_wanted)| *is_wanted);
        Ok(Arc::new(Paths(wanted.flat_map(|(paths, _)| paths.0).collect())))
    }

    fn descent(&self, _: &Grid) -> Descent {
        Descent::Winding
    }
}
