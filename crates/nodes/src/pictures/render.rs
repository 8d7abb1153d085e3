//! `render`: a ray-traced picture.

use crate::prelude::*;
use landwright_flora::Plants;
use landwright_scene::{SceneContents, Shot, growing, picture_bytes};
use landwright_towns::Settled;
use landwright_voxels::Volume;

node! {
    /// A ray-traced picture of land, water, plants, buildings and rock, under sun, sky, haze and clouds.
    ///
    /// Left to itself it finds a good view of the town, the volume or the window. `--export render` does the same for
    /// any recipe, with no node. See docs/render.md.
    pub struct Render("render", Local) {
        _land: Land,
        /// The ground.
        height: Field => unit("m"),
        /// The depth of water. Left out, all ground below 0 is sea.
        water: GivenWater => unit("m"),
        /// From `splat`.
        materials: Materials,
        /// From `scatter`. Without them, woods are a texture.
        plants: Option<Plants>,
        /// Roads, for their bridges.
        roads: Option<Lines>,
        /// From `buildings`.
        town: Option<Settled>,
        /// Rock that takes the place of the ground where it lies.
        volume: Option<Arc<Volume>>,
        shot: Shot,
        salt: Seed,
    }
    outputs {
        /// The picture.
        picture: Picture,
    }
    memory { |node| {
        // The plants of one storey that a camera sees.
        const STOREY: (f64, f64) = (1280.0, 2.8e8);
        // For each place that a plant could take.
        const PLACE_BYTES: f64 = 100.0;

        let (frame, pixels) = (node.frame(), node.number("pixels").unwrap_or(0.0));
        let land_m2 = if frame.is_endless {
            f64::INFINITY
        } else {
            frame.extent_m.iter().map(|side| side + 2.0 * frame.margin_m).product()
        };
        let mut bytes = picture_bytes(pixels, pixels / node.number("aspect").unwrap_or(1.0));
        let mut storey = node.source("plants");
        while let Some(scatter) = &storey {
            let spacing_m = scatter.number("spacing").unwrap_or(f64::INFINITY);
            bytes += growing(pixels, STOREY).min(PLACE_BYTES * land_m2 / (spacing_m * spacing_m));
            storey = scatter.source("under");
        }
        memory::answering(node.counted(bytes, ("pixels", pixels, 2.0)), 1.0)
    } }
    example r#"
        [world]
        extent = 2048
        margin = 2048

        [nodes.hills]
        op = "simplex"
        wavelength = 3000
        amplitude = 130
        octaves = 7
        gain = 0.42

        [nodes.cover]
        op = "splat"
        height = "hills + 30"
        range = [0, 900]

        [nodes.woods]
        op = "scatter"
        height = "hills + 30"
        species = ["spruce"]
        temperature = 6
        spacing = 9

        [nodes.view]
        op = "render"
        height = "hills + 30"
        materials = "cover"
        plants = "woods"
        pixels = 320
        samples = 4

        [outputs]
        view = "view"
    "#
}

impl Render {
    fn build(self, cx: &Context) -> Result<Picture> {
        self.shot.suits(cx.frame)?;
        let Self { height, water, mut materials, plants, roads, town, volume, shot, salt, .. } =
            self;
        let water = water.on(&height, cx.frame);
        plants
            .iter()
            .filter_map(Plants::tree_cover)
            .for_each(|cover| materials.follow_trees(cover));
        let (frame, owner, key) = (cx.frame.clone(), cx.name(), cx.next_key());
        let setting = SceneContents {
            frame,
            height,
            water,
            materials,
            plants,
            roads,
            town,
            volume,
            seed: salt.0,
        };
        Ok(Picture(Arc::new(move |grid, engine| {
            engine.kept(key.on(grid), || Ok(shot.take(&setting, grid, engine, &owner)?.0))
        })))
    }
}
