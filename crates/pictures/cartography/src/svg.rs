//! Writes SVG. Users' text gets in only through [`escaped`].

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use landwright_core::{Point, Result};
use std::fmt::Write;

/// Adds formatted text to a string.
macro_rules! add {
    ($out:expr, $($text:tt)*) => {{
        let _ = std::fmt::Write::write_fmt(&mut *$out, format_args!($($text)*));
    }};
}
pub(crate) use add;

/// Safe between tags and within quotes.
pub fn escaped(text: &str) -> String {
    [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#39;")]
        .iter()
        .fold(text.into(), |text: String, (mark, entity)| text.replace(*mark, entity))
}

pub use landwright_core::hex;

pub fn data_url(kind: &str, bytes: &[u8]) -> String {
    format!("data:{kind};base64,{}", STANDARD.encode(bytes))
}

/// `pixels` are stretched over a rectangle.
pub fn image(
    ([x, y], [width, height]): (Point, Point),
    columns: usize,
    pixels: &[[u8; 4]],
) -> Result<String> {
    let png = landwright_formats::png_of(pixels, columns, |pixel| pixel)?;
    Ok(format!(
        "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" preserveAspectRatio=\"none\" xlink:href=\"{}\"/>\n",
        data_url("image/png", &png)
    ))
}

/// The `d` of a path, to a tenth of a unit.
#[derive(Clone, Default)]
pub struct Trace(pub String);

impl Trace {
    pub fn line(&mut self, points: &[Point]) -> &mut Self {
        let mut last = [0; 2];
        for (index, point) in points.iter().enumerate() {
            let at = point.map(|at| (at * 10.0).round() as i64);
            let [x, y] = [0, 1].map(|axis| (at[axis] - last[axis]) as f64 / 10.0);
            let _ = write!(self.0, "{}{x},{y}", ["M", "l", " "][index.min(2)]);
            last = at;
        }
        self
    }

    pub fn ring(&mut self, points: &[Point]) -> &mut Self {
        if !points.is_empty() {
            self.line(points).0.push('z');
        }
        self
    }

    /// A line in finer figures, whose direction text can follow.
    pub fn smooth(points: &[Point]) -> Self {
        Self(
            points
                .iter()
                .enumerate()
                .map(|(index, [x, y])| {
                    format!("{}{x:.3},{y:.3}", if index == 0 { 'M' } else { ' ' })
                })
                .collect(),
        )
    }

    pub fn of_lines<'a>(lines: impl IntoIterator<Item = &'a Vec<Point>>) -> Self {
        lines.into_iter().fold(Self::default(), |mut trace, line| std::mem::take(trace.line(line)))
    }

    pub fn of_rings<'a>(rings: impl IntoIterator<Item = &'a Vec<Point>>) -> Self {
        rings.into_iter().fold(Self::default(), |mut trace, ring| std::mem::take(trace.ring(ring)))
    }

    /// Adds a path with these attributes, unless it is empty.
    pub fn paint(&self, out: &mut String, attributes: impl std::fmt::Display) {
        if !self.0.is_empty() {
            add!(out, "<path {attributes} d=\"{}\"/>\n", self.0);
        }
    }

    pub fn fill(&self, out: &mut String, colour: &str) {
        self.paint(out, format_args!(r#"fill="{colour}""#));
    }

    /// `more` are further attributes.
    pub fn stroke(&self, out: &mut String, colour: &str, width: f64, more: &str) {
        self.paint(
            out,
            format_args!(r#"fill="none" stroke="{colour}" stroke-width="{width:.2}" {more}"#),
        );
    }
}

/// A group that Inkscape shows as a layer. `more` are further attributes.
pub fn layer(name: &str, more: &str, content: &str) -> String {
    format!(
        "<g id=\"{name}\" inkscape:groupmode=\"layer\" inkscape:label=\"{name}\" {more}>\n{content}</g>\n"
    )
}

/// A whole file, which shows `size` from `corner`.
pub fn document([x, y]: Point, [width, height]: Point, content: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
         xmlns:inkscape=\"http://www.inkscape.org/namespaces/inkscape\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"{x} {y} {width} {height}\" stroke-linejoin=\"round\" stroke-linecap=\"round\" \
         text-rendering=\"geometricPrecision\">\n{content}</svg>\n"
    )
}
