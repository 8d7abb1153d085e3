//! Plants as the rows of a CSV file.

use crate::{Batch, Planting, Plants};
use glam::DVec3;
use landwright_core::{Error, Grid, Place, Result};
use landwright_field::{Engine, StretchedGrid};
use std::fmt::Write as _;
use std::io::{self, Write};

const HEAD: &str = "species,model,x,y,z,yaw,scale";
const UP: &str = ",up_x,up_y,up_z";

impl Batch<'_> {
    /// `turning` multiplies angles, and `scale` sizes.
    pub fn rows(&self, place: impl Fn([f64; 3]) -> [f64; 3], [turning, scale]: [f64; 2]) -> String {
        let names: Vec<Vec<(String, f32)>> = self
            .species
            .iter()
            .map(|(own, _)| {
                (0..own.forms())
                    .map(|form| own.listed(form))
                    .map(|(name, size)| (format!("{},{name}", own.traits.name), size))
                    .collect()
            })
            .collect();
        let mut rows = String::new();
        for (plant, ground_m) in &self.plants {
            let [x, y, z] = place([plant.position_m[0], plant.position_m[1], (*ground_m).into()]);
            let yaw = (turning * f64::from(plant.turn).to_degrees() + 360.0) % 360.0;
            let (name, size) = &names[usize::from(plant.species)][usize::from(plant.form)];
            let size = scale * f64::from(plant.scale * size);
            rows += name;
            let up = self.is_tilted.then(|| {
                let foot = DVec3::new(plant.position_m[0], plant.position_m[1], (*ground_m).into());
                let head = DVec3::from(place((foot + plant.up().as_dvec3()).into()));
                (head - DVec3::new(x, y, z)).normalize().to_array().map(|part| (part, 4))
            });
            for (number, decimals) in [(x, 3), (y, 3), (z, 3), (yaw, 1), (size, 3)]
                .into_iter()
                .chain(up.into_iter().flatten())
            {
                // Whole numbers are written several times as fast as floats.
                let unit = 10u64.pow(decimals as u32);
                let steps = (number.abs() * unit as f64).round() as u64;
                let _ = write!(
                    rows,
                    ",{}{}.{:0decimals$}",
                    if number < 0.0 { "-" } else { "" },
                    steps / unit,
                    steps % unit
                );
            }
            rows.push('\n');
        }
        rows
    }
}

/// Lets a stream of the engine's results write to a file.
pub fn piped(
    out: &mut dyn Write,
    plants: &Plants,
    stream: impl FnOnce(&mut dyn FnMut(&str) -> Result<()>) -> Result<()>,
) -> io::Result<()> {
    let mut written = writeln!(out, "{HEAD}{}", if plants.is_tilted() { UP } else { "" });
    let result = stream(&mut |rows| {
        written =
            std::mem::replace(&mut written, Ok(())).and_then(|()| out.write_all(rows.as_bytes()));
        if written.is_ok() { Ok(()) } else { Err(Error::cancelled()) }
    });
    written.and(result.map_err(io::Error::other))
}

/// Those of a window, in the coordinates of its `height.tif`, on that one's heights.
pub fn write_plant_list(
    out: &mut dyn Write,
    plants: &Plants,
    (grid, place): (&Grid, &Place),
    engine: &Engine,
) -> io::Result<()> {
    // Samples beyond the window keep the heights near its edge the same in any other.
    let planting = Planting {
        plants,
        height: &plants.height,
        sheet: StretchedGrid::of(grid.padded(1)),
        bounds_m: grid.bounds_m(),
    };
    let projected = |[x, y, z]: [f64; 3]| {
        let [x, y] = place.project([x, y]);
        [x, y, z]
    };
    piped(out, plants, |write| {
        planting.stream(engine, |batch| batch.rows(projected, [1.0; 2]), |rows| write(&rows))
    })
}
