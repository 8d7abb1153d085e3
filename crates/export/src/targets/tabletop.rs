//! A level for Tiled, and a level or open ground for virtual tabletops.

use super::{Job, Settings};
use crate::battlefield::Squares;
use crate::manifest::{Account, values};
use crate::session::Session;
use crate::tiling::Planned;
use crate::{Sources, tile_map};
use landwright_cartography::level::{Audience, FloorPlan, MOST_DRAWN};
use landwright_core::{Error, Grid, Result};
use landwright_graph::{Frame, Output};
use landwright_levels::Level;
use landwright_values::{Choice, Kind, Tiles, params};
use serde_json::{Value, json};

/// Some tabletops shrink a wider picture, and its walls then lie beside it.
const WIDEST: usize = 4096;

/// Painted ground compresses far worse than ink does, and a wider picture passes what tabletops let one upload.
const WIDEST_OPEN: usize = 2800;

/// Pixels along a tile: the most that is chosen, and the most in a whole picture.
const USUAL_PIXELS: usize = 100;
const MOST_PIXELS: usize = 8192;

/// Foundry takes no smaller square before its version 12.
const LEAST_PIXELS: usize = 50;

const IMPORTER: &str =
    "Any importer of Universal VTT, such as Foundry's Universal Battlemap Importer";
const TILED: &str = "Tiled: File > Open";
const MAP: &str = "level.tmx";
const TILESET: &str = "tiles.png";

/// As many as a level can have.
const MOST_FLOORS: usize = 256;

params! {
    /// `[export.tmx]`
    pub struct Tmx {
        /// Whether to leave out the rock around the level.
        crop: bool = false,
    }
}

params! {
    /// `[export.uvtt]`
    pub struct Uvtt {
        tiles: Tmx,
        /// Along a tile. Left out, it is 100, or as many as keep the picture within 4096, or open ground within 2800, but at least 50 if that fits.
        pixels: Option<usize> => usual(50, 140) hard(8, 512),
        /// Only a master's picture shows keys, treasure, locks, traps, secret doors and numbers.
        audience: Choice<Audience> = "players",
        /// On open ground, in place of an area: a settlement, a site, or a road as `FROM-TO`, for where that crosses a river.
        around: Option<String> => one_line(),
        /// The squares across and down, around that place or a town's centre.
        squares: [f64; 2] = [40, 30] => hard(1, MOST_DRAWN as u32),
        /// The width of a square of open ground: five feet. That of an area is stretched a little, to fit.
        square: f64 = 1.524 => unit("m") usual(1, 3) hard(0.25, 30),
        /// Whether the picture of open ground has a grid.
        grid: bool = true,
    }
}

struct Viewed<T>(T, Grid);

impl Settings for Tmx {
    fn plan(self, view: &Grid, _: &Frame) -> Planned<Box<dyn Job>> {
        Ok(Box::new(Viewed(self, *view)))
    }
}

impl Settings for Uvtt {
    fn plan(self, view: &Grid, _: &Frame) -> Planned<Box<dyn Job>> {
        Ok(Box::new(Viewed(self, *view)))
    }
}

impl Tmx {
    fn cropped<'a>(&self, level: &'a Level, tiles: &Grid, view: &Grid) -> Result<FloorPlan<'a>> {
        let plan = FloorPlan::new(level, tiles, view)?;
        Ok(if self.crop { plan.cropped(1) } else { plan })
    }
}

fn describe(plan: &FloorPlan) -> Value {
    json!({ "tiles": [plan.rect.width, plan.rect.height], "origin": [plan.rect.x, plan.rect.y], "floors": plan.floors(), "tile_m": plan.tile_m })
}

fn stem(floor: usize) -> String {
    if floor == 0 { "level".into() } else { format!("level_{}", floor + 1) }
}

/// A strategy map, or a map of hexes.
fn write_tile_map(session: &Session, output: &Output, view: &Grid) -> Result<Account> {
    let (mut map, tileset) = session.land.tile_map(output, view)?;
    let mut facts = json!({ "tiles": tile_map::size(&map) });
    // A map of hexes is made for the window, and one of squares for the whole world.
    if output.kind == Tiles::TYPE {
        let tiles = session.land.evaluator.frame().grid(tile_map::size(&map)[0]);
        let rect = tiles.under(view);
        tile_map::crop(&mut map, rect);
        facts = json!({ "tiles": [rect.width, rect.height], "origin": [rect.x, rect.y], "floors": 1, "tile_m": tiles.spacing_m() });
    }
    session.write(MAP, |out| out.write_all(tile_map::tmx(&map, TILESET).as_bytes()))?;
    session.write(TILESET, |out| out.write_all(&tileset))?;
    let notes = vec![format!("Keep {TILESET} beside it.")];
    Ok(Account { facts, dialog: TILED, values: values!["File" => MAP], notes })
}

impl Job for Viewed<Tmx> {
    fn check(&self, sources: &Sources) -> Result<()> {
        sources.tile_map().map_or_else(|| sources.require_level(), |_| Ok(()))
    }

    fn samples(&self) -> u64 {
        1
    }

    fn files(&self, _: &Sources) -> Vec<String> {
        vec![MAP.into(), TILESET.into()]
    }

    fn write(&self, session: &Session) -> Result<Account> {
        if let Some(output) = session.land.sources.tile_map() {
            return write_tile_map(session, output, &self.1);
        }
        let (level, tiles) = session.land.level()?;
        let plan = self.0.cropped(&level, &tiles, &self.1)?;
        let (map, tileset) = (plan.tmx(TILESET), plan.tileset()?);
        session.write(MAP, |out| out.write_all(map.as_bytes()))?;
        session.write(TILESET, |out| out.write_all(&tileset))?;
        Ok(Account {
            facts: describe(&plan),
            dialog: TILED,
            values: values!["File" => MAP],
            notes: vec![format!(
                "Keep {TILESET} beside it. The layer `floor` has a tile wherever one can walk. The layers of further floors are hidden, and end in their number."
            )],
        })
    }
}

impl Viewed<Uvtt> {
    /// Those that cover the request, if it is small enough for a table.
    fn own_squares(&self) -> Option<Squares> {
        let [[west, south], [east, north]] = self.1.bounds_m();
        let columns = ((east - west) / self.0.square).round().max(1.0);
        let square_m = (east - west) / columns;
        let count =
            [columns, ((north - south) / square_m).round().max(1.0)].map(|count| count as usize);
        count.iter().all(|&count| count <= MOST_DRAWN).then_some(Squares {
            corner_m: [west, north],
            count,
            square_m,
        })
    }

    /// Along a square, where there are so many on the longer side.
    fn pixels(&self, longer: usize, widest: usize) -> Result<usize> {
        let pixels = self.0.pixels.unwrap_or(
            USUAL_PIXELS.min(widest / longer).max(LEAST_PIXELS.min(MOST_PIXELS / longer)),
        );
        if pixels * longer > MOST_PIXELS {
            let message = format!("the picture would be wider than {MOST_PIXELS} pixels");
            let help = format!("set `export.uvtt.pixels` to {} or less", MOST_PIXELS / longer);
            return Err(Error::input(message, help));
        }
        Ok(pixels)
    }

    fn write_open_ground(&self, session: &Session) -> Result<Account> {
        let (Self(settings, _), land) = (self, session.land);
        let around = |middle_m| {
            Squares::around(
                middle_m,
                settings.squares.map(|count| count.round() as usize),
                settings.square,
            )
        };
        let (squares, may_shift) = match (&settings.around, self.own_squares()) {
            (Some(key), _) => {
                land.place_of(key).map(|(middle_m, may_shift)| (around(middle_m), may_shift))?
            }
            (None, Some(squares)) => (squares, false),
            (None, None) => {
                (around(land.town()?.expect("the export was checked").town.centre.into()), true)
            }
        };
        let Squares { count: [columns, rows], square_m, .. } = squares;
        let pixels = self.pixels(columns.max(rows), WIDEST_OPEN)?;
        let field = land.battlefield(squares, may_shift)?;
        let (map, png) = field.uvtt(pixels, settings.grid)?;
        session.write("level.uvtt", |out| out.write_all(map.as_bytes()))?;
        session.write("level.png", |out| out.write_all(&png))?;
        Ok(Account {
            facts: json!({ "tiles": [columns, rows], "north_west_m": field.corner_m, "floors": 1, "tile_m": square_m, "pixels_per_grid": pixels }),
            dialog: IMPORTER,
            values: values!["File" => "level.uvtt", "Grid" => format!("{columns} x {rows}"), "Pixels per square" => pixels],
            notes: vec!["The picture is inside the file, and again beside it. Buildings have walls and doors; trunks and boulders are objects that block sight.".into()],
        })
    }
}

impl Job for Viewed<Uvtt> {
    fn check(&self, sources: &Sources) -> Result<()> {
        if sources.get("level").is_some() || sources.get("height").is_none() {
            return sources.require_level();
        }
        if self.0.around.is_none() && self.own_squares().is_none() && sources.get("town").is_none()
        {
            let help = format!(
                "give an `--area` of at most {:.0} m a side, such as 5000,5000,60,45; or set `export.uvtt.around`",
                (MOST_DRAWN as f64 * self.0.square).floor()
            );
            return Err(Error::input("this is too much ground for a battle map", help));
        }
        self.own_squares().map_or(Ok(()), |Squares { count: [columns, rows], .. }| {
            self.pixels(columns.max(rows), WIDEST_OPEN).map(drop)
        })
    }

    fn samples(&self) -> u64 {
        1
    }

    fn files(&self, _: &Sources) -> Vec<String> {
        (0..MOST_FLOORS)
            .flat_map(|floor| {
                ["uvtt", "png"].map(|extension| format!("{}.{extension}", stem(floor)))
            })
            .collect()
    }

    fn write(&self, session: &Session) -> Result<Account> {
        if session.land.sources.get("level").is_none() {
            return self.write_open_ground(session);
        }
        let (Self(settings, view), (level, tiles)) = (self, session.land.level()?);
        let plan = settings.tiles.cropped(&level, &tiles, view)?;
        let longer = plan.rect.width.max(plan.rect.height).min(MOST_DRAWN);
        let pixels = self.pixels(longer, WIDEST)?;
        for floor in 0..plan.floors() {
            session.advance(0)?;
            let (map, png) = plan.uvtt(floor, pixels, settings.audience.0)?;
            session.write(&format!("{}.uvtt", stem(floor)), |out| out.write_all(map.as_bytes()))?;
            session.write(&format!("{}.png", stem(floor)), |out| out.write_all(&png))?;
        }
        let mut facts = describe(&plan);
        facts["pixels_per_grid"] = pixels.into();
        Ok(Account {
            facts,
            dialog: IMPORTER,
            values: values!["File" => "level.uvtt", "Grid" => format!("{} x {}", plan.rect.width, plan.rect.height), "Pixels per square" => pixels],
            notes: vec!["Each floor is a file, with its picture inside and again beside it. A tool that wants .dd2vtt reads the same bytes. The format cannot say that a door is locked: the master's picture shows which are.".into()],
        })
    }
}
