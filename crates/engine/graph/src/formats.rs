//! `[formats]`: the files that each output is written as.

use crate::document::{Entry, Table};
use crate::{Output, Type};
use landwright_core::{Error, Result, suggest};

/// A file, by its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    Tif,
    Png,
    Exr,
    Raw,
    R32,
    Geojson,
    Svg,
    Glb,
    Pdf,
    Json,
    Tmj,
    /// The tiles of a Tiled map, which come with it.
    #[strum(serialize = "tiles.png")]
    Tileset,
    Csv,
    Md,
    Txt,
    Toml,
}

/// Gives each output the formats that `table` lists for it, or the usual ones.
pub(crate) fn choose(mut outputs: Vec<Output>, table: &Table) -> Result<Vec<Output>> {
    let names: Vec<&str> = outputs.iter().map(|output| output.name.as_str()).collect();
    if let Some(entry) = table.entries.iter().find(|entry| !names.contains(&entry.key)) {
        return Err(entry.key_at.error(
            format!("the recipe has no output `{}`", entry.key),
            suggest(entry.key, names),
        ));
    }
    for output in &mut outputs {
        let all = output.kind.formats();
        output.formats = match (table.get(&output.name), output.kind) {
            (Some(entry), _) => read(entry, all)?,
            (None, Type::Field) => all[..if output.name == "height" { 2 } else { 1 }].into(),
            (None, Type::Hexes) => vec![Format::Json, Format::Png, Format::Tmj],
            (None, Type::Level) => all[..4].into(),
            (None, _) => all.into(),
        };
        output.formats.extend(output.formats.contains(&Format::Tmj).then_some(Format::Tileset));
        for (name, format) in [("world", Format::Json), ("recipe", Format::Toml)] {
            if output.name.eq_ignore_ascii_case(name) && output.formats.contains(&format) {
                let message = format!("this output would write over {name}.{format}");
                return Err(Error::input(message, "give it another name").at(output.at.clone()));
            }
        }
    }
    Ok(outputs)
}

fn read(entry: &Entry, all: &[Format]) -> Result<Vec<Format>> {
    let (names, mut formats) = (entry.names().filter(|names| !names.is_empty()), Vec::new());
    for name in
        names.ok_or_else(|| entry.expected(r#"one format or a list, such as ["tif", "exr"]"#))?
    {
        let format = all
            .iter()
            .find(|&&format| name.trim_start_matches('.').eq_ignore_ascii_case(format.into()))
            .ok_or_else(|| {
                entry.at.error(
                    format!("`{}` cannot be written as `{name}`", entry.key),
                    suggest(name, all.iter().map(<&str>::from)),
                )
            })?;
        formats.extend((!formats.contains(format)).then_some(*format));
    }
    Ok(formats)
}
