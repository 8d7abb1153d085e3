//! Plants and buildings for an engine: a list, density maps, and a file for each model.

use super::model::town_parts;
use crate::Sources;
use crate::session::{Session, level_file};
use landwright_core::{Point, Result};
use landwright_field::StretchedGrid;
use landwright_flora::{Batch, LEVELS, Planting, Plants, Species, Traits, piped};
use landwright_formats::model::axes::Axes;
use landwright_formats::model::{Part, write_glb};
use landwright_models::parts::{finishes, part};
use rayon::prelude::*;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;

pub const LIST: &str = "plants.csv";
const TOWN: &str = "town.glb";

/// A density map's pixels along its longer side.
const MOST_PIXELS: f64 = 1024.0;

/// What has been counted of one species.
struct Tally {
    species: Arc<Species>,
    forms: Vec<u64>,
    pixels: Vec<u32>,
}

fn density_file(species: &str) -> String {
    format!("plants/density_{species}.png")
}

/// What [`write_standing`] may write, with the built-in species.
pub fn standing_files(sources: &Sources) -> Vec<String> {
    let mut files = Vec::from_iter(sources.get("town").map(|_| TOWN.to_owned()));
    if sources.get("plants").is_some() {
        files.push(LIST.into());
        for species in Traits::names().filter_map(Traits::built_in).map(|it| Species::new(it, 0)) {
            files.push(density_file(&species.traits.name));
            for stem in
                (0..species.forms()).map(|form| format!("plants/{}", species.form_name(form)))
            {
                files.extend((0..LEVELS).map(|level| level_file(&stem, level, "glb")));
            }
        }
    }
    files
}

fn write_plants(
    session: &Session,
    plants: &Plants,
    (sheet, bounds_m): (StretchedGrid, [Point; 2]),
    [axes, models]: [Axes; 2],
) -> Result<Value> {
    let ([low, high], height) = (bounds_m, session.land.height()?);
    let size_m = [0, 1].map(|axis| high[axis] - low[axis]);
    let widest_m = plants.stands.iter().map(|stand| stand.ecosystem.spacing_m).fold(0.0, f64::max);
    let pixel_m = (size_m[0].max(size_m[1]) / MOST_PIXELS).max(3.0 * widest_m);
    let size = size_m.map(|side_m| (side_m / pixel_m).ceil().max(1.0));
    let pixel = |[x, y]: Point| {
        let [column, row] = [(0, x - low[0]), (1, high[1] - y)].map(|(axis, off_m)| {
            (off_m / size_m[axis] * size[axis]).min(size[axis] - 1.0) as usize
        });
        row * size[0] as usize + column
    };
    let planting = Planting { plants, height: &height, sheet, bounds_m };
    let mut tallies = BTreeMap::<String, Tally>::new();
    let make = |batch: Batch| {
        (
            batch.rows(|at| axes.point(at), [axes.handedness(), models.units_per_metre]),
            batch.storey,
            batch.plants,
        )
    };
    session.write(LIST, |out| {
        piped(out, plants, |write| {
            planting.stream(&session.engine, make, |(rows, storey, batch)| {
                for (index, (species, _)) in (0..).zip(&plants.stands[storey].ecosystem.species) {
                    let new = || Tally {
                        species: species.clone(),
                        forms: vec![0; species.forms()],
                        pixels: vec![0; (size[0] * size[1]) as usize],
                    };
                    let tally = tallies.entry(species.traits.name.clone()).or_insert_with(new);
                    for (plant, _) in batch.iter().filter(|(plant, _)| plant.species == index) {
                        tally.forms[usize::from(plant.form)] += 1;
                        tally.pixels[pixel(plant.position_m)] += 1;
                    }
                }
                write(&rows)
            })
        })
    })?;
    let write = |(name, Tally { species, forms, pixels }): (&String, &Tally)| {
        let most = pixels.iter().copied().max().unwrap_or(0).max(1);
        let density = density_file(name);
        session.png(&density, size[0] as usize, pixels, |count| {
            [(255 * u64::from(count)).div_ceil(most.into()) as u8]
        })?;
        let mut files = Vec::new();
        for form in
            (0..forms.len()).filter(|&form| forms[form] > 0 && species.traits.asset.is_none())
        {
            let own = species.form_name(form);
            let mut parts: Vec<Part> = (0..LEVELS)
                .map(|level| Part {
                    level: Some(level),
                    ..part(format!("{own}_LOD{level}"), species.model(form, level), 0)
                })
                .collect();
            Axes { units_per_metre: 1.0, ..models }.take_from_gltf(&mut parts);
            files.push(session.glb(&format!("plants/{own}"), &parts, &finishes())?);
        }
        Ok(
            json!({ "name": name, "count": forms.iter().sum::<u64>(), "models": files, "density": density, "plants_in_a_white_pixel": most }),
        )
    };
    let listed = tallies
        .par_iter()
        .filter(|(_, tally)| tally.forms.iter().any(|&count| count > 0))
        .map(write)
        .collect::<Result<Vec<_>>>()?;
    Ok(json!({ "list": LIST, "levels": LEVELS, "species": listed }))
}

/// `axes` are the engine's, and then the right-handed ones of its model files. Returns what the manifest says.
pub fn write_standing(
    session: &Session,
    ground: (StretchedGrid, [Point; 2]),
    axes @ [_, models]: [Axes; 2],
) -> Result<Value> {
    let plants = session
        .land
        .plants()?
        .map(|plants| write_plants(session, &plants, ground, axes))
        .transpose()?;
    let mut parts = town_parts(session.land, ground.1, models.origin_m, 0)?;
    models.take_from_gltf(&mut parts);
    let town = (!parts.is_empty())
        .then(|| session.write(TOWN, |out| write_glb(out, &parts, &finishes())).map(|()| TOWN))
        .transpose()?;
    Ok(if plants.is_some() || town.is_some() {
        json!({ "plants": plants, "town": town, "mesh_axes": models.describe() })
    } else {
        Value::Null
    })
}
