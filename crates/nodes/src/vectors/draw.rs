//! `draw`: the user's own coasts, ranges, rivers and sites. The guide is docs/drawing.md.

use crate::prelude::*;
use landwright_core::limits::MAX_SIDE;
use landwright_formats::{Feature, FeatureKind};
use landwright_sketch::sculpt::Sculpted;
use landwright_sketch::{Drawing, DrawingArea, Drawn, Hand, read_drawing};

/// The cells across the world, for ground that has no lattice of its own. It is that of `amplify`'s root.
const USUAL_RESOLUTION: usize = 256;

node! {
    /// Coasts, ridges, valleys, rivers, flat sites and brush strokes, where you draw them.
    ///
    /// It gives rough ground with those forms. Give the node as `drawing` to `stream_power`,
    /// `flux_erosion`, `rivers` or `amplify`, and they keep to it. See docs/drawing.md.
    pub struct Draw("draw", Global("use `stamp` and `mask`, which shape any place")) {
        /// The ground to draw on.
        height: Sculpted = 0 => unit("m"),
        /// Each has a `kind`, `points` in metres, and perhaps a `height` and a `width`. A river may have a `wall_angle`, in degrees.
        features: Option<Vec<Feature>>,
        /// More features: GeoJSON, or an SVG, a painting or Azgaar's full JSON export, which are stretched over the
        /// world. Azgaar's heights are added to the ground.
        path: Option<Arc<InputFile>>,
        /// Rounds the corners of lines.
        smooth: bool = false,
        /// Makes lines ragged between their points, as `roughen` does.
        roughness: f32 = 0 => hard(0, 1),
        /// Gives coasts bays and capes of up to some cells across, however straight or smooth they were drawn or painted.
        bays: f32 = 0 => hard(0, 1),
        /// Whether a coast adds land to the ground's own. If not, all that lies outside the coasts is sea.
        add_land: bool = false,
        /// Cells across the world on this node's own lattice. Left out, they are those of the file or
        /// simulation that the ground comes from, or else 256.
        resolution: Option<usize> => usual(64, 1024) hard(1, MAX_SIDE as u32),
        /// Where the ground is shaped: 0 leaves it as it is. The constraints hold everywhere.
        mask: Field = 1 => hard(0, 1),
        salt: Seed,
    }
    outputs {
        /// The ground with the drawing on it, in metres.
        height: Sculpted,
        /// The constraints, for erosion and the ladder.
        drawing: Arc<Drawing>,
        /// 1 on the crests of ridges, falling to 0 at their feet.
        ridges: Field,
        /// 0 on the coast, the rivers and the sites, and 1 three cells away: a mask for other filters.
        free: Field,
    }
    memory { |node| memory::simulation(node, memory::lattice(node, Some(256.0)), [52.0, 20.0]) }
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

impl Draw {
    fn build(mut self, cx: &Context) -> Result<Outputs> {
        let (grid, features, hand) = self.read(cx)?;
        let rivers = features.iter().filter(|feature| feature.kind == FeatureKind::River).count();
        if features.is_empty() {
            return Ok(Outputs {
                height: self.height,
                drawing: Arc::default(),
                ridges: 0.0.into(),
                free: 1.0.into(),
            });
        }
        let [height, _] = self.height.fields;
        let before = grid.sample_one(&height, cx)?;
        let Drawn { drawing, ground, ridges, free } = landwright_sketch::draw(
            features,
            &hand,
            DrawingArea { extent_m: cx.frame.extent_m, grid: &grid },
            Raster::clone(&before),
            cx.engine.cpu,
        )?;
        if drawing.river_count() < rivers {
            cx.note(format!("left {} of {rivers} rivers to find their own way, since they could not hold as drawn", rivers - drawing.river_count()));
        }
        cx.holds(2 * ground.bytes());
        let shaped = height.mix(&cx.changed(&height, grid, before, ground.into()), &self.mask);
        let [ridges, free] =
            [ridges, free].map(|mask| grid.field(mask.into(), Resampling::Smooth, cx));
        Ok(Outputs { height: shaped.into(), drawing: Arc::new(drawing), ridges, free })
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        // The ground's own lattice is not known yet, and may be far finer than the usual one.
        let is_known = self.resolution.is_some() || self.height.fields[0].as_constant().is_some();
        let resolution = if is_known { self.resolution } else { Some(cx.frame.size.max(1024)) };
        let (grid, mut features, hand) = Self { resolution, ..self }.read(cx)?;
        landwright_sketch::check(&mut features, &Hand { roughness: 0.0, bays: 0.0, ..hand }, &grid)
            .map(drop)
    }

    fn read(&mut self, cx: &Context) -> Result<(Grid, Vec<Feature>, Hand)> {
        let grid = cx.lattice_or(self.resolution, &self.height.fields[0], USUAL_RESOLUTION)?;
        let (mut features, mut notes) = (self.features.clone().unwrap_or_default(), Vec::new());
        if let Some(file) = &self.path {
            let (more, heights) =
                file.read(|name, bytes| read_drawing(name, bytes, &grid, cx.frame, &mut notes))?;
            features.extend(more);
            heights
                .into_iter()
                .for_each(|heights| self.height = (&self.height.fields[0] + heights).into());
            cx.notes(notes);
        }
        Feature::check_count(features.len())?;
        Ok((
            grid,
            features,
            Hand {
                is_smooth: self.smooth,
                roughness: self.roughness,
                bays: self.bays,
                adds_land: self.add_land,
                seed: self.salt.0,
            },
        ))
    }
}
