//! What travels between nodes. The engine sees only a value's type and its fields.

use landwright_field::Field;
use std::any::Any;
use std::fmt;
use std::sync::Arc;

/// The type of a [`Value`]. Two are the same if their names are.
#[derive(Clone, Copy)]
pub struct Type {
    pub name: &'static str,
    /// Whether its fields are all that depends on position.
    pub is_sampled: bool,
    /// What the layers above the engine know of it.
    pub about: &'static (dyn Any + Send + Sync),
}

impl Type {
    /// The name of the type that formulas read and give.
    pub const FIELD: &str = "field";

    pub fn is_field(self) -> bool {
        self.name == Self::FIELD
    }
}

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// An immutable, shared result.
#[derive(Clone)]
pub struct Value {
    /// A formula reads the first.
    pub fields: Vec<Field>,
    pub rest: Arc<dyn Any + Send + Sync>,
}

impl Value {
    /// The same, with each of its fields changed. `change` is also given that field's number.
    pub(crate) fn map_fields(self, change: impl Fn(&Field, u8) -> Field) -> Self {
        let fields = self.fields.iter().zip(0..).map(|(field, at)| change(field, at)).collect();
        Self { fields, ..self }
    }
}

impl From<Field> for Value {
    fn from(field: Field) -> Self {
        Self { fields: vec![field], rest: Arc::new(()) }
    }
}
