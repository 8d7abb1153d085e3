//! Nodes that give land a third dimension.

/// An example on a small cliff by the sea, as a volume called `land`. It ends with the given text.
macro_rules! example {
    ($rest:literal) => {
        concat!(
            r#"
            [world]
            extent = 128

            [nodes]
            bays = { op = "simplex", wavelength = 70, amplitude = 10, octaves = 3 }
            cliff = { op = "expr", expr = "0.16 * y - 5 + 20 * smoothstep(50, 57, y + bays)" }
            land = { op = "volume", height = "cliff", cell_size = 1, overhang = 2.5, depth = 8 }
        "#,
            $rest
        )
    };
}

pub mod arches;
pub mod caves;
pub mod isosurface;
pub mod volume;
pub mod volume_view;

use crate::prelude::*;
use landwright_voxels::Volume;

/// What an endless world can do instead.
const BOUNDED: &str = "a volume is one closed solid; leave `endless` out, and give `volume` a `center` and an `extent`";

fn finished(volume: Volume, cx: &Context) -> Arc<Volume> {
    cx.holds(volume.tree.bytes());
    Arc::new(volume)
}
