//! The Rust types that parameters can have.

use crate::{Kind, tables};
use landwright_climate::table::Row;
use landwright_formats::Feature;
use landwright_graph::{Arg, Args, FileKinds, InputFile, InputFiles, Param, ParamKind};
use landwright_sketch::sculpt::Stroke;
use landwright_society::Edit;
use std::sync::Arc;

/// The type of one parameter, or a struct of several.
pub trait Params: Sized {
    /// Adds its declarations to `all`. `describe` fills in what one parameter's own line says.
    fn declare(all: &mut Vec<Param>, name: &'static str, describe: impl FnOnce(Param) -> Param);

    /// Takes its value out of `args`. The type check has made sure that a required one is there.
    fn take(args: &mut Args, name: &'static str) -> Option<Self>;

    /// Those of a struct.
    fn declared() -> Vec<Param> {
        let mut all = Vec::new();
        Self::declare(&mut all, "", |param| param);
        all
    }
}

/// One of the names of an enum.
#[derive(Clone, Copy)]
pub struct Choice<T>(pub T);

/// A number, or one of the names of an enum.
#[derive(Clone, Copy)]
pub enum NumberOr<T> {
    Number(f64),
    Name(T),
}

/// The seed of a node's own random numbers: the world's, salted.
#[derive(Clone, Copy)]
pub struct Seed(pub u64);

macro_rules! parameter_types {
    ($([$($generics:tt)*] $type:ty: $kind:expr, $pattern:pat => $value:expr;)*) => {$(
        impl<$($generics)*> Params for $type {
            fn declare(all: &mut Vec<Param>, name: &'static str, describe: impl FnOnce(Param) -> Param) {
                all.push(describe(Param::new(name, $kind)));
            }

            fn take(args: &mut Args, name: &'static str) -> Option<Self> {
                if let $pattern = args.remove(name)? { Some($value) } else { None }
            }
        }
    )*};
}

parameter_types! {
    [] f64: ParamKind::Number, Arg::Number(number) => number;
    [] f32: ParamKind::Number, Arg::Number(number) => number as f32;
    [] usize: ParamKind::Integer, Arg::Number(number) => number as usize;
    [] bool: ParamKind::Flag, Arg::Flag(flag) => flag;
    [] [f64; 2]: ParamKind::Pair, Arg::Points(points) => *points.first()?;
    [] Vec<[f64; 2]>: ParamKind::Points, Arg::Points(points) => points;
    [] Vec<(f64, [u8; 4])>: ParamKind::Colours, Arg::Colours(colours) => colours;
    [] [u8; 4]: ParamKind::Colour, Arg::Colours(colours) => colours.first()?.1;
    [] String: ParamKind::Text, Arg::Text(text) => text;
    [] Vec<String>: ParamKind::Names, Arg::Text(names) => names.split(',').map(String::from).collect();
    [] Vec<Feature>: tables::FEATURES, Arg::Tables(tables) => tables.contents.downcast_ref::<Self>()?.clone();
    [] Vec<Stroke>: tables::STROKES, Arg::Tables(tables) => tables.contents.downcast_ref::<Self>()?.clone();
    [] Vec<Row>: tables::BIOMES, Arg::Tables(tables) => tables.contents.downcast_ref::<Self>()?.clone();
    [] Vec<Edit>: tables::EDITS, Arg::Tables(tables) => tables.contents.downcast_ref::<Self>()?.clone();
    [T: Kind] T: ParamKind::Input(T::TYPE), Arg::Value(value) => T::from_value(&value)?;
    [] Arc<InputFile>: ParamKind::File, Arg::File(file) => file;
    [] Arc<InputFiles>: ParamKind::Files(FileKinds { is_wanted: |_| true, sidecars: |_| Vec::new() }), Arg::Files(files) => files;
    [T: strum::VariantNames + std::str::FromStr] Choice<T>:
        ParamKind::Choice(T::VARIANTS), Arg::Text(name) => Choice(name.parse().ok()?);
    [T: strum::VariantNames + std::str::FromStr] NumberOr<T>:
        ParamKind::NumberOr(T::VARIANTS), arg @ (Arg::Text(_) | Arg::Number(_)) => match arg {
            Arg::Number(number) => NumberOr::Number(number),
            Arg::Text(name) => NumberOr::Name(name.parse().ok()?),
            _ => return None,
        };
}

impl Params for Seed {
    fn declare(all: &mut Vec<Param>, name: &'static str, _: impl FnOnce(Param) -> Param) {
        let doc = "Nodes with the same salt draw the same random numbers. Left out, it is the node's name.";
        all.push(Param { doc, is_optional: true, ..Param::new(name, ParamKind::Salt) });
    }

    fn take(args: &mut Args, name: &'static str) -> Option<Self> {
        if let Arg::Seed(seed) = args.remove(name)? { Some(Self(seed)) } else { None }
    }
}

impl<T: Params> Params for Option<T> {
    fn declare(all: &mut Vec<Param>, name: &'static str, describe: impl FnOnce(Param) -> Param) {
        T::declare(all, name, |param| describe(Param { is_optional: true, ..param }));
    }

    fn take(args: &mut Args, name: &'static str) -> Option<Self> {
        Some(T::take(args, name))
    }
}
