//! A room that a user has drawn, in tiles east and south.

/// A place in a room's wall where another room may join it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Doorway {
    pub at: [i32; 2],
    /// One step out of the room.
    pub facing: [i32; 2],
    /// Only doors of one kind match.
    pub kind: u8,
}

/// Its floor is never empty, and joins by the sides of tiles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blueprint {
    pub name: Option<String>,
    pub floor: Vec<[i32; 2]>,
    pub inner_doors: Vec<[i32; 2]>,
    pub doors: Vec<Doorway>,
}
