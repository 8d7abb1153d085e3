//! `map`: a printed sheet.

use super::*;

/// Draws its picture, and has the order [print](Order::print) that. A picture cannot outlive its fonts.
#[derive(Clone)]
pub struct Map(pub Arc<Drawer>);

type Drawer = dyn Fn(&Order) -> Result<()> + Send + Sync;

impl Kind for Map {
    const NAME: &str = "map";
    const FILES: Files<Self> =
        Files::written(&[Format::Svg, Format::Png, Format::Pdf], |Self(draw), order| draw(order));
    const VIEWS: Views<Self> = &[(View::Sheet, with_labels)];
}

/// The head has its SVG's labels, for the user to drag.
fn with_labels(map: &Map, look: &Look) -> Result<Shown> {
    let [svg, bytes] = look.files(map, [Format::Svg, Format::Png])?;
    let svg = String::from_utf8_lossy(&svg);
    let labels = svg
        .find("<g id=\"labels\"")
        .zip(svg.find("<g id=\"frame\""))
        .map_or("", |(from, to)| &svg[from..to]);
    let text = format!("{}{labels}</svg>", svg.lines().next().unwrap_or_default());
    Ok(Shown { head: json!({ "kind": "image/png", "text": text }), bytes })
}
