//! The tileable textures of the materials, which the recipe `textures.toml` makes.

use crate::session::Session;
use landwright_core::Result;
use landwright_core::maths::byte;
use landwright_field::{Engine, Key};
use landwright_formats::png_of;
use landwright_graph::{Evaluator, Graph, NodeSpec, Recipe};
use landwright_shading::materials::{COUNT, MATERIALS, Material};
use landwright_shading::normals::Convention;
use landwright_shading::{Layer, MOST_LAYERS, Materials};
use landwright_values::params;
use rayon::prelude::*;
use serde_json::{Value, json};
use std::collections::BTreeMap;

params! {
    /// The layers, and their textures.
    pub struct Textured {
        /// Pixels along their sides, or 0 for none.
        texture_size: usize = 512 => usual(256, 2048) hard(0, 4096),
        /// The most layers. Those for scree, road, river bed and kinds of rock give way to the eight, and your own always stay.
        /// Left out, it is 8 for Unity, whose HDRP takes no more, and 32 for the others.
        layers: Option<usize> => hard(1, MOST_LAYERS as u32),
    }
}

/// How a material's colour, height and normal are put into files.
#[derive(Clone, Copy)]
pub enum Packing {
    Apart(Convention),
    /// Terrain3D's: height in the colour's alpha, and roughness in the normal's.
    Terrain3d,
}

/// Red, green, blue, height, and the three of the normal.
pub type Texel = [u8; 7];

/// For each of [`MATERIALS`], the depth of its texture's heights, where that is 1024 wide.
const DEPTHS: [f32; COUNT] = [7.0, 12.0, 16.0, 10.0, 13.0, 55.0, 20.0, 26.0];

/// Each material's texture, `size` pixels a side.
pub fn material_textures(
    size: usize,
    specs: &'static [NodeSpec],
    engine: &Engine,
) -> Result<Vec<Vec<Texel>>> {
    let recipe = Recipe::parse("textures.toml", include_bytes!("textures.toml"))?;
    let graph = Graph::check(
        &recipe,
        (specs, None),
        &(std::sync::Arc::new(|_: &str| Ok(Vec::new())) as _),
    )?;
    let evaluator = Evaluator::new(graph, engine)?;
    let texture = |(material, depth): (&Material, f32)| {
        // The colour's four, and the height.
        let mut fields = Vec::new();
        for output in
            evaluator.graph().outputs.iter().filter(|output| output.name.starts_with(material.name))
        {
            fields.extend(evaluator.value(output, engine)?.fields);
        }
        let grid = evaluator.frame().grid(size);
        let rasters = engine.sample_all(&fields, &grid.padded(1))?;
        let normals = Convention::OpenGl.map(&rasters[4], grid.spacing_m() as f32 / depth);
        let mut texels = vec![Texel::default(); size * size];
        for (y, texels) in texels.chunks_mut(size).enumerate() {
            let own = [0, 1, 2, 4].map(|field| &rasters[field].row(y + 1)[1..]);
            for (channel, row) in
                own.into_iter().chain(normals.iter().map(|it| it.row(y))).enumerate()
            {
                texels.iter_mut().zip(row).for_each(|(texel, &value)| texel[channel] = byte(value));
            }
        }
        Ok(texels)
    };
    MATERIALS.par_iter().zip(DEPTHS).map(texture).collect()
}

impl Packing {
    fn kinds(self) -> &'static [&'static str] {
        match self {
            Self::Apart(_) => &["color", "height", "normal"],
            Self::Terrain3d => &["albedo_height", "normal_roughness"],
        }
    }
}

fn file(layer: &str, kind: &str) -> String {
    format!("materials/{layer}_{kind}.png")
}

/// The slope of a user's texture for each unit of brightness between neighbouring pixels, at 512 a side.
const RELIEF: f32 = 2.0;

/// A layer's own picture with a relief from its brightness, or else its base's texture in its colour.
fn texels(layer: &Layer, bases: &[Vec<Texel>]) -> Vec<Texel> {
    let (base, size) = (&bases[layer.base], bases[layer.base].len().isqrt());
    let Some(texture) = &layer.texture else {
        let usual = MATERIALS[layer.base].colour;
        let mut texels = base.clone();
        for (channel, (part, usual)) in layer.colour.iter().zip(usual).enumerate() {
            let bytes: [u8; 256] =
                std::array::from_fn(|own| byte(own as f32 / 255.0 * (part / usual)));
            texels.iter_mut().for_each(|texel| texel[channel] = bytes[usize::from(texel[channel])]);
        }
        return texels;
    };
    let colours =
        Vec::from_iter((0..size * size).map(|at| texture.shrunk(size, [at % size, at / size])));
    let height = |x: usize, y: usize| colours[y % size * size + x % size].iter().sum::<f32>() / 3.0;
    let texel = |at: usize| {
        let (x, y, [red, green, blue]) = (at % size + size, at / size + size, colours[at]);
        let rises = [height(x + 1, y) - height(x - 1, y), height(x, y - 1) - height(x, y + 1)];
        let [east, north, up] =
            Convention::OpenGl.colour(rises.map(|rise| rise * RELIEF * size as f32 / 512.0));
        [red, green, blue, height(x, y), east, north, up].map(byte)
    };
    (0..size * size).map(texel).collect()
}

/// The names of the layers that a recipe can have without naming them.
pub fn usual_layers() -> impl Iterator<Item = &'static str> {
    let kinds = ["scree", "road", "river_bed"]
        .into_iter()
        .chain(landwright_landforms::ROCKS.iter().map(|rock| rock.name));
    MATERIALS.iter().map(|material| material.name).chain(kinds)
}

impl Textured {
    pub fn files(&self, packing: Packing) -> impl Iterator<Item = String> {
        let kinds = if self.texture_size > 0 { packing.kinds() } else { &[] };
        usual_layers().flat_map(move |layer| kinds.iter().map(move |kind| file(layer, kind)))
    }

    /// The recipe's, for a target that has room for so many.
    pub fn materials(&self, session: &Session, room: usize) -> Result<Materials> {
        Ok(session.land.materials()?.within(self.layers.unwrap_or(room)))
    }

    /// Returns what the manifest says of each material.
    pub fn write(&self, session: &Session, layers: &[Layer], packing: Packing) -> Result<Value> {
        let size = self.texture_size;
        let textures = if size > 0 {
            let (specs, engine) =
                (session.land.evaluator.graph().specs, session.land.engine.quiet());
            let key = Key::default().with(format!("textures {size}"));
            engine.kept(key, || material_textures(size, specs, &engine))?
        } else {
            Vec::new()
        };
        // Layers with one pattern differ only in some of their files.
        let mut sharers = BTreeMap::<_, Vec<&Layer>>::new();
        for (index, layer) in layers.iter().enumerate().filter(|_| size > 0) {
            let pattern = (layer.base, layer.texture.is_some().then_some(index));
            sharers.entry(pattern).or_default().push(layer);
        }
        sharers
            .par_iter()
            .try_for_each(|(_, own)| write_files(session, own, &textures, packing))?;
        let facts = |layer: &Layer| {
            let mut facts = json!({ "name": layer.name, "tile_m": layer.tile_m, "roughness": (f64::from(layer.roughness) * 100.0).round() / 100.0 });
            if size > 0 {
                let files = packing.kinds().iter().map(|&kind| (kind, file(&layer.name, kind)));
                facts["textures"] = files.collect();
            }
            facts
        };
        Ok(layers.iter().map(facts).collect())
    }
}

/// Those of some layers that have the same heights and normals.
fn write_files(
    session: &Session,
    layers: &[&Layer],
    bases: &[Vec<Texel>],
    packing: Packing,
) -> Result<()> {
    let mut relief = None;
    for layer in layers {
        let texels = &texels(layer, bases)[..];
        let (size, path) = (texels.len().isqrt(), |kind: &str| file(&layer.name, kind));
        match packing {
            Packing::Apart(convention) => {
                let flip = if convention == Convention::DirectX { u8::MAX } else { 0 };
                session.png(&path("color"), size, texels, |[r, g, b, ..]| [r, g, b])?;
                if relief.is_none() {
                    relief = Some([
                        ("height", png_of(texels, size, |texel| [texel[3]])?),
                        ("normal", png_of(texels, size, |[.., r, g, b]| [r, g ^ flip, b])?),
                    ]);
                }
                for (kind, png) in relief.iter().flatten() {
                    session.write(&path(kind), |out| out.write_all(png))?;
                }
            }
            Packing::Terrain3d => {
                session.png(&path("albedo_height"), size, texels, |[r, g, b, height, ..]| {
                    [r, g, b, height]
                })?;
                session.png(&path("normal_roughness"), size, texels, |[.., r, g, b]| {
                    [r, g, b, byte(layer.roughness)]
                })?;
            }
        }
        session.advance(0)?;
    }
    Ok(())
}

/// The materials in their order, for a README.
pub fn listed(layers: &[Layer]) -> String {
    let entries =
        layers.iter().map(|material| format!("{} ({} m)", material.name, material.tile_m));
    entries.collect::<Vec<_>>().join(", ")
}
