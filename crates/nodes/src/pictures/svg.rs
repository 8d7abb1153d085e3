//! `svg`: polygons and lines as a vector picture.

use crate::prelude::*;
use landwright_cartography::Inks;
use landwright_terrain::rivers::clip;

node! {
    /// Polygons and lines as an SVG picture, which overlays the rasters pixel for pixel.
    pub struct VectorPicture("svg", Local) {
        /// Polygons to fill.
        regions: Option<Areas>,
        /// Lines to draw over them.
        paths: Option<Lines>,
        /// The colour behind them.
        background: [u8; 4] = "#bcd8e6",
        /// The colour of the polygons.
        fill: [u8; 4] = "#efe6c8",
        /// The colour of their outlines.
        outline: [u8; 4] = "#4a4034",
        /// The colour of the lines.
        line: [u8; 4] = "#3f7fa6",
        /// The least width of a line, in pixels.
        width: f32 = 1 => hard(0, 100),
    }
    outputs {
        /// The picture.
        svg: Svg,
    }
    example on_a_coast!(r#"
        [nodes.chart]
        op = "svg"
        regions = "coast"

        [outputs]
        land = "land"
        chart = "chart"
    "#)
}

impl VectorPicture {
    fn build(self, cx: &Context) -> Result<Svg> {
        let Self { regions, paths, background, fill, outline, line, width } = self;
        if regions.is_none() && paths.is_none() {
            let help = "give it `regions`, `paths` or both";
            return Err(cx.invalid("regions", "`svg` has nothing to draw", help));
        }
        let inks = Inks { background, fill, outline, line, least_width: width };
        Ok(Arc::new(move |grid: &Grid, engine: &Engine| {
            let paths = paths
                .as_ref()
                .map(|lines| lines.near(grid, 0.0, engine))
                .transpose()?
                .unwrap_or_default();
            Ok(inks.svg(
                grid,
                &regions.as_ref().map(|areas| areas(grid, engine)).transpose()?.unwrap_or_default(),
                &clip(&paths, grid),
            ))
        }))
    }
}
