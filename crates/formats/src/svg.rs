//! Reads the shapes of an SVG drawing, as Inkscape and other editors save it.

use crate::Figure;
use landwright_core::{Error, Point, Result};
use std::collections::HashMap;
use usvg::tiny_skia_path::{PathSegment, Point as Spot};
use usvg::{Group, ImageHrefResolver, Node, Paint};

const MOST_BYTES: usize = 16 << 20;
const MOST_POINTS: usize = 1 << 20;

/// Elements, counting each as often as it is cloned, and their nesting.
const MOST_ELEMENTS: usize = 100_000;
const MOST_DEPTH: usize = 64;

/// Each curve is cut into pieces of about this share of the page.
const PIECE: f64 = 1.0 / 256.0;
const MOST_PIECES: f64 = 64.0;

const LABEL: (&str, &str) = ("http://www.inkscape.org/namespaces/inkscape", "label");

pub fn is_svg(name: &str, bytes: &[u8]) -> bool {
    name.to_ascii_lowercase().ends_with(".svg") || bytes.trim_ascii_start().starts_with(b"<svg")
}

fn too_large() -> Error {
    Error::input(
        "this drawing is too large",
        format!(
            "keep it to {} MiB, {MOST_ELEMENTS} elements and {MOST_POINTS} points",
            MOST_BYTES >> 20
        ),
    )
}

/// Spends `budget` on an element and all that it holds or clones.
fn count<'a>(
    node: roxmltree::Node<'a, '_>,
    by_id: &HashMap<&str, roxmltree::Node<'a, '_>>,
    depth: usize,
    budget: &mut usize,
) -> Option<()> {
    *budget = budget.checked_sub(1).filter(|_| depth < MOST_DEPTH)?;
    let link =
        node.attributes().find(|attribute| attribute.name() == "href" && node.has_tag_name("use"));
    if let Some(&cloned) =
        link.and_then(|link| by_id.get(link.value().trim().trim_start_matches('#')))
    {
        count(cloned, by_id, depth + 1, budget)?;
    }
    node.children()
        .filter(|child| child.is_element())
        .try_for_each(|child| count(child, by_id, depth + 1, budget))
}

/// One figure for each line that can be seen, from the bottom up. Text and pictures are left out.
pub fn read_svg(bytes: &[u8]) -> Result<Vec<Figure>> {
    if bytes.len() > MOST_BYTES {
        return Err(too_large());
    }
    let unsound = |cause: &dyn std::fmt::Display| {
        let help = "save it again as plain or Inkscape SVG, in UTF-8";
        Error::input(format!("this is not sound SVG: {cause}"), help)
    };
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let parsing = roxmltree::ParsingOptions {
        allow_dtd: true,
        nodes_limit: 4 * MOST_ELEMENTS as u32,
        ..Default::default()
    };
    let document =
        roxmltree::Document::parse_with_options(&text, parsing).map_err(|cause| unsound(&cause))?;
    let by_id: HashMap<_, _> =
        document.descendants().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    count(document.root_element(), &by_id, 0, &mut { MOST_ELEMENTS }).ok_or_else(too_large)?;

    // A drawing may name pictures, and those are never opened.
    let image_href_resolver = ImageHrefResolver {
        resolve_data: Box::new(|_, _, _| None),
        resolve_string: Box::new(|_, _| None),
    };
    // Markers are arrowheads and dots, which would pass for features.
    let style_sheet = Some("* { marker-start: none !important; marker-mid: none !important; marker-end: none !important }".into());
    let options = usvg::Options { image_href_resolver, style_sheet, ..Default::default() };
    let tree = usvg::Tree::from_xmltree(&document, &options).map_err(|cause| unsound(&cause))?;
    let label =
        |id: &str| by_id.get(id).and_then(|node| node.attribute(LABEL)).unwrap_or(id).to_string();
    let mut page = Page {
        size: [tree.size().width(), tree.size().height()].map(f64::from),
        label: &label,
        figures: Vec::new(),
        points: 0,
    };
    page.add_group(tree.root(), &[]).map(|()| page.figures)
}

struct Page<'a> {
    size: [f64; 2],
    label: &'a dyn Fn(&str) -> String,
    figures: Vec<Figure>,
    points: usize,
}

fn colour(paint: &Paint) -> Option<[u8; 3]> {
    let colour = match paint {
        Paint::Color(colour) => *colour,
        Paint::LinearGradient(gradient) => gradient.stops().first()?.color(),
        Paint::RadialGradient(gradient) => gradient.stops().first()?.color(),
        Paint::Pattern(_) => return None,
    };
    Some([colour.red, colour.green, colour.blue])
}

/// A place on a Bézier curve, by de Casteljau's steps.
fn on_curve(controls: &[Point], share: f64) -> Point {
    let between =
        |pair: &[Point]| [0, 1].map(|axis| pair[0][axis] + share * (pair[1][axis] - pair[0][axis]));
    if let [only] = controls {
        *only
    } else {
        on_curve(&Vec::from_iter(controls.windows(2).map(between)), share)
    }
}

impl Page<'_> {
    fn add_group(&mut self, group: &Group, outer: &[String]) -> Result<()> {
        for node in group.children() {
            let labels = [&[(self.label)(node.id())], outer].concat();
            match node {
                Node::Group(inner) if inner.opacity().get() > 0.0 => {
                    self.add_group(inner, &labels)?
                }
                Node::Path(path) if path.is_visible() => self.add_path(path, &labels)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn add_path(&mut self, path: &usvg::Path, labels: &[String]) -> Result<()> {
        let (transform, size) = (path.abs_transform(), self.size);
        let place = |mut spot: Spot| {
            transform.map_point(&mut spot);
            [f64::from(spot.x) / size[0], 1.0 - f64::from(spot.y) / size[1]]
        };
        let scale =
            f64::from(transform.sx * transform.sy - transform.kx * transform.ky).abs().sqrt();
        let stroke = path.stroke().filter(|stroke| stroke.opacity().get() > 0.0);
        let blank = Figure {
            labels: labels.into(),
            points: Vec::new(),
            is_closed: false,
            is_part: false,
            fill: path
                .fill()
                .filter(|fill| fill.opacity().get() > 0.0)
                .and_then(|fill| colour(fill.paint())),
            stroke: stroke.and_then(|stroke| colour(stroke.paint())),
            width: stroke.map_or(0.0, |stroke| f64::from(stroke.width().get()) * scale / size[0]),
        };
        for (index, segment) in path.data().segments().enumerate() {
            let controls = match segment {
                PathSegment::MoveTo(to) => {
                    self.figures.push(Figure {
                        points: vec![place(to)],
                        is_part: index > 0,
                        ..blank.clone()
                    });
                    Vec::new()
                }
                PathSegment::LineTo(to) => vec![to],
                PathSegment::QuadTo(control, to) => vec![control, to],
                PathSegment::CubicTo(first, second, to) => vec![first, second, to],
                PathSegment::Close => Vec::new(),
            };
            let Some(figure) = self.figures.last_mut() else { continue };
            figure.is_closed |= matches!(segment, PathSegment::Close);
            let controls = Vec::from_iter(
                figure.points.last().copied().into_iter().chain(controls.into_iter().map(place)),
            );
            let length: f64 = controls
                .windows(2)
                .map(|pair| libm::hypot(pair[1][0] - pair[0][0], pair[1][1] - pair[0][1]))
                .sum();
            let pieces = if controls.len() > 2 {
                (length / PIECE).clamp(2.0, MOST_PIECES) as usize
            } else {
                controls.len() - 1
            };
            figure.points.extend(
                (1..=pieces).map(|piece| on_curve(&controls, piece as f64 / pieces as f64)),
            );
            self.points += pieces.max(1);
            if self.points > MOST_POINTS || self.figures.len() > MOST_ELEMENTS {
                return Err(too_large());
            }
        }
        Ok(())
    }
}
