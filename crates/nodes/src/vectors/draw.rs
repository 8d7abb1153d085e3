//! `draw`: the user's own coasts, ranges, rivers and sites. The guide is docs/drawing.md.

use crate::cells::Cells;
use landwright_core::limits::MAX_SIDE;
use landwright_core::{Feature, FeatureKind, Grid, Location, Raster, Result};
use landwright_field::{Field, Resampling};
use landwright_formats::{
    AzgaarMap, Canvas, is_picture, is_svg, read_colours, read_features, read_svg,
};
use landwright_graph::{Build, Context, InputFile, Seed, node};
use landwright_sketch::painting::Painting;
use landwright_sketch::{Drawing, Drawn, Hand, Sheet, from_figures, from_layer};
use std::sync::Arc;

/// The cells across the world, for ground that has no lattice of its own. It is that of `amplify`'s root.
const USUAL_RESOLUTION: usize = 256;

const MOST_PIXELS: usize = 4096 * 4096;

node! {
    /// Coasts, ridges, valleys, rivers, flat sites and brush strokes, where you draw them.
    ///
    /// It gives rough ground with those forms. Give the node as `drawing` to `stream_power`,
    /// `flux_erosion`, `rivers` or `amplify`, and they keep to it. See docs/drawing.md.
    pub struct Draw("draw", Global("use `stamp` and `mask`, which shape any place")) {
        /// The ground to draw on.
        height: Field = 0 => unit("m"),
        /// Each has a `kind`, `points` in metres, and perhaps a `height` and a `width`.
        features: Option<Vec<Feature>>,
        /// More features: GeoJSON, or an SVG, a painting or Azgaar's full JSON export, which are stretched over the
        /// world. Azgaar's heights are added to the ground.
        path: Option<Arc<InputFile>>,
        /// Rounds the corners of lines.
        smooth: bool = false,
        /// Makes lines ragged between their points, as `roughen` does.
        roughness: f32 = 0 => hard(0, 1),
        /// Cells across the world on this node's own lattice. Left out, they are those of the file or
        /// simulation that the ground comes from, or else 256.
        resolution: Option<usize> => usual(64, 1024) hard(1, MAX_SIDE as u32),
        /// Where the ground is shaped: 0 leaves it as it is. The constraints hold everywhere.
        mask: Field = 1 => hard(0, 1),
        /// Nodes with the same salt draw the same random numbers. Left out, it is the node's name.
        salt: Seed,
    }
    outputs {
        /// The ground with the drawing on it, in metres.
        height: Field,
        /// The constraints, for erosion and the ladder.
        drawing: Arc<Drawing>,
        /// 1 on the crests of ridges, falling to 0 at their feet.
        ridges: Field,
        /// 0 on the coast, the rivers and the sites, and 1 three cells away: a mask for other filters.
        free: Field,
    }
    example r#"
        [nodes.sketch]
        op = "draw"
        resolution = 64
        smooth = true
        roughness = 0.5

        [nodes.sketch.features]
        isle = { kind = "coast", points = [[700, 1500], [4500, 500], [7700, 2500], [6800, 7400], [1500, 7000]] }
        spine = { kind = "ridge", points = [[2200, 4200], [6000, 3800]], height = 600, width = 2600 }
        creek = { kind = "river", points = [[3000, 6300], [4300, 5200], [4000, 2600], [4600, 400]] }
        town = { kind = "site", points = [5600, 2000], width = 600 }

        [nodes.land]
        op = "amplify"
        height = "sketch"
        drawing = "sketch"
        freedom = 1
        weathering = 12

        [outputs]
        height = "land"
        rivers = "land.rivers"
    "#
}

impl Build for Draw {
    type Output = (Field, Arc<Drawing>, Field, Field);

    fn build(mut self, cx: &Context) -> Result<Self::Output> {
        let (grid, features, hand) = self.read(cx)?;
        let rivers = features.iter().filter(|feature| feature.kind == FeatureKind::River).count();
        if features.is_empty() {
            return Ok((self.height, Arc::default(), 0.0.into(), 1.0.into()));
        }
        let before = grid.sample_one(&self.height, cx)?;
        let Drawn { drawing, ground, ridges, free } = landwright_sketch::draw(
            features,
            &hand,
            Sheet { extent_m: cx.frame.extent_m, grid: &grid },
            Raster::clone(&before),
            cx.engine.cpu,
        )?;
        if drawing.river_count() < rivers {
            cx.note(format!("left {} of {rivers} rivers to find their own way, since they could not hold as drawn", rivers - drawing.river_count()));
        }
        cx.holds(2 * ground.bytes());
        let shaped =
            self.height.mix(&cx.changed(&self.height, grid, before, ground.into()), &self.mask);
        let [ridges, free] =
            [ridges, free].map(|mask| grid.field(mask.into(), Resampling::Smooth, cx));
        Ok((shaped, Arc::new(drawing), ridges, free))
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        // The ground's own lattice is not known yet, and may be far finer than the usual one.
        let is_known = self.resolution.is_some() || self.height.as_constant().is_some();
        let resolution = if is_known { self.resolution } else { Some(cx.frame.size.max(1024)) };
        let (grid, mut features, hand) = Self { resolution, ..self }.read(cx)?;
        landwright_sketch::check(&mut features, &Hand { roughness: 0.0, ..hand }, &grid).map(drop)
    }
}

impl Draw {
    fn read(&mut self, cx: &Context) -> Result<(Grid, Vec<Feature>, Hand)> {
        let resolution =
            self.resolution.or(self.height.home().is_none().then_some(USUAL_RESOLUTION));
        let (grid, mut features) =
            (cx.lattice(resolution, &self.height)?, self.features.clone().unwrap_or_default());
        if let Some(file) = self.path.clone() {
            let mut notes = Vec::new();
            let read = self.read_file(&file, &grid, cx, &mut notes);
            features.extend(read.map_err(|error| error.at(Location::named(&file.path)))?);
            notes.iter().for_each(|note| cx.note(note));
        }
        Feature::check_count(features.len())?;
        Ok((
            grid,
            features,
            Hand { is_smooth: self.smooth, roughness: self.roughness, seed: self.salt.0 },
        ))
    }

    fn read_file(
        &mut self,
        file: &InputFile,
        grid: &Grid,
        cx: &Context,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Feature>> {
        let (name, bytes, extent_m) = (&file.path, file.bytes()?, cx.frame.extent_m);
        let lines = if is_picture(name, &bytes) {
            let (width, pixels) = read_colours(name, &bytes, MOST_PIXELS)?;
            return Painting { name, width, pixels: &pixels, extent_m, cell_m: grid.spacing_m() }
                .features(notes);
        } else if is_svg(name, &bytes) {
            from_figures(name, &read_svg(&bytes)?, extent_m, notes)?
        } else if AzgaarMap::is_from_it(&bytes) {
            let map = AzgaarMap::read(name, &bytes)?;
            let features = map.features(extent_m);
            self.height =
                &self.height + Field::function(move |point| map.height_m(point, extent_m));
            features
        } else {
            let place = &cx.frame.place.clone().unwrap_or_default();
            read_features(name, &bytes, &Canvas { place, bounds_m: grid.bounds_m() }, notes)?
        };
        Ok(from_layer(lines, Sheet { extent_m, grid }, notes))
    }
}
