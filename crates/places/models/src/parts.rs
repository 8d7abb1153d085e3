//! Models as the parts of a glTF file, with x east, y up and z south.

use crate::{Model, Stuff};
use glam::Vec3;
use landwright_core::{Error, Result};
use landwright_formats::model::{Finish, Part, write_glb};
use strum::VariantArray;

/// One for each stuff, in their order. Their colours are on the vertices.
pub fn finishes() -> Vec<Finish> {
    let finish = |&stuff: &Stuff| Finish {
        name: stuff.into(),
        colour: [1.0; 4],
        roughness: stuff.roughness(),
        is_two_sided: true,
        texture: None,
    };
    Stuff::VARIANTS.iter().map(finish).collect()
}

/// All of it, in the finish of its last triangle. `first` is the place of [`finishes`] among the file's.
pub fn part(name: String, model: &Model, first: usize) -> Part {
    let turned = |vectors: &[Vec3]| vectors.iter().map(|at| [at.x, at.z, -at.y]).collect();
    Part {
        name,
        finish: first + model.stuffs.last().map_or(0, |&stuff| stuff as usize),
        positions: turned(&model.positions),
        normals: turned(&model.normals),
        colours: model.colours.iter().map(Vec3::to_array).collect(),
        triangles: model.triangles.clone(),
        ..Part::default()
    }
}

/// A part for each stuff.
pub fn parts(name: &str, model: &Model, first: usize) -> Vec<Part> {
    Stuff::VARIANTS
        .iter()
        .map(|&stuff| part(format!("{name}_{}", <&str>::from(stuff)), &model.only(stuff), first))
        .collect()
}

/// That of parts whose vertices have colours.
pub const ROCK: Finish =
    Finish { name: "rock", colour: [1.0; 4], roughness: 0.95, is_two_sided: false, texture: None };

/// The bytes of a `.glb`.
pub fn glb_of(parts: &[Part], finishes: &[Finish]) -> Result<Vec<u8>> {
    if parts.iter().all(|part| part.triangles.is_empty()) {
        let help = "leave --window out, or move it";
        return Err(Error::input("there is nothing to mesh in this window", help));
    }
    let mut bytes = Vec::new();
    write_glb(&mut bytes, parts, finishes)
        .map_err(|fault| Error::failure(format!("cannot write the mesh: {fault}")))?;
    Ok(bytes)
}
