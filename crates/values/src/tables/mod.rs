//! The parameters that hold a table for each of some things. Their fingerprints leave out where those were written.

mod biomes;
mod edits;
mod features;
mod strokes;

use landwright_formats::Feature;
use landwright_graph::{ParamKind, TableKind, Tables};
use landwright_sketch::sculpt::Stroke;
use std::sync::Arc;

fn tables<T: Send + Sync + 'static>(all: Vec<T>, fingerprint: fn(&T) -> String) -> Tables {
    Tables { fingerprint: all.iter().map(fingerprint).collect(), contents: Arc::new(all) }
}

pub const FEATURES: ParamKind = ParamKind::Tables(TableKind {
    name: "features",
    description: "a table for each feature, under its name",
    keys: &[],
    read: |entry, _| {
        Ok(tables(
            features::read(entry)?,
            |Feature { name, kind, points_m, height_m, width_m, wall_degrees, .. }| {
                format!("{name:?} {kind} {points_m:?} {height_m:?} {width_m:?} {wall_degrees:?}")
            },
        ))
    },
});

pub const STROKES: ParamKind = ParamKind::Tables(TableKind {
    name: "features",
    description: "a table for each feature, under its name",
    keys: &[],
    read: |entry, _| {
        Ok(tables(
            strokes::read(entry)?,
            |Stroke { name, tool, points_m, heights_m, widths_m, .. }| {
                format!("{name:?} {tool} {points_m:?} {heights_m:?} {widths_m:?}")
            },
        ))
    },
});

pub const BIOMES: ParamKind = ParamKind::Tables(TableKind {
    name: "table",
    description: "a table for each biome, under its name",
    keys: &[],
    read: |entry, _| {
        Ok(tables(biomes::read(entry)?, |row| format!("{:?} {:?}", row.class, row.ranges)))
    },
});

pub const EDITS: ParamKind = ParamKind::Tables(TableKind {
    name: "edits",
    description: "a table for each id, with any of ",
    keys: &[],
    read: |entry, keys| {
        Ok(tables(edits::read(entry, keys)?, |edit| format!("{:?} {:?}", edit.key, edit.changes)))
    },
});
