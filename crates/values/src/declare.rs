//! The macros that declare a node once.

use landwright_core::Result;
use landwright_graph::{Args, Context, Frame};

/// What a node need not say. A function of the same name on the node's own struct takes the place of each.
pub trait Checks: Sized {
    /// Looks for faults without any long work. Its fields are stand-ins, and it has no other input.
    fn rehearse(self, _: &Context) -> Result<()> {
        Ok(())
    }

    /// The same for a node that needs another input than a field. It takes the parameters that it checks.
    fn rehearse_part(_: &mut Args, _: &Context) -> Result<()> {
        Ok(())
    }

    /// See [`NodeSpec::adjust_frame`](landwright_graph::NodeSpec::adjust_frame).
    fn adjust_frame(_: &mut Args, _: &mut Frame) {}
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
            fn declare(all: &mut Vec<$crate::graph::Param>, _: &'static str, _: impl FnOnce($crate::graph::Param) -> $crate::graph::Param) {
                $(<$type as $crate::Params>::declare(all, stringify!($field), |param| {
                    let (doc, default) = (concat!($($field_doc),*), None $(.or(Some(stringify!($default))))?);
                    $crate::graph::Param { doc: doc.trim(), default, ..param } $($(.$method($($argument),*))+)?
                });)*
            }

            fn take(args: &mut $crate::graph::Args, _: &'static str) -> Option<Self> {
                Some(Self { $($field: <$type as $crate::Params>::take(args, stringify!($field))?,)* })
            }
        }
    };
}

/// Declares a node: its struct of [`params!`], its outputs, any memory that it holds, and its example.
///
/// It defines `spec()`, and expects the struct to have `fn build(self, cx: &Context)`. That returns the only output,
/// or any struct with a field for each, such as the `Outputs` that is defined here.
#[macro_export]
macro_rules! node {
    (
        $(#[doc = $doc:literal])*
        pub struct $name:ident($op:literal, $reach:expr) $fields:tt
        outputs { $($(#[doc = $output_doc:literal])* $output:ident: $output_type:ty,)+ }
        $(memory { $memory:expr })?
        example $example:expr
    ) => {
        $crate::params! { $(#[doc = $doc])* pub struct $name $fields }

        impl $crate::Checks for $name {}

        #[allow(dead_code, reason = "a node may return its domain's struct instead")]
        struct Outputs { $($output: $output_type),+ }

        pub fn spec() -> $crate::graph::NodeSpec {
            use $crate::{Checks as _, Params as _};
            use $crate::graph::{Need, Outline, Port, Reach::*};
            let memory: &[fn(&Outline) -> Need] = &[$($memory,)? Need::usual];
            $crate::graph::NodeSpec {
                op: $op,
                doc: concat!($($doc, "\n"),*),
                reach: $reach,
                params: <$name as $crate::Params>::declared(),
                outputs: vec![$(Port {
                    name: stringify!($output),
                    doc: concat!($($output_doc),*).trim(),
                    kind: <$output_type as $crate::Kind>::TYPE,
                }),+],
                example: $example,
                memory: memory[0],
                adjust_frame: $name::adjust_frame,
                rehearse: |args, cx| {
                    $name::rehearse_part(args, cx)?;
                    $name::take(args, "").map_or(Ok(()), |node| node.rehearse(cx))
                },
                build: |args, cx| {
                    let built = $name::take(args, "").expect("the type check fills every parameter").build(cx)?;
                    Ok($crate::node!(@values built $($output: $output_type),+))
                },
            }
        }
    };
    (@values $built:ident $only:ident: $type:ty) => { vec![<$type as $crate::Kind>::into_value($built)] };
    (@values $built:ident $($output:ident: $type:ty),+) => { vec![$(<$type as $crate::Kind>::into_value($built.$output)),+] };
}
