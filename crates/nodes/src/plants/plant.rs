//! `plant`: one species, to look at or to scatter.

use crate::prelude::*;
use landwright_flora::{Flora, MOST_TRIANGLES, Needs, Species, Traits, built_in};
use landwright_formats::model::read_gltf;
use landwright_models::Model;
use landwright_scene::portrait;

node! {
    /// A species of plant, or a rock, with its variants, three ages and three levels of detail.
    ///
    /// What is left out is that of the built-in species. Give it to `scatter` as `flora`. See docs/plants.md.
    pub struct Plant("plant", Local) {
        /// One of spruce, pine, oak, beech, birch, willow, poplar, acacia, palm, cactus, hazel, juniper, fern, grass, flowers, reed, rock and log.
        species: String = "oak",
        /// An earlier `plant`, whose species this one joins.
        flora: Option<Flora>,
        /// A shape of your own, from `lsystem`. It is scaled to the height.
        model: Option<ModelFile>,
        /// A model of your own, as `.glb` or as `.gltf` with its data embedded. It keeps its size unless you set `height`.
        path: Option<Arc<InputFile>>,
        /// What your engine calls the model, such as `/Game/Trees/SM_Oak`. Lists then name that, and no model is written.
        asset: Option<String>,
        /// How many different ones there are of each age.
        variants: usize = 3 => usual(1, 5) hard(1, 16),
        /// That of an old one.
        height: Option<f32> => unit("m") usual(0.3, 40) hard(0.01, 200),
        /// Its crown's radius over its height.
        spread: Option<f32> => usual(0.1, 0.6) hard(0.02, 2),
        /// The colour of its leaves.
        leaves: Option<[u8; 4]>,
        /// The colour of its bark, its flowers or its stone.
        bark: Option<[u8; 4]>,
        /// The lowest and the highest mean temperature that it bears.
        temperature: Option<[f64; 2]> => unit("°C") hard(-100, 100),
        /// The least and the most rain that it bears.
        rain: Option<[f64; 2]> => unit("mm/yr") hard(0, 30_000),
        /// The steepest ground that it holds on to.
        max_slope: Option<f32> => unit("°") hard(0, 100),
        /// The least depth of soil.
        soil: Option<f32> => unit("m") usual(0, 0.5) hard(0, 100),
        /// The least share of daylight.
        light: Option<f32> => hard(0, 1),
        /// From 0 for no liking, to 1 for a plant that grows only by water.
        riverside: Option<f32> => hard(0, 1),
        /// Multiplies its chances against other species.
        abundance: f32 = 1 => usual(0.1, 5) hard(0, 1000),
        salt: Seed,
    }
    outputs {
        /// It, with the earlier ones.
        flora: Flora,
        /// Each variant at each age in a row, with a scene for each level of detail.
        model: ModelFile,
        /// That row in the sun.
        picture: Picture,
    }
    example r##"
        [nodes.birch]
        op = "plant"
        species = "birch"
        variants = 1
        leaves = "#c9a53c"

        [outputs]
        picture = "birch"
        model = "birch"
    "##
}

impl Plant {
    fn traits(&self, cx: &Context) -> Result<Traits> {
        let usual = built_in(&self.species, "species", cx)?;
        let range = |param: &str, own: Option<[f64; 2]>, usual: [f32; 2]| match own {
            Some([low, high]) if low >= high => {
                Err(cx.invalid(param, format!("`{param}` is no range"), "write [lowest, highest]"))
            }
            _ => Ok(own.map_or(usual, |ends| ends.map(|end| end as f32))),
        };
        let needs = Needs {
            warmth_c: range("temperature", self.temperature, usual.needs.warmth_c)?,
            rain_mm: range("rain", self.rain, usual.needs.rain_mm)?,
            steepest_degrees: self.max_slope.unwrap_or(usual.needs.steepest_degrees),
            least_soil_m: self.soil.unwrap_or(usual.needs.least_soil_m),
            light: self.light.unwrap_or(usual.needs.light),
            riverside: self.riverside.unwrap_or(usual.needs.riverside),
        };
        let [leaf, bark] = [(self.leaves, usual.leaf), (self.bark, usual.bark)]
            .map(|(own, usual)| own.map_or(usual, |own| u32::from_be_bytes(own) >> 8));
        let name = cx
            .name()
            .chars()
            .map(|letter| if letter.is_alphanumeric() { letter } else { '_' })
            .collect();
        let traits = Traits {
            name,
            height_m: self.height.unwrap_or(usual.height_m),
            spread: self.spread.unwrap_or(usual.spread),
            leaf,
            bark,
            needs,
            variants: self.variants,
            ..usual
        };
        let read = |_: &str, bytes: &[u8]| {
            read_gltf(bytes, MOST_TRIANGLES).map(|part| Arc::new(Model::of_part(&part)))
        };
        let file = self.path.as_ref().map(|file| file.read(read)).transpose()?;
        if file.is_some() && self.model.is_some() {
            return Err(cx.invalid(
                "path",
                "this plant has both a `path` and a `model`",
                "leave one out",
            ));
        }
        let own_m = file.as_ref().map_or(traits.height_m, |model| model.bounds()[1].z);
        let traits = Traits {
            height_m: self.height.unwrap_or(own_m),
            asset: self.asset(own_m, cx)?,
            ..traits
        };
        match file.as_ref().or(self.model.as_ref().map(|file| &file.model)) {
            Some(model) => traits.with_model(model, self.spread, cx),
            None => Ok(traits),
        }
    }

    /// It goes into a CSV file as it is.
    fn asset(&self, height_m: f32, cx: &Context) -> Result<Option<(String, f32)>> {
        let Some(name) = self.asset.as_deref().map(str::trim) else { return Ok(None) };
        let is_special = |letter: char| letter.is_control() || ",;\"".contains(letter);
        if name.is_empty() || name.contains(is_special) || name.starts_with(['=', '+', '-', '@']) {
            let help = "write its path in the engine, with no comma, semicolon or double quote, and not starting with = + - or @";
            return Err(cx.invalid(
                "asset",
                format!("`{}` cannot name an asset", name.escape_debug()),
                help,
            ));
        }
        Ok(Some((name.into(), height_m)))
    }

    fn build(self, cx: &Context) -> Result<Outputs> {
        let species = Arc::new(Species::new(self.traits(cx)?, self.salt.0));
        let (mut flora, all, owner) =
            (self.flora.unwrap_or_default(), Arc::new(species.showcase()), cx.name());
        flora.0.push((species.clone(), self.abundance));
        cx.holds(3 * all.bytes());
        let model = ModelFile { model: all.clone(), species: Some(species) };
        Ok(Outputs {
            flora,
            model,
            picture: Picture(Arc::new(move |_, engine| portrait(&all, engine, &owner))),
        })
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        self.traits(cx).map(drop)
    }
}
