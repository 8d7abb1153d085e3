//! `geology`: bodies of rock whose beds dip, fold and are faulted.

use crate::prelude::*;
use landwright_core::Class;
use landwright_landforms::ROCKS;
use landwright_landforms::geology::{Bedrock, Folding, Geology};

node! {
    /// Bodies of six kinds of rock, with beds that dip, fold and are faulted. Each kind erodes in its own way.
    ///
    /// Give it as `strata` to `stream_power`, `glaciers`, `amplify`, `volume`, `relief` and `splat`, so that one rock
    /// shapes and colours them all. A kind's number says how common it is beside the others, and 0 leaves it out.
    /// Level beds make mesas, a `dip` of some degrees cuestas, and a large `fold` ridges and valleys. See docs/geology.md.
    pub struct Rocks("geology", Point) {
        /// Hard and without beds: crags, and straight valleys along its joints.
        granite: Field = 1 => usual(0, 2) hard(0, 100),
        /// Dark flows: broad, stepped slopes with few valleys.
        basalt: Field = 0 => usual(0, 2) hard(0, 100),
        /// Strong beds between weak ones: cliffs and benches.
        sandstone: Field = 1 => usual(0, 2) hard(0, 100),
        /// Water sinks into it: massive, knobbly hills with few gullies.
        limestone: Field = 1 => usual(0, 2) hard(0, 100),
        /// Of middling strength: even slopes, with many sharp spurs.
        schist: Field = 1 => usual(0, 2) hard(0, 100),
        /// Weak: low ground, cut by close gullies.
        shale: Field = 1 => usual(0, 2) hard(0, 100),
        /// The width of a body.
        size: f64 = 12_000 => unit("m") usual(3000, 100_000) hard(1e-3, 1e9),
        /// The mean thickness of a bed.
        thickness: f32 = 150 => unit("m") usual(20, 600) hard(0.01, 1e5),
        /// How far the beds of sandstone differ in hardness. Those of other kinds differ less.
        contrast: Field = 0.5 => hard(0, 1),
        /// The tilt of the beds.
        dip: f64 = 0 => unit("°") usual(0, 30) hard(0, 85),
        /// The way that they tilt down, clockwise from north. Folds, faults and joints run across it. Left out, the seed chooses.
        azimuth: Option<f64> => unit("°") hard(0, 360),
        /// How far folds raise and lower them.
        fold: Field = 600 => unit("m") usual(0, 3000) hard(0, 1e6),
        /// The width of a fold.
        wavelength: f64 = 12_000 => unit("m") usual(3000, 40_000) hard(1e-3, 1e9),
        /// Raises them. A node here makes domes.
        offset: Field = 0 => unit("m"),
        /// How far faults raise and lower them. Rivers find the crushed rock along a fault. 0 makes none.
        throw: Field = 300 => unit("m") usual(0, 1000) hard(0, 1e6),
        /// The distance between faults.
        fault_spacing: f64 = 9000 => unit("m") usual(3000, 50_000) hard(1e-3, 1e9),
        /// The surface on which `hardness` is read.
        height: Field = 0 => unit("m"),
        salt: Seed,
    }
    outputs {
        /// The rock, for other nodes.
        strata: Bedding,
        /// A geological map: the kind of rock at each place.
        rock: Classes,
        /// Of the rock at `height`, from 0 to 1. Ordinary rock is ½.
        hardness: Field,
        /// From −1 to 1: how far faults have raised each block. In the `uplift` of `stream_power`, it makes mountain fronts.
        blocks: Field,
    }
    example on_hills!(6000 300 r#"
        [nodes.bedrock]
        op = "geology"
        size = 3000
        fault_spacing = 4000

        [nodes.root]
        op = "stream_power"
        height = "hills + 500"
        uplift = "0.0008 + 0.0004 * bedrock.blocks"
        strata = "bedrock"
        steps = 12
        resolution = 48

        [nodes.land]
        op = "amplify"
        height = "root"
        strata = "bedrock"
        freedom = 1

        [outputs]
        height = "land"
        rock = "bedrock.rock"
    "#)
}

impl Rocks {
    fn build(self, cx: &Context) -> Result<Outputs> {
        let shares =
            [self.granite, self.basalt, self.sandstone, self.limestone, self.schist, self.shale];
        if shares.iter().all(|share| share.as_constant() == Some(0.0)) {
            let help = "give at least one kind a number above 0";
            return Err(cx.invalid("granite", "there is no rock", help));
        }
        let folding = Folding {
            thickness_m: self.thickness,
            contrast: self.contrast,
            dip_degrees: self.dip,
            azimuth_degrees: self.azimuth.unwrap_or(360.0 * f64::from(hash::unit(self.salt.0))),
            fold_m: self.fold,
            wavelength_m: self.wavelength,
            offset_m: self.offset,
            seed: self.salt.0,
        };
        let geology = Geology {
            folding,
            shares,
            body_m: self.size,
            fault_spacing_m: self.fault_spacing,
            throw_m: self.throw,
        };
        let Bedrock { strata, kind, blocks } = geology.build(cx);
        let legend = ROCKS
            .iter()
            .map(|rock| Class { name: rock.name.into(), colour: rock.colour })
            .collect();
        Ok(Outputs {
            hardness: strata.hardness(self.height),
            strata,
            rock: Classes { index: kind, legend },
            blocks,
        })
    }
}
