//! `paint`: your own biomes, over those of a table.

use crate::prelude::*;
use landwright_climate::paint;

node! {
    /// Paints over biomes: one biome where a mask says, or any from a picture.
    pub struct Paint("paint", Local) {
        _land: Land,
        /// The biomes to paint over.
        biomes: Classes,
        /// The name of the one to paint: from their legend, a built-in one, or a new one with a `color`.
        biome: Option<String>,
        /// Its colour. Left out, it keeps the one that it has.
        color: Option<[u8; 4]>,
        /// Or a PNG in the legend's colours, which is stretched over the world. Clear pixels paint nothing.
        path: Option<Arc<InputFile>>,
        /// Where to paint. Between 0 and 1 the border is ragged.
        mask: Field = 1 => hard(0, 1),
        /// Whether it paints over the sea and lakes too.
        over_water: bool = false,
        salt: Seed,
    }
    outputs {
        /// The biome at each place.
        biomes: Classes,
        /// Its number in the legend, for formulas.
        index: Field,
    }
    example on_hills!(4000 700 r##"
        [nodes.cover]
        op = "biomes"
        height = "hills + 400"
        top = 1300

        [nodes.spot]
        op = "mask"
        radius = 2500
        falloff = 0.6

        [nodes.burnt]
        op = "paint"
        biomes = "cover"
        biome = "ash"
        color = "#5a5350"
        mask = "spot"

        [outputs]
        biomes = "burnt"
    "##)
}

impl Paint {
    fn build(self, cx: &Context) -> Result<Outputs> {
        let (mut legend, under) = (self.biomes.legend.to_vec(), &self.biomes.index);
        let painted = match (&self.biome, &self.path) {
            (Some(name), None) => {
                Field::from(paint::number(name, self.color, &mut legend, cx)? as f32)
            }
            (None, Some(file)) => paint::picture(file, &legend, self.salt.0, cx)?,
            _ => {
                let help = "give it either a `biome` or a `path`";
                return Err(cx.invalid("biome", "`paint` needs one thing to paint", help));
            }
        };
        let threshold = (cx.raggedness((self.salt.0, 0), cx.frame.extent_m[0] / 40.0) * 0.3 + 0.5)
            .clamp(0.02, 0.98);
        let is_open =
            Field::from(if self.over_water { -1.0 } else { 1.0 }).binary(Binary::Less, under);
        let is_painted = threshold.binary(Binary::Less, &self.mask)
            * is_open
            * painted.binary(Binary::Less, f32::from(paint::UNPAINTED));
        let index = is_painted.select(&painted, under);
        Ok(Outputs { biomes: Classes { index: index.clone(), legend: legend.into() }, index })
    }
}
