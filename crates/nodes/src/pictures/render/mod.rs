//! `render`: a ray-traced picture.

mod ground;
mod props;
mod shot;

pub use shot::{Shot, portrait};

use landwright_core::Result;
use landwright_field::Field;
use landwright_graph::{Build, Context, Frame, Materials, Picture, Plants, Seed, Settled, node};
use landwright_voxels::Volume;
use std::sync::Arc;

/// All that a picture may show.
pub struct Setting {
    pub frame: Frame,
    pub height: Field,
    pub water: Field,
    /// Their shares come first.
    pub materials: Vec<Field>,
    pub plants: Option<Plants>,
    pub town: Option<Settled>,
    pub volume: Option<Arc<Volume>>,
    pub seed: u64,
}

node! {
    /// A ray-traced picture of land, water, plants, buildings and rock, under sun, sky, haze and clouds.
    ///
    /// Left to itself it finds a good view of the town, the volume or the window. `--export render` does the same for
    /// any recipe, with no node. See docs/render.md.
    pub struct Render("render", Local) {
        /// The ground.
        height: Field => unit("m"),
        /// The depth of water. Left out, all ground below 0 is sea.
        water: Option<Field> => unit("m"),
        /// From `splat`.
        materials: Materials,
        /// From `scatter`. Without them, woods are a texture.
        plants: Option<Plants>,
        /// From `buildings`.
        town: Option<Settled>,
        /// Rock that takes the place of the ground where it lies.
        volume: Option<Arc<Volume>>,
        shot: Shot,
        /// Nodes with the same salt draw the same random numbers. Left out, it is the node's name.
        salt: Seed,
    }
    outputs {
        /// The picture.
        picture: Picture,
    }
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

impl Build for Render {
    type Output = Picture;

    fn build(self, cx: &Context) -> Result<Picture> {
        self.shot.suits(cx.frame)?;
        let Self { height, water, materials, plants, town, volume, shot, salt } = self;
        let water = water.unwrap_or_else(|| cx.frame.sea_depth(&height));
        let (setting, owner) = (
            Setting {
                frame: cx.frame.clone(),
                height,
                water,
                materials: materials.0,
                plants,
                town,
                volume,
                seed: salt.0,
            },
            cx.name(),
        );
        Ok(Picture(Arc::new(move |order, engine| {
            Ok(vec![shot.take(&setting, order.grid, engine, &owner)?.0])
        })))
    }
}
