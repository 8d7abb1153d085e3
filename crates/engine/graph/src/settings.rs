//! The parts of a recipe that are not nodes: its format, its seed, `[world]` and `[build]`.

use crate::FORMAT;
use crate::argument::{as_number, pair, points};
use crate::document::{Entry, Table};
use landwright_core::limits::{EXTENT_M, MAX_OFFSET, MAX_SIDE, MAX_SIZE};
use landwright_core::{Error, Grid, Location, Rect, Result};

/// The side of a tile where the recipe gives no extent: about five feet.
const TILE_M: f64 = 1.5;

/// What `[world]` says.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WorldSettings {
    pub extent_m: Option<[f64; 2]>,
    /// Those across a level.
    pub tiles: Option<usize>,
    /// Whether they set the extent.
    pub is_tiled: bool,
    pub is_endless: bool,
    pub has_inland_seas: bool,
    pub margin_m: f64,
    /// A planet's radius, and the longitude and latitude of a flat region of it.
    pub radius_m: Option<f64>,
    pub centre: Option<[f64; 2]>,
}

/// What `[build]` says: the request to use where the caller gives none. Each part has its place.
#[derive(Clone, Debug, Default)]
pub struct BuildSettings {
    /// The south-west and north-east corners of the part of the world that `size` and `window` count in.
    pub area: Option<([[f64; 2]; 2], Location)>,
    pub size: Option<(usize, Location)>,
    pub window: Option<(Rect, Location)>,
    pub outputs: Option<(Vec<String>, Location)>,
    pub exports: Option<(Vec<String>, Location)>,
}

/// Refuses a size that is 0 or past the limit.
pub fn check_size(size: i128) -> Result<usize> {
    if (1..=i128::from(MAX_SIZE)).contains(&size) {
        return Ok(size as usize);
    }
    let help = format!("use a size from 1 to {MAX_SIZE}, such as 1024");
    Err(Error::input(format!("the size cannot be {size}"), help))
}

pub(crate) fn check_format(root: &Table) -> Result<()> {
    let Some(entry) = root.get("format") else {
        let help = format!("start it with the line `format = {FORMAT}`");
        return Err(root.at.error("this recipe does not state its format", help));
    };
    let format =
        entry.item.as_integer().ok_or_else(|| entry.expected(&format!("`format = {FORMAT}`")))?;
    if !(1..=FORMAT).contains(&format) {
        let help = format!(
            "write `format = {FORMAT}`, or upgrade Landwright if the recipe is from a later release"
        );
        return Err(entry.at.error(format!("format {format} is not known"), help));
    }
    Ok(())
}

/// TOML's integers are signed, so a seed of 2⁶³ or more is written as text.
pub(crate) fn seed(entry: &Entry) -> Result<u64> {
    let number = entry.item.as_integer().and_then(|seed| u64::try_from(seed).ok());
    number.or_else(|| entry.item.as_str()?.parse().ok()).ok_or_else(|| {
        entry.at.error(
            "this is not a seed",
            format!("write a whole number from 0 to {}, in quotes from 19 digits up", u64::MAX),
        )
    })
}

/// Tiles are square, so with an extent their number across settles their number down.
fn tiles(entry: &Entry, extent_m: Option<[f64; 2]>) -> Result<[f64; 2]> {
    let tiles @ [across, down] = pair(entry, Some((1.0, MAX_SIDE as f64)))?;
    if across.fract() != 0.0 || down.fract() != 0.0 {
        return Err(entry.expected("whole numbers, such as [64, 48]"));
    }
    match extent_m.map(|extent_m| Grid::covering(extent_m, across as usize).rect.height) {
        Some(rows) if entry.item.is_array() && rows != down as usize => Err(entry.at.error(
            "these tiles would not be square in this `extent`",
            format!("write [{across}, {rows}], or leave `extent` out"),
        )),
        _ => Ok(tiles),
    }
}

pub(crate) fn world(table: &Table) -> Result<WorldSettings> {
    table.allow(
        "[world]",
        &["extent", "tiles", "endless", "margin", "planet", "center", "inland_seas"],
    )?;
    let margin = |entry: &Entry| {
        let metres = entry
            .item
            .as_value()
            .and_then(as_number)
            .filter(|metres| (0.0..=EXTENT_M.1).contains(metres));
        metres.ok_or_else(|| entry.expected(&format!("a length from 0 to {} metres", EXTENT_M.1)))
    };
    let (radius_m, centre) = crate::planet::settings(table)?;
    let extent_m = table.get("extent").map(|entry| pair(entry, Some(EXTENT_M))).transpose()?;
    let tiles = table.get("tiles").map(|entry| tiles(entry, extent_m)).transpose()?;
    if let Some(entry) = table.get("tiles").filter(|_| radius_m.is_some()) {
        return Err(entry.key_at.error("a planet has no `tiles`", "remove `tiles` or `planet`"));
    }
    Ok(WorldSettings {
        tiles: tiles.map(|[across, _]| across as usize),
        is_tiled: tiles.is_some() && extent_m.is_none(),
        radius_m,
        centre,
        margin_m: table.get("margin").map(margin).transpose()?.unwrap_or(0.0),
        extent_m: extent_m.or(tiles.map(|tiles| tiles.map(|count| count * TILE_M))),
        has_inland_seas: table.get("inland_seas").map(Entry::flag).transpose()?.unwrap_or(false),
        is_endless: table.get("endless").map(Entry::flag).transpose()?.unwrap_or(false),
    })
}

pub(crate) fn build(table: &Table) -> Result<BuildSettings> {
    table
        .allow("[build]", &["version", "area", "size", "window", "outputs", "exports", "inputs"])?;
    let area = |entry: &Entry| match points(entry, Some((-EXTENT_M.1, EXTENT_M.1)))?[..] {
        [low, high] if (0..2).all(|axis| high[axis] - low[axis] >= EXTENT_M.0) => Ok([low, high]),
        _ => {
            Err(entry.expected("[[west, south], [east, north]] in metres, each side of 1 or more"))
        }
    };
    let size = |entry: &Entry| {
        let size = entry.item.as_integer().ok_or_else(|| entry.expected("a whole number"))?;
        check_size(size.into()).map_err(|error| error.at(entry.at.location()))
    };
    let window = |entry: &Entry| {
        let numbers = entry
            .item
            .as_array()
            .and_then(|list| list.iter().map(|n| n.as_integer()).collect::<Option<Vec<_>>>());
        let (offsets, sides) = (-MAX_OFFSET..=MAX_OFFSET, 1..=MAX_SIDE as i64);
        match numbers.as_deref() {
            Some(&[x, y, width, height])
                if [x, y].iter().all(|n| offsets.contains(n))
                    && [width, height].iter().all(|n| sides.contains(n)) =>
            {
                Ok(Rect { x, y, width: width as usize, height: height as usize })
            }
            _ => Err(entry.expected(&format!(
                "[x, y, width, height] in samples, each side from 1 to {MAX_SIDE}"
            ))),
        }
    };
    let names = |what: &'static str| {
        move |entry: &Entry| {
            let names = entry.names().ok_or_else(|| entry.expected(what))?;
            Ok(names.into_iter().map(String::from).collect())
        }
    };
    fn read<T>(
        entry: Option<&Entry>,
        read: impl Fn(&Entry) -> Result<T>,
    ) -> Result<Option<(T, Location)>> {
        entry.map(|entry| Ok((read(entry)?, entry.at.location()))).transpose()
    }
    Ok(BuildSettings {
        area: read(table.get("area"), area)?,
        size: read(table.get("size"), size)?,
        window: read(table.get("window"), window)?,
        outputs: read(table.get("outputs"), names("a list of names from [outputs]"))?,
        exports: read(table.get("exports"), names(r#"a list of targets, such as ["unity"]"#))?,
    })
}
