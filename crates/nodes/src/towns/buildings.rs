//! `buildings`: a building on each lot, by the rules of a style.

use crate::plants::Written;
use crate::prelude::*;
use landwright_models::Model;
use landwright_models::lsystem::Grammar;
use landwright_towns::buildings::Style;
use landwright_towns::{Settled, Town};

node! {
    /// Raises a building on each lot, and the bridges, walls and harbour. An L-system takes each from its lot to storeys, walls, doors, windows and roofs.
    ///
    /// Your own rules replace the style's for the same modules. The output `rules` holds the style's, to start from. See docs/towns.md.
    pub struct Buildings("buildings", Local) {
        /// From `streets`.
        town: Settled,
        /// `timber` has frames and steep roofs, `southern` limewash and low ones, `brick` white windows and slate, `adobe` flat roofs and domes,
        /// `log` turf and shingles, and `eastern` hipped tile. Left out, it is that of the `streets`.
        style: Option<Choice<Style>>,
        written: Written,
        salt: Seed,
    }
    outputs {
        /// With these added.
        town: Settled,
        /// A rectangle that holds each, with the id of its `lot`, its `zone`, its `floor_m`, its `height_m` and any `name`.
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
    fn grammar(&self, style: Style) -> Result<Grammar> {
        style.grammar(self.written.texts()?.iter().map(|(source, text)| (*source, text.as_str())))
    }

    /// All of one town, around its centre.
    fn raise(&self, Settled { town, land, .. }: &mut Settled, seed: u64) -> Result<Model> {
        let town = Arc::make_mut(town);
        town.style = self.style.as_ref().map_or(town.style, |style| style.0);
        let mut model = town.raise(&self.grammar(town.style)?, land, seed)?;
        model.add_moved(&town.outworks(land), glam::Vec3::ZERO);
        Ok(model)
    }

    fn build(self, cx: &Context) -> Result<Outputs> {
        let mut town = self.town.clone();
        let mut model = self.raise(&mut town, self.salt.0)?;
        for (number, village) in (1..).zip(&mut town.villages) {
            let own = self.raise(village, hash::derive(self.salt.0, number))?;
            model.add_moved(&own, (village.town.centre - town.town.centre).as_vec2().extend(0.0));
        }
        cx.holds(model.bytes());
        town.model = Arc::new(model);
        let (footprints, model) = (fixed_areas(town.regions(Town::footprints)), town.model.clone());
        let rules = Text::of(town.town.style.rules());
        Ok(Outputs { town, footprints, model: ModelFile { model, species: None }, rules })
    }
}
