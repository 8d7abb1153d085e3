//! The macros that declare a node once, and the Rust types that its parameters can have.

use crate::{
    Areas, Atlas, Beds, Classes, Context, FileKinds, Flora, Flow, Image, InputFile, InputFiles,
    Kind, Levels, Lines, Materials, Param, Payload, Plants, Settled, Shape, Value,
};
use landwright_core::{Edit, Feature, Result, Row};
use landwright_field::Field;
use landwright_geometry::Mesh;
use landwright_sketch::Drawing;
use landwright_voxels::Volume;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A checked value of a parameter.
#[derive(Clone)]
pub enum Arg {
    Number(f64),
    Flag(bool),
    Seed(u64),
    Text(String),
    Points(Vec<[f64; 2]>),
    Colours(Vec<(f64, [u8; 4])>),
    Features(Vec<Feature>),
    Table(Vec<Row>),
    Edits(Vec<Edit>),
    File(Arc<InputFile>),
    Files(Arc<InputFiles>),
    Value(Value),
}

/// A node's checked values, by name.
pub type Args = BTreeMap<&'static str, Arg>;

/// The type of one parameter, or a struct of several.
pub trait Params: Sized {
    /// Adds its declarations to `all`. `describe` fills in what one parameter's own line says.
    fn declare(all: &mut Vec<Param>, name: &'static str, describe: impl FnOnce(Param) -> Param);

    /// Takes its value out of `args`. The type check has made sure that a required one is there.
    fn take(args: &mut Args, name: &'static str) -> Option<Self>;
}

/// What a node does with its parameters.
pub trait Build: Sized {
    /// A tuple of the declared outputs, or the only one.
    type Output;

    fn build(self, cx: &Context) -> Result<Self::Output>;

    /// Looks for faults without any long work. Its fields are stand-ins, and it has no other input.
    fn rehearse(self, _: &Context) -> Result<()> {
        Ok(())
    }

    /// The same for a node that needs another input than a field. It takes the parameters that it checks.
    fn rehearse_part(_: &mut Args, _: &Context) -> Result<()> {
        Ok(())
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
                let (default, usual, hard) = (None, None, None);
                let is_optional = matches!($kind, Kind::Salt);
                all.push(describe(Param { name, doc: "", kind: $kind, is_optional, default, unit: "", usual, hard }));
            }

            fn take(args: &mut Args, name: &'static str) -> Option<Self> {
                if let $pattern = args.remove(name)? { Some($value) } else { None }
            }
        }
    )*};
}

parameter_types! {
    [] f64: Kind::Number, Arg::Number(number) => number;
    [] f32: Kind::Number, Arg::Number(number) => number as f32;
    [] usize: Kind::Integer, Arg::Number(number) => number as usize;
    [] bool: Kind::Flag, Arg::Flag(flag) => flag;
    [] Seed: Kind::Salt, Arg::Seed(seed) => Seed(seed);
    [] [f64; 2]: Kind::Pair, Arg::Points(points) => *points.first()?;
    [] Vec<[f64; 2]>: Kind::Points, Arg::Points(points) => points;
    [] Vec<(f64, [u8; 4])>: Kind::Colours, Arg::Colours(colours) => colours;
    [] [u8; 4]: Kind::Colour, Arg::Colours(colours) => colours.first()?.1;
    [] String: Kind::Text, Arg::Text(text) => text;
    [] Vec<Feature>: Kind::Features, Arg::Features(features) => features;
    [] Vec<Row>: Kind::Table, Arg::Table(rows) => rows;
    [] Vec<String>: Kind::Names, Arg::Text(names) => names.split(',').map(String::from).collect();
    [] Vec<Edit>: Kind::Edits(&[]), Arg::Edits(edits) => edits;
    [] Arc<Atlas>: Kind::Input(Self::TYPE), Arg::Value(value) => Self::from_value(value)?;
    [] Classes: Kind::Input(Self::TYPE), Arg::Value(value) => Self::from_value(value)?;
    [] Arc<InputFile>: Kind::File, Arg::File(file) => file;
    [] Arc<InputFiles>: Kind::Files(FileKinds { is_wanted: |_| true, sidecars: |_| Vec::new() }), Arg::Files(files) => files;
    [] Field: Kind::Input(Self::TYPE), Arg::Value(value) => Self::from_value(value)?;
    [] Image: Kind::Input(Self::TYPE), Arg::Value(value) => Self::from_value(value)?;
    [] Lines: Kind::Input(Self::TYPE), Arg::Value(value) => Self::from_value(value)?;
    [] Arc<Flow>: Kind::Input(Self::TYPE), Arg::Value(value) => Self::from_value(value)?;
    [] Areas: Kind::Input(Self::TYPE), Arg::Value(value) => Self::from_value(value)?;
    [] Arc<Mesh>: Kind::Input(Self::TYPE), Arg::Value(value) => Self::from_value(value)?;
    [] Beds: Kind::Input(Self::TYPE), Arg::Value(value) => Self::from_value(value)?;
    [] Arc<Drawing>: Kind::Input(Self::TYPE), Arg::Value(value) => Self::from_value(value)?;
    [] Materials: Kind::Input(Self::TYPE), Arg::Value(value) => Self::from_value(value)?;
    [] Levels: Kind::Input(Self::TYPE), Arg::Value(value) => Self::from_value(value)?;
    [] Arc<Volume>: Kind::Input(Self::TYPE), Arg::Value(value) => Self::from_value(value)?;
    [] Shape: Kind::Input(Self::TYPE), Arg::Value(value) => Self::from_value(value)?;
    [] Flora: Kind::Input(Self::TYPE), Arg::Value(value) => Self::from_value(value)?;
    [] Plants: Kind::Input(Self::TYPE), Arg::Value(value) => Self::from_value(value)?;
    [] Settled: Kind::Input(Self::TYPE), Arg::Value(value) => Self::from_value(value)?;
    [T: strum::VariantNames + std::str::FromStr] Choice<T>:
        Kind::Choice(T::VARIANTS), Arg::Text(name) => Choice(name.parse().ok()?);
    [T: strum::VariantNames + std::str::FromStr] NumberOr<T>:
        Kind::NumberOr(T::VARIANTS), arg @ (Arg::Text(_) | Arg::Number(_)) => match arg {
            Arg::Number(number) => NumberOr::Number(number),
            Arg::Text(name) => NumberOr::Name(name.parse().ok()?),
            _ => return None,
        };
}

impl<T: Params> Params for Option<T> {
    fn declare(all: &mut Vec<Param>, name: &'static str, describe: impl FnOnce(Param) -> Param) {
        T::declare(all, name, |param| describe(Param { is_optional: true, ..param }));
    }

    fn take(args: &mut Args, name: &'static str) -> Option<Self> {
        Some(T::take(args, name))
    }
}

/// Declares a struct of parameters. Used as a field of another, it adds its own to that one's.
///
/// Each field is `name: Type = default => unit("m") usual(low, high) hard(low, high)`, where all
/// after the type is optional and the default is written as in TOML.
#[macro_export]
macro_rules! params {
    ($(#[doc = $doc:literal])* pub struct $name:ident {$(
        $(#[doc = $field_doc:literal])*
        $field:ident: $type:ty $(= $default:tt)? $(=> $($method:ident($($argument:expr),*))+)?,
    )*}) => {
        $(#[doc = $doc])*
        pub struct $name {$(
            $(#[doc = $field_doc])*
            pub $field: $type,
        )*}

        impl $crate::Params for $name {
            fn declare(all: &mut Vec<$crate::Param>, _: &'static str, _: impl FnOnce($crate::Param) -> $crate::Param) {
                $(<$type as $crate::Params>::declare(all, stringify!($field), |param| {
                    let (doc, default) = (concat!($($field_doc),*), None $(.or(Some(stringify!($default))))?);
                    $crate::Param { doc: doc.trim(), default, ..param } $($(.$method($($argument),*))+)?
                });)*
            }

            fn take(args: &mut $crate::Args, _: &'static str) -> Option<Self> {
                Some(Self { $($field: <$type as $crate::Params>::take(args, stringify!($field))?,)* })
            }
        }
    };
}

/// Declares a node: its struct of [`params!`], its outputs and its example. It defines
/// `spec()`, and expects the struct to implement [`Build`].
#[macro_export]
macro_rules! node {
    (
        $(#[doc = $doc:literal])*
        pub struct $name:ident($op:literal, $reach:expr) $fields:tt
        outputs { $($(#[doc = $output_doc:literal])* $output:ident: $output_type:ty,)+ }
        example $example:expr
    ) => {
        $crate::params! { $(#[doc = $doc])* pub struct $name $fields }

        pub fn spec() -> $crate::NodeSpec {
            use $crate::{Params, Payload, Reach::*};
            let mut params = Vec::new();
            $name::declare(&mut params, "", |param| param);
            $crate::NodeSpec {
                op: $op,
                doc: concat!($($doc, "\n"),*),
                reach: $reach,
                params,
                outputs: vec![$($crate::Port {
                    name: stringify!($output),
                    doc: concat!($($output_doc),*).trim(),
                    kind: <$output_type>::TYPE,
                }),+],
                example: $example,
                rehearse: |args, cx| {
                    <$name as $crate::Build>::rehearse_part(args, cx)?;
                    $name::take(args, "").map_or(Ok(()), |node| $crate::Build::rehearse(node, cx))
                },
                build: |args, cx| {
                    let node = $name::take(args, "").expect("the type check fills every parameter");
                    #[allow(unused_parens, reason = "one output is not a tuple")]
                    let ($($output),+): ($($output_type),+) = $crate::Build::build(node, cx)?;
                    Ok(vec![$($output.into_value()),+])
                },
            }
        }
    };
}
