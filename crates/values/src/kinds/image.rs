//! `image`, `biomes` and `materials`: what covers the ground, at every position.

use super::*;
use landwright_climate::Classes;
pub use landwright_shading::Materials;

/// Red, green, blue and opacity, each from 0 to 1, in sRGB.
#[derive(Clone)]
pub struct Image(pub [Field; 4]);

impl Kind for Image {
    const NAME: &str = "image";
    const FILES: Files<Self> = Files::Colours;
    const VIEWS: Views<Self> = &[(View::Raster, |image, look| look.coloured(&image.0))];
    const FIELDS: Fields<Self> = Some(|image| Vec::from_iter(&mut image.0));
}

impl Kind for Classes {
    const NAME: &str = "biomes";
    const FILES: Files<Self> = Files::Indices(|classes| classes.legend.clone());
    const VIEWS: Views<Self> = &[
        (View::Raster, |Self { index, legend }, look| {
            let colour = |&index: &f32| {
                legend
                    .get(index as usize)
                    .filter(|_| !index.is_nan())
                    .map_or([0; 4], |class| class.colour)
            };
            let [indices] = look.engine.sample([index], look.grid)?;
            Ok(look.pixels(indices.values.iter().flat_map(colour).collect()))
        }),
        (View::Readout, |Self { index, legend }, look| {
            Ok(json!(look.number(index)?.and_then(|index| Some(&legend.get(index as usize)?.name)))
                .into())
        }),
    ];
    const FIELDS: Fields<Self> = Some(|classes| vec![&mut classes.index]);
}

impl Kind for Materials {
    const NAME: &str = "materials";
    const FILES: Files<Self> = Files::None;
    const VIEWS: Views<Self> =
        &[(View::Raster, |materials, look| look.coloured(materials.colour()))];
    const FIELDS: Fields<Self> = Some(|materials| Vec::from_iter(&mut materials.fields));
}
