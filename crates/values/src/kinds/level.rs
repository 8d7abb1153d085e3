//! `level` and `key`: a dungeon or a cavern on tiles, and the page to run it from.

use super::*;
use landwright_cartography::level::{Audience, FloorPlan, model};
use landwright_core::Error;
use landwright_graph::Context;
use landwright_levels::Level;
use landwright_models::parts::{ROCK, glb_of};

/// Gives a level, which it may first have to make.
pub type MakeLevel = Arc<dyn Fn(&Engine) -> Result<Arc<Level>> + Send + Sync>;

/// A level, and where its tiles lie.
#[derive(Clone)]
pub struct Levels {
    pub make: MakeLevel,
    pub tiles: Grid,
}

impl Kind for Levels {
    const NAME: &str = "level";
    const FILES: Files<Self> = {
        use Format::{Glb, Json, Pdf, Png, Svg, Tmj, Txt};
        Files::Document {
            formats: &[Tmj, Png, Txt, Json, Svg, Pdf, Glb],
            usual: &[Tmj, Png, Txt, Json],
            write,
        }
    };
    const VIEWS: Views<Self> = &[
        (View::Thumbnail, plain),
        (View::Sheet, |level, look| look.file(level, Format::Png)),
        (View::Solid, |level, look| look.file(level, Format::Glb)),
    ];
}

fn write(Levels { make, tiles }: &Levels, order: &Order) -> Result<()> {
    let level = make(order.engine)?;
    let (plan, fonts) = (FloorPlan::new(&level, tiles, order.grid)?, FloorPlan::fonts());
    let picture = || plan.picture(0..plan.floors(), Audience::Master, &fonts);
    order.each(|format| {
        order.engine.report(order.name, 0.0)?;
        match format {
            Format::Tmj => Ok(plan.tmj(&order.tileset()).into()),
            Format::Tileset => plan.tileset(),
            Format::Txt => Ok(plan.text()),
            Format::Json => Ok(plan.rooms().into()),
            Format::Svg => Ok(picture()?.svg().into()),
            Format::Pdf => picture()?.pdf(),
            Format::Glb => glb_of(&model::parts(&plan)?, &[ROCK]),
            _ => plan.png(),
        }
    })
}

/// A level's key, for its game master.
#[derive(Clone)]
pub struct Key(pub Levels);

impl Kind for Key {
    const NAME: &str = "key";
    const FILES: Files<Self> = {
        use Format::{Md, Pdf, Png, Svg};
        Files::Document { formats: &[Md, Pdf, Svg, Png], usual: &[Md, Pdf, Svg], write: write_key }
    };
    const VIEWS: Views<Self> = &[(View::Sheet, |key, look| look.file(key, Format::Png))];
}

fn write_key(Key(Levels { make, tiles }): &Key, order: &Order) -> Result<()> {
    /// Along the longer side of the page.
    const PIXELS: f64 = 2600.0;
    let level = make(order.engine)?;
    let (plan, fonts) = (FloorPlan::new(&level, tiles, tiles)?, FloorPlan::fonts());
    let page = plan.page(&fonts);
    order.each(|format| match format {
        Format::Md => Ok(plan.key().into()),
        Format::Svg => Ok(page.svg().into()),
        Format::Pdf => page.pdf(),
        _ => page.png(PIXELS / page.longer()),
    })
}

/// The first floor of a level, or the middle layer of a solid one, in flat colours.
fn plain(Levels { make, tiles }: &Levels, look: &Look) -> Result<Shown> {
    let (level, grid) = (make(look.engine)?, look.grid);
    let layer = if level.is_solid { level.shape.0[2] / 2 } else { 0 };
    let pixel = |sample: [i64; 2]| {
        let position_m = grid.lattice.position(sample.map(|at| at as f64));
        let [x, y] = tiles.lattice.index(position_m).map(|at| at.round() as usize);
        if tiles.holds(position_m) { level.colour(level.shape.cell([x, y, layer])) } else { [0; 4] }
    };
    Ok(look.pixels(
        grid.rect
            .rows()
            .flat_map(|y| grid.rect.columns().map(move |x| [x, y]))
            .flat_map(pixel)
            .collect(),
    ))
}

impl Levels {
    /// One that is already made.
    pub fn of(level: Level, cx: &Context) -> Self {
        cx.holds(level.tiles.len() + level.classes.len());
        let level = Arc::new(level);
        Self { make: Arc::new(move |_| Ok(level.clone())), tiles: cx.frame.tiles() }
    }

    /// A level that may still be dug in.
    pub fn unlocked(&self, engine: &Engine) -> Result<Level> {
        let level = (self.make)(engine)?;
        if level.things.is_empty() {
            return Ok(Arc::unwrap_or_clone(level));
        }
        Err(Error::input(
            "this would dig in a level that has its locks already, which might spoil them",
            "put `locks` after this node",
        ))
    }
}
