//! A drawn picture as SVG, PNG and PDF.

use crate::fonts::Fonts;
use crate::svg::document;
use krilla::page::PageSettings;
use krilla_svg::{SurfaceExt, SvgSettings};
use landwright_core::{Error, Point, Result};
use landwright_formats::png_of;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{ImageRendering, Options, Tree};
use std::sync::{Arc, OnceLock};

/// The longer side of a PDF, in points: that of A2.
const PAGE_POINTS: f64 = 1683.78;

/// Along the longer side of a PNG.
pub const MOST_PIXELS: f64 = 8192.0;

pub struct Picture<'a> {
    pub(crate) corner: Point,
    pub(crate) size: Point,
    pub(crate) content: String,
    /// Its words again, each label level and unspaced, so that a PDF can be searched.
    pub(crate) transcript: String,
    pub(crate) fonts: &'a Fonts<'a>,
    tree: OnceLock<Result<Tree>>,
}

fn failed(fault: impl std::fmt::Debug) -> Error {
    Error::failure(format!("cannot draw the picture: {fault:?}"))
}

impl<'a> Picture<'a> {
    pub(crate) fn new(
        corner: Point,
        size: Point,
        [content, transcript]: [String; 2],
        fonts: &'a Fonts<'a>,
    ) -> Self {
        Self { corner, size, content, transcript, fonts, tree: OnceLock::new() }
    }

    /// With its fonts.
    pub fn svg(&self) -> String {
        document(self.corner, self.size, &(self.fonts.embedded(&self.content) + &self.content))
    }

    fn parse(&self, content: &str) -> Result<Tree> {
        // Washes are soft, and a cubic filter takes four times as long.
        let options = Options {
            fontdb: Arc::new(self.fonts.database()),
            image_rendering: ImageRendering::Smooth,
            ..Options::default()
        };
        Tree::from_str(&document(self.corner, self.size, content), &options).map_err(failed)
    }

    fn tree(&self) -> Result<&Tree> {
        self.tree.get_or_init(|| self.parse(&self.content)).as_ref().map_err(Error::clone)
    }

    /// Its top left corner and its size, in its own units.
    pub fn sheet(&self) -> [Point; 2] {
        [self.corner, self.size]
    }

    /// Its longer side, in its own units.
    pub fn longer(&self) -> f64 {
        self.size[0].max(self.size[1])
    }

    /// With so many pixels to a unit, as far as [`MOST_PIXELS`] allows.
    pub fn png(&self, zoom: f64) -> Result<Vec<u8>> {
        let [width, height] =
            self.size.map(|side| (side * zoom.min(MOST_PIXELS / self.longer())).round().max(1.0));
        let mut pixmap =
            Pixmap::new(width as u32, height as u32).ok_or_else(|| failed("no room"))?;
        resvg::render(
            self.tree()?,
            Transform::from_scale((width / self.size[0]) as f32, (height / self.size[1]) as f32),
            &mut pixmap.as_mut(),
        );
        let is_opaque = pixmap.pixels().iter().all(|pixel| pixel.is_opaque());
        let bytes = pixmap.take_demultiplied();
        let pixels = bytes.as_chunks::<4>().0;
        if is_opaque {
            png_of(pixels, width as usize, |[red, green, blue, _]| [red, green, blue])
        } else {
            png_of(pixels, width as usize, |pixel| pixel)
        }
    }

    /// Drawn over some pixels of red, green, blue and full opacity, in rows of `width`.
    pub(crate) fn png_over(&self, pixels: Vec<[u8; 4]>, width: usize) -> Result<Vec<u8>> {
        let size = resvg::tiny_skia::IntSize::from_wh(width as u32, (pixels.len() / width) as u32);
        let mut pixmap = size
            .and_then(|size| Pixmap::from_vec(pixels.into_flattened(), size))
            .ok_or_else(|| failed("no room"))?;
        let zoom = (width as f64 / self.size[0]) as f32;
        resvg::render(self.tree()?, Transform::from_scale(zoom, zoom), &mut pixmap.as_mut());
        png_of(pixmap.data().as_chunks::<4>().0, width, |[red, green, blue, _]| [red, green, blue])
    }

    /// Readers take curved and spaced text for loose letters. So what shows is outlines, over the transcript.
    pub fn pdf(&self) -> Result<Vec<u8>> {
        let [width, height] = self.size.map(|side| (side * PAGE_POINTS / self.longer()) as f32);
        let size = krilla::geom::Size::from_wh(width, height).ok_or_else(|| failed("no page"))?;
        let mut document = krilla::Document::new();
        let mut page = document.start_page_with(PageSettings::new(size));
        let mut surface = page.surface();
        for (tree, embed_text) in [(&self.parse(&self.transcript)?, true), (self.tree()?, false)] {
            surface
                .draw_svg(tree, size, SvgSettings { embed_text, ..SvgSettings::default() })
                .ok_or_else(|| failed("no drawing"))?;
        }
        surface.finish();
        page.finish();
        document.finish().map_err(failed)
    }
}
