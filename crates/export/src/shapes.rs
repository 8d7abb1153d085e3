//! Points and splines as JSON, in a target's axes.

use crate::session::Session;
use landwright_core::{Grid, Result};
use landwright_formats::model::axes::{Axes, entry};
use landwright_terrain::rivers::clip;
use serde_json::{Value, json};

pub const PLACES: &str = "places.json";

/// Writes the roads and the settlements, if the world has either. Returns the file's name.
pub fn write_places(session: &Session, view: &Grid, axes: &Axes) -> Result<Option<&'static str>> {
    let (roads, settlements) = (session.land.roads()?, session.land.settlements()?);
    if roads.is_none() && settlements.is_none() {
        return Ok(None);
    }
    let roads =
        roads.map(|roads| roads.near(view, 0.0, &session.engine)).transpose()?.unwrap_or_default();
    let settlements = settlements.map(|points| points.0(view, &session.engine)).transpose()?;
    let inside = settlements
        .iter()
        .flat_map(|all| all.iter())
        .filter(|marker| view.holds(marker.position_m));
    let document = json!({
        "axes": axes.describe(),
        "settlements": inside.map(|marker| entry(marker.id, &marker.attributes, json!({ "point": axes.place(marker.position_m, marker.height_m) }))).collect::<Value>(),
        "roads": clip(&roads, view).0.iter().map(|road| axes.spline(road)).collect::<Value>(),
    });
    session.write(PLACES, |out| writeln!(out, "{document}")).map(|()| Some(PLACES))
}
