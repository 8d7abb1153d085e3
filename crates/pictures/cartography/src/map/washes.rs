//! The soft parts of a map, which are pictures: the paper's stains, the land's colours and shaded relief.

use super::Style;
use super::page::Page;
use crate::svg::{hex, image};
use landwright_core::maths::{byte, clamp, max};
use landwright_core::{Raster, Rect, Result, hash};
use landwright_society::SurfaceKind;
use landwright_society::cells::quantile;
use landwright_terrain::blur::smoothed;
use landwright_terrain::surface::Neighbourhood;

pub fn paper(page: &Page) -> Result<String> {
    const SIDE: usize = 240;
    let sheet @ ([x, y], [width, height]) = page.sheet();
    let plain = format!(
        "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"{}\"/>\n",
        hex(page.theme.paper)
    );
    let age = [1.0, 0.35, 0.0][page.design.style as usize];
    if age == 0.0 {
        return Ok(plain);
    }
    let specks = Raster::from_fn(SIDE, SIDE, |x, y| {
        hash::unit(hash::derive(page.design.seed, (y * SIDE + x) as u64)) - 0.5
    });
    let stains = [0.7, 2.5, 9.0].map(|sigma| (sigma as f32, smoothed(&specks, sigma)));
    let pixel = |at: usize| {
        let inside =
            [at % SIDE, at / SIDE].iter().map(|&at| at.min(SIDE - 1 - at)).fold(SIDE, usize::min)
                as f32;
        let stain: f32 = stains.iter().map(|(sigma, blurred)| sigma * blurred.values[at]).sum();
        [
            0x96,
            0x68,
            0x28,
            byte(age * (0.05 + 0.16 * clamp(stain, -0.4, 0.4) + 0.3 / (1.0 + 0.35 * inside))),
        ]
    };
    Ok(plain + &image(sheet, SIDE, &(0..SIDE * SIDE).map(pixel).collect::<Vec<_>>())?)
}

/// A thin wash in the colours of the biomes, greener under woods.
pub fn land(page: &Page) -> Result<String> {
    const STEP: f64 = 4.0;
    if page.design.style != Style::Fantasy {
        return Ok(String::new());
    }
    let [columns, rows] = page.size.map(|side| (side / STEP).ceil() as usize);
    let channel = |channel: usize| {
        let raster = Raster::from_fn(columns, rows, |x, y| {
            let at = [x, y].map(|at| (at as f64 + 0.5) * STEP);
            let colour: [u8; 4] = match page.biome(at) {
                _ if page.surface(at) != SurfaceKind::Land => [0xc9, 0xc0, 0x84, 70],
                _ if page.read(&page.terrain.woods, at) > 0.5 => [0x7d, 0x93, 0x52, 125],
                "ice" | "salt_pan" => [0xff, 0xff, 0xff, 150],
                "rock" | "tundra" => [0xa8, 0x9a, 0x80, 80],
                "desert" | "cold_desert" | "beach" => [0xe6, 0xb8, 0x66, 90],
                "savanna" | "shrubland" | "grassland" => [0xcf, 0xc0, 0x6a, 70],
                _ => [0xb4, 0xbb, 0x72, 78],
            };
            colour[channel].into()
        });
        smoothed(&raster, 1.6)
    };
    let channels = [0, 1, 2, 3].map(channel);
    let pixels: Vec<[u8; 4]> = (0..columns * rows)
        .map(|at| channels.each_ref().map(|channel| channel.values[at] as u8))
        .collect();
    image(([0.0; 2], [columns, rows].map(|count| count as f64 * STEP)), columns, &pixels)
}

/// Shadow on what faces away from the north-west, and light on the rest.
pub fn shading(page: &Page) -> Result<String> {
    let heights = page.blurred(&page.top_m, 0.9);
    let padded = heights.crop(Rect::sized(heights.width, heights.height).padded(1));
    let facing = Raster::from_fn(heights.width, heights.height, |x, y| {
        let [east, north] = Neighbourhood::at(&padded, 1.0, x, y).gradient();
        east - north
    });
    let on_land = facing
        .values
        .iter()
        .zip(&page.surfaces)
        .filter(|(_, surface)| **surface == SurfaceKind::Land);
    let steep = max(
        quantile(on_land.map(|(facing, _)| facing.abs()), 0.97),
        0.01 * page.terrain.samples.grid.spacing_m() as f32,
    );
    let pixel = |&facing: &f32| {
        let share = facing / (steep + 0.6 * facing.abs());
        if share > 0.0 {
            [0xff, 0xff, 0xf4, byte(0.5 * share)]
        } else {
            [0x3a, 0x36, 0x50, byte(-0.42 * share)]
        }
    };
    image(
        ([0.0; 2], page.size),
        heights.width,
        &facing.values.iter().map(pixel).collect::<Vec<_>>(),
    )
}
