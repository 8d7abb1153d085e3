//! The people of a land: where they settle, whom they obey, how they travel and what they call it all.
//!
//! Each stage adds to a [`Society`] on one [`Survey`]. Ids and names derive from places, never from
//! ranks, so that a change to one part of the land leaves the rest as it was.

mod atlas;
pub mod cells;
mod edit;
mod features;
pub mod hamlets;
pub mod history;
pub mod landmarks;
pub mod language;
mod model;
pub mod naming;
mod placing;
pub mod prose;
pub mod realms;
pub mod recurrent;
pub mod region;
pub mod roads;
pub mod settlements;
pub mod sites;
pub mod succession;
pub mod survey;
pub mod territory;
mod travel;
pub mod villages;

pub use atlas::{Atlas, Country};
pub use edit::{Changes, Edit, with_burgs};
pub use model::{
    Culture, Landmark, LandmarkKind, Name, Province, Rank, Realm, Reason, Road, RoadKind,
    Settlement, Site, SiteKind, Society, Stretch,
};
pub use survey::{SurfaceKind, Survey};
