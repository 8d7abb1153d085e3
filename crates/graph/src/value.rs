//! What travels between nodes.

use landwright_core::{Grid, Paths, Result};
use landwright_field::{Engine, Field};
use landwright_terrain::flow::Drainage;
use std::sync::Arc;

/// Red, green, blue and opacity, each from 0 to 1, in sRGB.
#[derive(Clone)]
pub struct Image(pub [Field; 4]);

/// Paths that may have no end, and may gain detail as the cells shrink.
pub trait PathSource: Send + Sync {
    /// At least the paths within `margin_m` of `grid`. There, they have the detail of its cells.
    fn near(&self, grid: &Grid, margin_m: f64, engine: &Engine) -> Result<Arc<Paths>>;
}

impl PathSource for Arc<Paths> {
    fn near(&self, _: &Grid, _: f64, _: &Engine) -> Result<Arc<Paths>> {
        Ok(self.clone())
    }
}

pub type Lines = Arc<dyn PathSource>;

/// A drainage with the grid that it was routed on.
pub struct Flow {
    pub grid: Grid,
    pub drainage: Drainage,
    pub is_sea: Vec<bool>,
}

/// A Rust type that a [`Value`] can hold.
pub trait Payload: Sized {
    const TYPE: Type;

    fn into_value(self) -> Value;

    fn from_value(value: Value) -> Option<Self>;
}

macro_rules! values {
    ($($variant:ident($payload:ty) $name:literal,)*) => {
        /// An immutable, shared result.
        #[derive(Clone)]
        pub enum Value { $($variant($payload)),* }

        /// The kind of a [`Value`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Type { $($variant),* }

        impl Type {
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }
        }

        $(impl Payload for $payload {
            const TYPE: Type = Type::$variant;

            fn into_value(self) -> Value {
                Value::$variant(self)
            }

            fn from_value(value: Value) -> Option<Self> {
                if let Value::$variant(payload) = value { Some(payload) } else { None }
            }
        })*
    };
}

values! {
    Field(Field) "field",
    Image(Image) "image",
    Paths(Lines) "paths",
    Drainage(Arc<Flow>) "drainage",
}

impl Value {
    /// The fields that hold its samples, if it has any.
    pub fn fields(&self) -> &[Field] {
        match self {
            Self::Field(field) => std::slice::from_ref(field),
            Self::Image(Image(channels)) => channels,
            Self::Paths(_) | Self::Drainage(_) => &[],
        }
    }
}
