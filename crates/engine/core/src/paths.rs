//! Lines with attributes.

use crate::Segment;
use serde::{Deserialize, Deserializer, Serialize};
use std::sync::{Mutex, PoisonError};

/// A point of a path, in world metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vertex {
    pub position_m: [f64; 2],
    /// For a river, its water level.
    pub height_m: f32,
    pub width_m: f32,
}

/// A value that describes a path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Attribute {
    Integer(i64),
    Number(f32),
    Text(String),
}

/// A line of two or more vertices.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Path {
    pub id: u64,
    pub vertices: Vec<Vertex>,
    #[serde(deserialize_with = "with_lasting_names")]
    pub attributes: Vec<(&'static str, Attribute)>,
}

/// Names are the few that nodes use, so each is kept for good when it is first read.
fn with_lasting_names<'a, D: Deserializer<'a>>(
    from: D,
) -> Result<Vec<(&'static str, Attribute)>, D::Error> {
    static NAMES: Mutex<Vec<&str>> = Mutex::new(Vec::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let lasting = |(name, value): (String, Attribute)| {
        let at = names.iter().position(|known| *known == name).unwrap_or_else(|| {
            names.push(name.leak());
            names.len() - 1
        });
        (names[at], value)
    };
    Ok(Vec::deserialize(from)?.into_iter().map(lasting).collect())
}

impl Path {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    /// Replaces an attribute, if it has one of that name.
    pub fn set(&mut self, name: &str, value: Attribute) {
        if let Some((_, own)) = self.attributes.iter_mut().find(|(own, _)| *own == name) {
            *own = value;
        }
    }

    pub fn segments(&self) -> impl Iterator<Item = Segment> {
        self.vertices.windows(2).map(|pair| Segment { from: pair[0], to: pair[1] })
    }
}

/// A set of lines, such as a river network.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Paths(pub Vec<Path>);

impl Paths {
    pub fn bytes(&self) -> usize {
        self.0.iter().map(|path| size_of::<Path>() + size_of_val(&path.vertices[..])).sum()
    }
}
