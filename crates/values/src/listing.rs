//! `[formats]`: the files that each output is written as.

use crate::{Described, Format, Storage};
use landwright_core::{Error, Result, suggest};
use landwright_graph::document::Entry;
use landwright_graph::{Graph, Output, Recipe};

/// An entry of `[outputs]`, with the formats of its files.
pub struct Listed {
    pub output: Output,
    pub formats: Vec<Format>,
}

impl std::ops::Deref for Listed {
    type Target = Output;

    fn deref(&self) -> &Output {
        &self.output
    }
}

/// Gives each output the formats that the recipe lists for it, or the usual ones.
pub fn list_outputs(graph: &Graph, recipe: &Recipe) -> Result<Vec<Listed>> {
    let table = recipe.table("formats")?;
    let names = Vec::from_iter(graph.outputs.iter().map(|output| &*output.name));
    if let Some(Entry { key, key_at, .. }) =
        table.entries.iter().find(|entry| !names.contains(&entry.key))
    {
        return Err(key_at.error(format!("the recipe has no output `{key}`"), suggest(key, names)));
    }
    let list = |output @ Output { name, kind, at, .. }: &Output| {
        let [all, usual] = kind.about().formats();
        let mut formats = match (kind.about().storage(), table.get(name)) {
            (Storage::None, _) => {
                let message = format!("the type `{}` cannot be written to a file", kind.name);
                let help = "name another of the node's outputs, such as a field, an image or paths";
                return Err(Error::input(message, help).at(at.clone()));
            }
            (_, Some(entry)) => read(entry, all)?,
            (Storage::Numbers, None) if name == "height" => vec![Format::Tif, Format::Png],
            (_, None) => usual.into(),
        };
        formats.extend(formats.contains(&Format::Tmj).then_some(Format::Tileset));
        for (taken, format) in [("world", Format::Json), ("recipe", Format::Toml)] {
            if name.eq_ignore_ascii_case(taken) && formats.contains(&format) {
                let message = format!("this output would write over {taken}.{format}");
                return Err(Error::input(message, "give it another name").at(at.clone()));
            }
        }
        Ok(Listed { output: output.clone(), formats })
    };
    graph.outputs.iter().map(list).collect()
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
                let help = suggest(name, all.iter().map(<&str>::from));
                entry.at.error(format!("`{}` cannot be written as `{name}`", entry.key), help)
            })?;
        formats.extend((!formats.contains(format)).then_some(*format));
    }
    Ok(formats)
}
