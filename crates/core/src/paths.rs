//! Lines with attributes.

use crate::Segment;

/// A point of a path, in world metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    pub position_m: [f64; 2],
    /// For a river, its water level.
    pub height_m: f32,
    pub width_m: f32,
}

/// A value that describes a path.
#[derive(Clone, Debug, PartialEq)]
pub enum Attribute {
    Integer(i64),
    Number(f32),
    Text(String),
}

/// A line of two or more vertices.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    pub id: u64,
    pub vertices: Vec<Vertex>,
    pub attributes: Vec<(&'static str, Attribute)>,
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
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Paths(pub Vec<Path>);

impl Paths {
    pub fn bytes(&self) -> usize {
        self.0.iter().map(|path| size_of::<Path>() + size_of_val(&path.vertices[..])).sum()
    }
}
