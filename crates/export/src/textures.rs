//! The tileable textures of the materials, which the recipe `textures.toml` makes.

use crate::session::Session;
use landwright_core::Result;
use landwright_core::maths::byte;
use landwright_field::Engine;
use landwright_graph::{Evaluator, Graph, NodeSpec, Recipe};
use landwright_shading::materials::{MATERIALS, Material};
use landwright_shading::normals::Convention;
use landwright_values::params;
use rayon::prelude::*;
use serde_json::{Value, json};

params! {
    /// The materials' own textures.
    pub struct Textured {
        /// Pixels along their sides, or 0 for none.
        texture_size: usize = 512 => usual(256, 2048) hard(0, 4096),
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
    let texture = |material: &Material| {
        // The colour's four, the height, and the normal's four.
        let mut fields = Vec::new();
        for output in
            evaluator.graph().outputs.iter().filter(|output| output.name.starts_with(material.name))
        {
            fields.extend(evaluator.value(output, engine)?.fields);
        }
        let rasters = engine.sample_all(&fields, &evaluator.frame().grid(size))?;
        let texel =
            |at: usize| [0, 1, 2, 4, 5, 6, 7].map(|channel| byte(rasters[channel].values[at]));
        Ok((0..size * size).map(texel).collect())
    };
    MATERIALS.par_iter().map(texture).collect()
}

impl Packing {
    fn kinds(self) -> &'static [&'static str] {
        match self {
            Self::Apart(_) => &["color", "height", "normal"],
            Self::Terrain3d => &["albedo_height", "normal_roughness"],
        }
    }
}

fn file(material: &Material, kind: &str) -> String {
    format!("materials/{}_{kind}.png", material.name)
}

impl Textured {
    pub fn files(&self, packing: Packing) -> impl Iterator<Item = String> {
        let kinds = if self.texture_size > 0 { packing.kinds() } else { &[] };
        MATERIALS
            .iter()
            .flat_map(move |material| kinds.iter().map(move |kind| file(material, kind)))
    }

    /// Returns what the manifest says of each material.
    pub fn write(&self, session: &Session, packing: Packing) -> Result<Value> {
        let size = self.texture_size;
        let textures = if size > 0 {
            material_textures(
                size,
                session.land.evaluator.graph().specs,
                &session.land.engine.quiet(),
            )?
        } else {
            Vec::new()
        };
        let material = |(index, material): (usize, &Material)| {
            let mut facts = json!({ "name": material.name, "tile_m": material.tile_m, "roughness": (f64::from(material.roughness) * 100.0).round() / 100.0 });
            if let Some(texels) = textures.get(index) {
                facts["textures"] = write_files(session, material, texels, packing)?;
            }
            session.advance(0).map(|()| facts)
        };
        MATERIALS.par_iter().enumerate().map(material).collect::<Result<Vec<_>>>().map(Value::from)
    }
}

fn write_files(
    session: &Session,
    material: &Material,
    texels: &[Texel],
    packing: Packing,
) -> Result<Value> {
    let (size, path) = (texels.len().isqrt(), |kind: &str| file(material, kind));
    match packing {
        Packing::Apart(convention) => {
            let green =
                |green: u8| if convention == Convention::DirectX { u8::MAX - green } else { green };
            session.png(&path("color"), size, texels, |[r, g, b, ..]| [r, g, b])?;
            session.png(&path("height"), size, texels, |texel| [texel[3]])?;
            session.png(&path("normal"), size, texels, |[.., r, g, b]| [r, green(g), b])?;
        }
        Packing::Terrain3d => {
            session.png(&path("albedo_height"), size, texels, |[r, g, b, height, ..]| {
                [r, g, b, height]
            })?;
            session.png(&path("normal_roughness"), size, texels, |[.., r, g, b]| {
                [r, g, b, byte(material.roughness)]
            })?;
        }
    }
    Ok(packing.kinds().iter().map(|&kind| (kind, path(kind))).collect())
}

/// The materials in their order, for a README.
pub fn listed() -> String {
    let entries =
        MATERIALS.iter().map(|material| format!("{} ({} m)", material.name, material.tile_m));
    entries.collect::<Vec<_>>().join(", ")
}
