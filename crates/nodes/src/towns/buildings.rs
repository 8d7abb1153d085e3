//! `buildings`: a building on each lot, by the rules of a style.

use super::BOUNDED;
use crate::plants::Written;
use crate::prelude::*;
use landwright_models::lsystem::Grammar;
use landwright_towns::buildings::Style;
use landwright_towns::{Settled, Town};

node! {
    /// Raises a building on each lot, and the bridges. An L-system takes each from its lot to storeys, walls, doors, windows and roofs.
    ///
    /// Your own rules replace the style's for the same modules. The output `rules` holds the style's, to start from. See docs/towns.md.
    pub struct Buildings("buildings", Global(BOUNDED)) {
        /// From `streets`.
        town: Settled,
        /// `timber` has frames and steep roofs, `southern` limewash and low ones, and `brick` white windows and slate.
        style: Choice<Style> = "timber",
        written: Written,
        salt: Seed,
    }
    outputs {
        /// With these added.
        town: Settled,
        /// A rectangle that holds each, with the id of its `lot`, its `zone`, its `floor_m` and its `height_m`.
        footprints: Areas,
        /// All of them, around the town's centre at sea level.
        model: ModelFile,
        /// Those of the style.
        rules: Text,
    }
    example example!(r#"houses = { op = "buildings", town = "lanes", rules = "Roofing -> thatch(#96825a)" }
        cover = { op = "splat", height = "lanes.height", range = [0, 900] }
        view = { op = "render", height = "lanes.height", materials = "cover", town = "houses", pixels = 320, samples = 4, clouds = 0 }

        [outputs]
        view = "view"
        footprints = "houses"
    "#)
}

impl Buildings {
    fn grammar(&self) -> Result<Grammar> {
        self.style
            .0
            .grammar(self.written.texts()?.iter().map(|(source, text)| (*source, text.as_str())))
    }

    fn build(self, cx: &Context) -> Result<Outputs> {
        let (grammar, mut town) = (self.grammar()?, self.town);
        let mut model = Arc::make_mut(&mut town.town).raise(&grammar, &town.land, self.salt.0)?;
        for (number, village) in (1..).zip(&mut town.villages) {
            let own = Arc::make_mut(&mut village.town).raise(
                &grammar,
                &village.land,
                hash::derive(self.salt.0, number),
            )?;
            model.add_moved(&own, (village.town.centre - town.town.centre).as_vec2().extend(0.0));
        }
        cx.holds(model.bytes());
        town.model = Arc::new(model);
        let (footprints, model) = (fixed_areas(town.regions(Town::footprints)), town.model.clone());
        let rules = Text::of(self.style.0.rules());
        Ok(Outputs { town, footprints, model: ModelFile { model, species: None }, rules })
    }
}
