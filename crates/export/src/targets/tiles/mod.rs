//! A slippy map's pyramid of Web Mercator tiles: heights as Terrain-RGB, and colour.
//!
//! An invented flat world's metres are Mercator's, with its south-west corner at 0° N 0° E. An import lies at its place
//! on Earth, and a whole planet is projected.

mod vectors;

use super::{Job, Settings};
use crate::Sources;
use crate::located::Located;
use crate::manifest::{Account, values};
use crate::session::Session;
use crate::tiling::{Planned, refuse};
use landwright_core::limits::MAX_FILE_SAMPLES;
use landwright_core::maths::byte;
use landwright_core::{Grid, Lattice, Point, Raster, Rect, Result};
use landwright_field::{Field, Resampling, halve, sample_between};
use landwright_graph::Frame;
use landwright_values::params;
use rayon::prelude::*;
use serde_json::json;
use std::f64::consts::{PI, TAU};
use std::ops::Range;
use std::sync::Arc;

const TILE: i64 = 256;
/// Pixels along the side of a block that is made at once.
const BLOCK: i64 = 4 * TILE;
const DEEPEST: usize = 24;

/// The side of Web Mercator's square.
const EQUATOR_M: f64 = TAU * 6_378_137.0;

const PAGE: [(&str, &str); 2] =
    [("index.html", include_str!("index.html")), ("map.js", include_str!("map.js"))];

/// That of `python -m http.server` in the folder.
const USUAL_URL: &str = "http://localhost:8000";

const LAYERS: [&str; 2] = ["terrain", "color"];

params! {
    /// `[export.tiles]`
    pub struct Tiles {
        /// The deepest zoom. Left out, it is the one whose pixels are nearest to the request's cells.
        zoom: Option<usize> => hard(0, DEEPEST as u32),
        /// The address that the folder is served at, which TileJSON must hold in full.
        url: Option<String>,
    }
}

struct Pyramid {
    zoom: usize,
    /// The view's north-west and south-east corners, from 0 to 1 across Mercator's square.
    corners: [Point; 2],
    /// The length of its equator, if the world is a whole planet.
    planet_m: Option<f64>,
    located: Option<Located>,
    view: Grid,
    url: String,
}

fn latitude(southward: f64) -> f64 {
    libm::atan(libm::sinh(PI - TAU * southward))
}

impl Settings for Tiles {
    fn plan(self, view: &Grid, frame: &Frame) -> Planned<Box<dyn Job>> {
        let [[west, south], [east, north]] = view.bounds_m();
        let planet_m = frame.sphere().map(|planet| planet.extent_m()[0]);
        let located = Located::new(view, frame);
        let corners = [[west, north], [east, south]].map(|[x, y]| match planet_m {
            Some(equator_m) => {
                let latitude = (y / equator_m * TAU - 0.5 * PI).clamp(-1.5, 1.5);
                [x / equator_m, (0.5 - libm::asinh(libm::tan(latitude)) / TAU).clamp(0.0, 1.0)]
            }
            None => [0.5 + x / EQUATOR_M, 0.5 - y / EQUATOR_M],
        });
        let corners = located.as_ref().map_or(corners, Located::corners);
        // An import may reach across the date line.
        let end = if located.is_some() { 2.0 } else { 1.0 + 1e-9 };
        if corners.as_flattened().iter().any(|at| !(0.0..=end).contains(at))
            || corners[0][1] == corners[1][1]
        {
            return refuse("", "this land lies beyond the edge of a web map".into(), "export a window within 20,000 km of the world's corner, or of a planet within 85° of its equator".into());
        }
        let parallel = if located.is_some() {
            libm::cos(latitude(0.5 * (corners[0][1] + corners[1][1])))
        } else {
            1.0
        };
        let wish =
            libm::log2(parallel * planet_m.unwrap_or(EQUATOR_M) / (TILE as f64 * view.spacing_m()))
                .round() as usize;
        let url = self.url.as_deref().unwrap_or(USUAL_URL).trim().trim_end_matches('/');
        if !url.contains("://") {
            return refuse(
                "url",
                format!("`{url}` is no whole address"),
                "write it as https://example.com/maps/tiles".into(),
            );
        }
        let at = |zoom: usize| Pyramid {
            zoom,
            corners,
            planet_m,
            located: located.clone(),
            view: *view,
            url: url.into(),
        };
        let most =
            (0..=DEEPEST).rev().find(|&zoom| at(zoom).samples() <= MAX_FILE_SAMPLES).unwrap_or(0);
        match self.zoom {
            Some(zoom) if zoom > most => refuse(
                "zoom",
                format!("zoom {zoom} has too many tiles"),
                format!("the nearest that works is {most}"),
            ),
            zoom => Ok(Box::new(at(zoom.unwrap_or(wish.min(most))))),
        }
    }
}

/// Of the tile that starts at this pixel.
fn tile_name(zoom: usize, [x, y]: [i64; 2]) -> String {
    format!("{zoom}/{}/{}.png", x / TILE % (1 << zoom), y / TILE)
}

/// The least range of whole steps that holds `range`.
fn rounded_out(range: Range<i64>, step: i64) -> Range<i64> {
    range.start / step * step..(range.end + step - 1) / step * step
}

/// Writes `from`, whose samples are `from_rect`, over its part of `to`.
fn paste((from, from_rect): (&Raster, Rect), (to, to_rect): (&mut Raster, Rect)) {
    let inner = from_rect.relative_to(&to_rect);
    for (y, row) in
        to.values.chunks_mut(to.width).skip(inner.y as usize).take(inner.height).enumerate()
    {
        row[inner.x as usize..][..inner.width].copy_from_slice(from.row(y));
    }
}

/// The 24 bits of Terrain-RGB. What lies outside the land is at sea level.
fn terrain_rgb(height_m: f32) -> [u8; 3] {
    let tenths = if height_m.is_nan() { 1e5 } else { (f64::from(height_m) + 1e4) * 10.0 + 0.5 };
    let [_, red, green, blue] = (tenths as u32).min(0xff_ffff).to_be_bytes();
    [red, green, blue]
}

impl Pyramid {
    /// The longitude and latitude of a place in the world.
    fn degrees(&self, at @ [x, y]: Point) -> Point {
        match (&self.located, self.planet_m) {
            (Some(located), _) => located.degrees(at).unwrap_or_default(),
            (_, Some(equator_m)) => [360.0 * x / equator_m - 180.0, 360.0 * y / equator_m - 90.0],
            _ => [360.0 * x / EQUATOR_M, latitude(0.5 - y / EQUATOR_M).to_degrees()],
        }
    }

    /// The pixels that the view touches at the deepest zoom, or that hold those at another.
    fn pixels(&self, zoom: usize) -> Rect {
        let (side, coarser) = ((TILE << self.zoom) as f64, self.zoom - zoom);
        let span = |axis: usize| {
            let first = (self.corners[0][axis] * side).round().min(side - 1.0) as i64;
            let last = first.max((self.corners[1][axis] * side).round() as i64 - 1);
            first >> coarser..(last >> coarser) + 1
        };
        Rect::spanning(span(0), span(1))
    }

    /// The fields on some pixels of the deepest zoom.
    fn sample(&self, session: &Session, fields: &[Field], rect: Rect) -> Result<Vec<Arc<Raster>>> {
        let (side, engine) = ((TILE << self.zoom) as f64, &session.engine);
        if let Some(located) = &self.located {
            return located.sample(fields, side, rect, engine);
        }
        let Some(equator_m) = self.planet_m else {
            let lattice = Lattice { origin_m: [0.0; 2], spacing_m: EQUATOR_M / side };
            let middle = (TILE << self.zoom) / 2;
            return engine.sample_all(
                fields,
                &Grid { lattice, rect: Rect { x: rect.x - middle, y: rect.y - middle, ..rect } },
            );
        };
        let lattice = Lattice { origin_m: [0.0, 0.5 * equator_m], spacing_m: equator_m / side };
        let columns: Vec<f64> = rect.columns().map(|x| x as f64).collect();
        let rows: Vec<f64> = rect
            .rows()
            .map(|y| (0.25 - latitude((y as f64 + 0.5) / side) / TAU) * side - 0.5)
            .collect();
        sample_between(fields, lattice, [&columns, &rows], engine)
    }

    /// Writes the tiles of one block and of all below it. Returns its pixels, and the fields on them.
    fn block(
        &self,
        session: &Session,
        fields: &[Field],
        zoom: usize,
        [x, y]: [i64; 2],
    ) -> Result<Option<(Rect, Vec<Raster>)>> {
        let known = Rect::spanning(x * BLOCK..(x + 1) * BLOCK, y * BLOCK..(y + 1) * BLOCK)
            .intersection(&self.pixels(zoom));
        if known.area() == 0 {
            return Ok(None);
        }
        let rect =
            Rect::spanning(rounded_out(known.columns(), TILE), rounded_out(known.rows(), TILE));
        let mut rasters = vec![Raster::filled(rect.width, rect.height, f32::NAN); fields.len()];
        if zoom == self.zoom {
            let sampled = self.sample(session, fields, known)?;
            sampled
                .iter()
                .zip(&mut rasters)
                .for_each(|(from, to)| paste((from, known), (to, rect)));
            session.advance(known.area())?;
        } else {
            for quarter in [[0, 0], [1, 0], [0, 1], [1, 1]] {
                let Some((fine, finer)) = self.block(
                    session,
                    fields,
                    zoom + 1,
                    [2 * x + quarter[0], 2 * y + quarter[1]],
                )?
                else {
                    continue;
                };
                let halved = Rect {
                    x: fine.x / 2,
                    y: fine.y / 2,
                    width: fine.width / 2,
                    height: fine.height / 2,
                };
                finer.iter().zip(&mut rasters).for_each(|(from, to)| {
                    paste((&halve(from, Resampling::Smooth), halved), (to, rect))
                });
            }
        }
        let corners = rect
            .rows()
            .step_by(TILE as usize)
            .flat_map(|y| rect.columns().step_by(TILE as usize).map(move |x| (x, y)));
        corners.collect::<Vec<_>>().into_par_iter().try_for_each(|(x, y)| {
            let tile =
                Rect { x, y, width: TILE as usize, height: TILE as usize }.relative_to(&rect);
            let crops: Vec<Raster> = rasters.iter().map(|raster| raster.crop(tile)).collect();
            let name = tile_name(zoom, [x, y]);
            session.png(&format!("terrain/{name}"), tile.width, &crops[0].values, terrain_rgb)?;
            let pixel = |at: usize| {
                [1, 2, 3, 0].map(|field| {
                    if field > 0 {
                        byte(crops[field].values[at])
                    } else {
                        u8::MAX * u8::from(!crops[0].values[at].is_nan())
                    }
                })
            };
            session.png(
                &format!("color/{name}"),
                tile.width,
                &(0..tile.area()).collect::<Vec<_>>(),
                pixel,
            )
        })?;
        Ok(Some((rect, rasters)))
    }
}

impl Job for Pyramid {
    fn samples(&self) -> u64 {
        let Rect { width, height, .. } = self.pixels(self.zoom);
        (width as u64).saturating_mul(height as u64)
    }

    fn files(&self, _: &Sources) -> Vec<String> {
        let tiles = (0..=self.zoom).flat_map(|zoom| {
            let pixels = self.pixels(zoom);
            let [columns, rows] = [pixels.columns(), pixels.rows()]
                .map(|range| rounded_out(range, TILE).step_by(TILE as usize));
            columns.flat_map(move |x| rows.clone().map(move |y| tile_name(zoom, [x, y])))
        });
        let files = tiles.flat_map(|tile| LAYERS.map(|layer| format!("{layer}/{tile}")));
        let tilesets = LAYERS.map(|layer| format!("{layer}.json"));
        files
            .chain(tilesets)
            .chain(vectors::files())
            .chain(PAGE.map(|(name, _)| name.into()))
            .collect()
    }

    fn write(&self, session: &Session) -> Result<Account> {
        let fields = [vec![session.land.height()?], session.land.picture()?].concat();
        self.block(session, &fields, 0, [0, 0])?;
        let [[west, north], [east, south]] = self.corners.map(|[x, y]| {
            [
                360.0 * if x > 1.0 + 1e-9 { x - 1.0 } else { x.min(1.0) } - 180.0,
                latitude(y).to_degrees(),
            ]
        });
        let whole = (0..=self.zoom)
            .rev()
            .find(|&zoom| self.pixels(zoom).width as i64 <= BLOCK)
            .unwrap_or(0);
        let bounds = [west, south, east, north];
        let centre = json!([0.5 * (west + east), 0.5 * (south + north), whole]);
        for layer in LAYERS {
            let mut tileset = json!({
                "tilejson": "3.0.0", "name": layer, "scheme": "xyz", "tiles": [format!("{}/{layer}/{{z}}/{{x}}/{{y}}.png", self.url)],
                "minzoom": 0, "maxzoom": self.zoom, "bounds": bounds, "center": centre, "tileSize": TILE,
            });
            if layer == "terrain" {
                tileset["encoding"] = "mapbox".into();
            }
            session.write(&format!("{layer}.json"), |out| writeln!(out, "{tileset:#}"))?;
        }
        PAGE.iter().try_for_each(|(name, text)| session.text(name, text))?;
        let vectors = vectors::write(session, &self.view, &|at| self.degrees(at))?;
        Ok(Account {
            facts: json!({ "max_zoom": self.zoom, "bounds": bounds, "tile_size": TILE, "encoding": "mapbox", "step_m": 0.1, "vectors": vectors }),
            dialog: "A web map: serve this folder, as with `python -m http.server`, and open index.html. For a page of your own, add two sources",
            values: values![
                "raster-dem" => "terrain/{z}/{x}/{y}.png, with the encoding mapbox",
                "raster" => "color/{z}/{x}/{y}.png",
                "tileSize" => TILE,
                "maxzoom" => self.zoom,
                "bounds" => format!("{west:.5}, {south:.5}, {east:.5}, {north:.5}"),
            ],
            notes: vec![format!(
                "terrain.json and color.json are TileJSON for a folder that is served at {}/. Set export.tiles.url to \
                another address; index.html works at any. The GeoJSON is in longitude and latitude. A height is \
                (65536 R + 256 G + B) / 10 - 10000 m.",
                self.url
            )],
        })
    }
}
