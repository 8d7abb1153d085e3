//! `volume_view`: a quick picture of a volume.

use super::BOUNDED;
use crate::prelude::*;
use landwright_formats::png_of;
use landwright_voxels::Volume;
use landwright_voxels::view::{Look, picture};

node! {
    /// A sunlit picture of a volume: the whole block, its first arch, its first cave's mouth, or that cave's largest chamber.
    pub struct VolumeView("volume_view", Global(BOUNDED)) {
        /// The rock.
        volume: Arc<Volume>,
        /// What it shows. Without an arch or a cave, it shows the whole.
        look: Choice<Look> = "whole",
        /// The way that it faces to show the whole, clockwise from north.
        bearing: f32 = 25 => unit("°") hard(0, 360),
        /// The picture's width. It is five eighths as high.
        pixels: usize = 1280 => usual(640, 3840) hard(8, 8192),
    }
    outputs {
        /// The picture.
        picture: Picture,
    }
    memory { |node| memory::picture(node, 0.625, 16.0) }
    example example!(r#"view = { op = "volume_view", volume = "land", bearing = 330, pixels = 384 }

        [outputs]
        view = "view"
    "#)
}

impl VolumeView {
    fn build(self, cx: &Context) -> Result<Picture> {
        let owner = cx.name();
        Ok(Picture(Arc::new(move |_, engine: &Engine| {
            let size = [self.pixels, self.pixels * 5 / 8];
            let pixels = engine.timed(&owner, || {
                picture(&self.volume, (self.look.0, self.bearing), size, &|done| {
                    engine.report(&owner, done)
                })
            })?;
            png_of(&pixels, self.pixels, |pixel| pixel)
        })))
    }
}
