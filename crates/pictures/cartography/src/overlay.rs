//! Regions and lines as an SVG picture, in pixels of the request.

use crate::svg::{Trace, hex};
use landwright_core::maths::max;
use landwright_core::{Grid, Paths, Point, Regions};

/// Red, green, blue and opacity.
type Colour = [u8; 4];

/// The colours of a picture.
#[derive(Clone, Copy)]
pub struct Inks {
    pub background: Colour,
    pub fill: Colour,
    pub outline: Colour,
    pub line: Colour,
    /// In pixels.
    pub least_width: f32,
}

fn paint(property: &str, colour @ [.., opacity]: Colour) -> String {
    format!(
        r#"{property}="{}" {property}-opacity="{:.3}""#,
        hex(colour),
        f32::from(opacity) / 255.0
    )
}

impl Inks {
    /// Lines lie over regions, and are as wide as they are at their middle.
    pub fn svg(&self, grid: &Grid, regions: &Regions, paths: &Paths) -> String {
        let (width, height, rect) = (grid.rect.width, grid.rect.height, grid.rect);
        let trace = |points: &mut dyn Iterator<Item = Point>| {
            let pixel = |[x, y]: Point| [x + 0.5 - rect.x as f64, y + 0.5 - rect.y as f64];
            Trace::smooth(&Vec::from_iter(points.map(|point| pixel(grid.lattice.index(point))))).0
        };
        let mut lines = vec![
            format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" stroke-linejoin="round" stroke-linecap="round">"#
            ),
            format!(
                r#"<rect width="{width}" height="{height}" {}/>"#,
                paint("fill", self.background)
            ),
            format!(
                r#"<g id="regions" {} {} stroke-width="{}">"#,
                paint("fill", self.fill),
                paint("stroke", self.outline),
                self.least_width
            ),
        ];
        lines.extend(regions.0.iter().filter(|region| region.is_near(grid)).map(|region| {
            let rings: String =
                region.rings.iter().map(|ring| trace(&mut ring.iter().copied()) + "Z").collect();
            format!(r#"<path d="{rings}"/>"#)
        }));
        lines.push(format!("</g>\n<g id=\"paths\" fill=\"none\" {}>", paint("stroke", self.line)));
        lines.extend(paths.0.iter().map(|path| {
            let pixels = path.vertices[path.vertices.len() / 2].width_m / grid.spacing_m() as f32;
            let line = trace(&mut path.vertices.iter().map(|vertex| vertex.position_m));
            format!(r#"<path stroke-width="{:.2}" d="{line}"/>"#, max(pixels, self.least_width))
        }));
        lines.join("\n") + "\n</g>\n</svg>\n"
    }
}
