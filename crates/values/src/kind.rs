//! What every kind of value declares.

use crate::views::Views;
use crate::{Files, Format, Look, Order, Shown, Storage, View};
use landwright_core::{Class, Result};
use landwright_field::Field;
use landwright_graph::{Type, Value};
use std::marker::PhantomData;
use std::sync::Arc;

/// The fields of a value, if they are all in it that depends on position.
pub type Fields<T> = Option<fn(&mut T) -> Vec<&mut Field>>;

/// A Rust type that nodes can give and take.
pub trait Kind: Clone + Send + Sync + 'static {
    /// What recipes' messages and the reference call it.
    const NAME: &str;
    const FILES: Files<Self>;
    /// How the editor shows it.
    const VIEWS: Views<Self>;
    const FIELDS: Fields<Self> = None;

    const TYPE: Type = Type {
        name: Self::NAME,
        is_sampled: Self::FIELDS.is_some(),
        about: &(&Of::<Self>(PhantomData) as &'static dyn About),
    };

    fn into_value(mut self) -> Value {
        let fields = Self::FIELDS
            .map(|fields| fields(&mut self).into_iter().map(|field| field.clone()).collect());
        Value { fields: fields.unwrap_or_default(), rest: Arc::new(self) }
    }

    fn from_value(value: &Value) -> Option<Self> {
        let mut own = value.rest.downcast_ref::<Self>()?.clone();
        // The engine labels a value's fields, and may move them.
        let fields = Self::FIELDS.map_or(Vec::new(), |fields| fields(&mut own));
        fields.into_iter().zip(&value.fields).for_each(|(own, given)| own.clone_from(given));
        Some(own)
    }
}

/// A [`Kind`], for code that handles any. Each `value` must be of that kind.
pub trait About: Sync {
    fn storage(&self) -> Storage;

    /// Those that it can be written as, and those that it is where a recipe does not say.
    fn formats(&self) -> [&'static [Format]; 2];

    /// Writes a [`Storage::Document`].
    fn write(&self, value: &Value, order: &Order) -> Result<()>;

    /// That of [`Storage::Indices`].
    fn legend(&self, value: &Value) -> Option<Arc<[Class]>>;

    fn views(&self) -> Vec<View>;

    /// In the first of its views that is among `wanted`.
    fn show(&self, value: &Value, wanted: &[View], look: &Look) -> Option<Result<Shown>>;
}

pub trait Described {
    fn about(self) -> &'static dyn About;
}

impl Described for Type {
    fn about(self) -> &'static dyn About {
        *self.about.downcast_ref::<&dyn About>().expect("every type is that of a kind")
    }
}

struct Of<T>(PhantomData<fn() -> T>);

impl<T: Kind> About for Of<T> {
    fn storage(&self) -> Storage {
        match T::FILES {
            Files::None => Storage::None,
            Files::Numbers => Storage::Numbers,
            Files::Colours => Storage::Colours,
            Files::Indices(_) => Storage::Indices,
            Files::Document { .. } => Storage::Document,
        }
    }

    fn formats(&self) -> [&'static [Format]; 2] {
        use Format::{Exr, Png, R32, Raw, Tif};
        match T::FILES {
            Files::None => [&[]; 2],
            Files::Numbers => [&[Tif, Png, Exr, Raw, R32], &[Tif]],
            Files::Colours | Files::Indices(_) => [&[Png]; 2],
            Files::Document { formats, usual, .. } => [formats, usual],
        }
    }

    fn write(&self, value: &Value, order: &Order) -> Result<()> {
        let Files::Document { write, .. } = T::FILES else { return Ok(()) };
        write(&T::from_value(value).expect("a value has the type of its output"), order)
    }

    fn legend(&self, value: &Value) -> Option<Arc<[Class]>> {
        let Files::Indices(legend) = T::FILES else { return None };
        T::from_value(value).as_ref().map(legend)
    }

    fn views(&self) -> Vec<View> {
        T::VIEWS.iter().map(|&(view, _)| view).collect()
    }

    fn show(&self, value: &Value, wanted: &[View], look: &Look) -> Option<Result<Shown>> {
        let (_, show) = T::VIEWS.iter().find(|(view, _)| wanted.contains(view))?;
        Some(show(&T::from_value(value)?, look))
    }
}
