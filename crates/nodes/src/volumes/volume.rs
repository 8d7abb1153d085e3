//! `volume`: a height map as solid rock, with overhangs.

use super::{BOUNDED, finished};
use crate::prelude::*;
use landwright_core::limits::EXTENT_M;
use landwright_voxels::Volume;
use landwright_voxels::solidify::{Solidifying, best_centre, columns_for};

node! {
    /// Turns heights into solid rock, whose cliffs overhang where hard beds stand out from soft ones.
    ///
    /// It holds densities only near the surface. Sealed hollows are filled, and rock that would float is taken away.
    /// Give it to `caves`, `arches` and `isosurface`. See docs/volumes.md.
    pub struct Solid("volume", Global(BOUNDED)) {
        _land: Land,
        /// The ground.
        height: Field => unit("m"),
        /// The side of its cubic cells, which is adjusted to fit the world. Left out, it is a 256th of the volume's width.
        cell_size: Option<f64> => unit("m") usual(0.25, 4) hard(1e-3, 1e6),
        /// The middle of the part of the world that it covers. Left out, it is found by `seek`, or is the world's.
        center: Option<[f64; 2]> => unit("m") hard(-1e9, 1e9),
        /// Without a `center`, it lies where this is highest on average, such as on steep ground.
        seek: Option<Field>,
        /// The width and the length of that part. Left out, they are the world's.
        extent: Option<[f64; 2]> => unit("m") hard(EXTENT_M.0, EXTENT_M.1),
        /// The rock under the lowest ground.
        depth: f32 = 16 => unit("m") usual(5, 100) hard(0, 1e5),
        /// How far beds stand out from a cliff, or lie back in it. At most 24 cells count.
        overhang: Field = 3 => unit("m") usual(0, 10) hard(0, 1e4),
        /// The height of lumps on steep ground.
        lump_height: f32 = 1 => unit("m") usual(0, 4) hard(0, 1e4),
        /// The width of the largest lumps.
        wavelength: f32 = 22 => unit("m") usual(5, 100) hard(1e-3, 1e6),
        /// A 3D field that adds so much rock, or below 0 takes it away. In it and in the nodes that it names, `z` is the height.
        density: Option<Field> => unit("m"),
        /// The most that `density` counts for, which is how space further from the ground is known to be empty.
        reach: f32 = 6 => unit("m") usual(1, 30) hard(0, 1e5),
        /// The beds of its rock, from `geology` or `strata`. Left out, they are level, and about 6 cells thick.
        strata: Option<Bedding>,
        /// The colours of the rock, by its hardness from 0 to 1. Left out, they are those of the `geology`, or else of red sandstone.
        colors: Option<Vec<(f64, [u8; 4])>>,
        /// What covers level ground, from `splat`. Left out, it is bare rock.
        materials: Option<Materials>,
        salt: Seed,
    }
    outputs {
        /// The rock.
        volume: Arc<Volume>,
    }
    memory { |node| {
        let world_m = node.frame().extent_m;
        let [width_m, length_m] = node.pair("extent").unwrap_or(world_m);
        let cell_m = node.number("cell_size").unwrap_or(width_m / 256.0);
        let count = width_m.min(world_m[0]) * length_m.min(world_m[1]) / (cell_m * cell_m);
        memory::built(node.counted(count, ("cell_size", cell_m, -2.0)), [300.0, 150.0])
    } }
    example example!(r#"view = { op = "volume_view", volume = "land", pixels = 384 }

        [outputs]
        view = "view"
    "#)
}

impl Solid {
    fn build(self, cx: &Context) -> Result<Arc<Volume>> {
        let sought = self.seek.as_ref().zip(self.extent).filter(|_| self.center.is_none());
        let found =
            sought.map(|(sought, extent_m)| best_centre(sought, extent_m, cx)).transpose()?;
        let columns = columns_for(self.center.or(found), self.extent, self.cell_size, cx)?;
        let solidifying = Solidifying {
            height: self.height,
            depth: self.depth,
            overhang: self.overhang,
            lump_height: self.lump_height,
            wavelength: self.wavelength,
            density: self.density,
            reach: self.reach,
            strata: self.strata,
            colors: self.colors,
            materials: self.materials.map(|materials| materials.basic()),
            seed: self.salt.0,
        };
        Ok(finished(solidifying.build(columns, cx)?, cx))
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        columns_for(self.center, self.extent, self.cell_size, cx).map(drop)
    }
}
