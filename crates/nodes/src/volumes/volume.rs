//! `volume`: a height map as solid rock, with overhangs.

use super::{BOUNDED, finished, reporter};
use landwright_core::limits::EXTENT_M;
use landwright_core::{Grid, Raster, Rect, Result, hash};
use landwright_field::Field;
use landwright_graph::{Beds, Build, Context, Materials, Seed, node};
use landwright_shading::materials::COUNT;
use landwright_terrain::rock::Sequence;
use landwright_voxels::ground::Sculpting;
use landwright_voxels::{BRICK, Cover, Geology, Volume};
use std::sync::Arc;

const USUAL_CELLS: f64 = 256.0;

const MOST_SIDE: usize = 4096;
const MOST_COLUMNS: usize = 1 << 22;
const MOST_LAYERS: usize = 2048;

/// In cells: the longest push or lump, and the thickness of beds where there are no `strata`.
const MOST_RELIEF: f32 = 24.0;
const USUAL_BED: f32 = 6.0;

node! {
    /// Turns heights into solid rock, whose cliffs overhang where hard beds stand out from soft ones.
    ///
    /// It holds densities only near the surface. Sealed hollows are filled, and rock that would float is taken away.
    /// Give it to `caves`, `arches` and `isosurface`. See docs/volumes.md.
    pub struct Solid("volume", Global(BOUNDED)) {
        /// The ground.
        height: Field => unit("m"),
        /// The side of its cubic cells, which is adjusted to fit the world. Left out, it is a 256th of the volume's width.
        cell_size: Option<f64> => unit("m") usual(0.25, 4) hard(1e-3, 1e6),
        /// The middle of the part of the world that it covers. Left out, it is the world's.
        center: Option<[f64; 2]> => unit("m") hard(-1e9, 1e9),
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
        /// The beds of its rock, from `strata`. Left out, they are level, and about 6 cells thick.
        strata: Option<Beds>,
        /// The colours of the rock, by its hardness from 0 to 1.
        colors: Vec<(f64, [u8; 4])> = [[0.1, "#96593c"], [0.35, "#b57c55"], [0.65, "#c9a47c"], [0.9, "#dccbad"]],
        /// What covers level ground, from `splat`. Left out, it is bare rock.
        materials: Option<Materials>,
        /// Nodes with the same salt draw the same random numbers. Left out, it is the node's name.
        salt: Seed,
    }
    outputs {
        /// The rock.
        volume: Arc<Volume>,
    }
    example example!(r#"view = { op = "volume_view", volume = "land", pixels = 384 }

        [outputs]
        view = "view"
    "#)
}

impl Solid {
    /// Its columns, which lie on a lattice of the whole world.
    fn grid(&self, cx: &Context) -> Result<Grid> {
        cx.takes_as_flat();
        let (extent_m, centre_m) =
            (self.extent.unwrap_or(cx.frame.extent_m), self.center.unwrap_or(cx.frame.centre_m()));
        let cell_m = self.cell_size.unwrap_or(extent_m[0] / USUAL_CELLS);
        let world = cx.frame.grid((cx.frame.extent_m[0] / cell_m).round().max(1.0) as usize);
        let [[west, north], [east, south]] = [-0.5, 0.5].map(|side| {
            world
                .lattice
                .index([centre_m[0] + side * extent_m[0], centre_m[1] - side * extent_m[1]])
                .map(|at| (at + 0.5).round() as i64)
        });
        let rect = Rect::spanning(west..east, north..south).intersection(&world.rect);
        if rect.width.min(rect.height) < 2 {
            return Err(cx.invalid(
                "center",
                "this volume has hardly a cell within the world",
                "move its `center`, widen its `extent`, or lower `cell_size`",
            ));
        }
        if rect.width.max(rect.height) > MOST_SIDE || rect.area() > MOST_COLUMNS {
            let help = format!(
                "raise `cell_size` or lower `extent`, to at most {MOST_SIDE} a side and {MOST_COLUMNS} in all"
            );
            return Err(cx.invalid(
                "cell_size",
                format!("a volume of {} by {} columns is too large", rect.width, rect.height),
                help,
            ));
        }
        Ok(world.with_rect(rect))
    }

    /// `in_cells` turns heights into layers.
    fn geology(
        &self,
        grid: &Grid,
        in_cells: impl Fn(&Raster) -> Raster,
        cx: &Context,
    ) -> Result<Geology> {
        let own = || Beds {
            sequence: Arc::new(Sequence::new(hash::derive(self.salt.0, 1))),
            thickness_m: USUAL_BED * grid.spacing_m() as f32,
            fields: [0.0.into(), 0.7.into()],
        };
        let beds = self.strata.clone().unwrap_or_else(own);
        let ([base_m, contrast], thickness) = (
            cx.engine.sample(beds.fields.each_ref(), grid)?,
            beds.thickness_m / grid.spacing_m() as f32,
        );
        let mut colours: Vec<(f32, [f32; 3])> = self
            .colors
            .iter()
            .map(|&(stop, [red, green, blue, _])| {
                (stop as f32, [red, green, blue].map(|channel| f32::from(channel) / 255.0))
            })
            .collect();
        if colours.is_empty() {
            return Err(cx.invalid(
                "colors",
                "the rock has no colour",
                "list at least one, such as [[0, \"#b57c55\"]]",
            ));
        }
        colours.sort_by(|a, b| a.0.total_cmp(&b.0));
        // A sharper change of bed than the cells can hold would show as steps.
        Ok(Geology {
            sequence: beds.sequence.blurred(1.6 / thickness),
            thickness,
            base: in_cells(&base_m),
            contrast: known(&contrast, 0.0).into(),
            colours,
        })
    }

    fn cover(&self, grid: &Grid, cx: &Context) -> Result<Option<Arc<Cover>>> {
        let Some(Materials(fields)) = &self.materials else { return Ok(None) };
        let rasters = cx.engine.sample_all(fields, grid)?;
        let greatest = |column: usize| {
            (0..COUNT)
                .rev()
                .max_by(|&a, &b| rasters[a].values[column].total_cmp(&rasters[b].values[column]))
                .unwrap_or(0) as u8
        };
        Ok(Some(Arc::new(Cover {
            colours: [0, 1, 2].map(|channel| known(&rasters[COUNT + channel], 0.5).into()),
            materials: (0..grid.rect.area()).map(greatest).collect(),
        })))
    }
}

fn mapped(raster: &Raster, map: impl Fn(f32) -> f32 + Sync) -> Raster {
    Raster::from_fn(raster.width, raster.height, |x, y| map(raster.at(x, y)))
}

/// With `instead` where it lies outside the data.
fn known(raster: &Raster, instead: f32) -> Raster {
    mapped(raster, |value| if value.is_nan() { instead } else { value })
}

impl Build for Solid {
    type Output = Arc<Volume>;

    fn build(self, cx: &Context) -> Result<Arc<Volume>> {
        let grid = self.grid(cx)?;
        let ([heights_m, overhang_m], cell_m) =
            (cx.engine.sample([&self.height, &self.overhang], &grid)?, grid.spacing_m() as f32);
        let (low_m, high_m) = heights_m.range().unwrap_or_default();
        let (roughness, reach) = (
            (self.lump_height / cell_m).min(MOST_RELIEF),
            self.density.as_ref().map_or(0.0, |_| self.reach / cell_m),
        );
        // The air above has room for arches, and costs nothing.
        let (below, above) =
            (self.depth / cell_m + roughness + 2.0, 5.0 * (roughness + reach) + 3.0 * BRICK as f32);
        let layers = ((high_m - low_m) / cell_m + below + above).ceil();
        if layers > MOST_LAYERS as f32 || (low_m / cell_m).abs() > 1e6 {
            return Err(cx.invalid("cell_size", format!("this land is more than {MOST_LAYERS} cells high, or lies too far from sea level"), "raise `cell_size`, or lower `depth` or `reach`"));
        }
        let sunk = (below - low_m / cell_m).ceil();
        let in_cells =
            |heights_m: &Raster| mapped(&known(heights_m, low_m), |z| z / cell_m + sunk - 0.5);
        let (ground, geology, quiet) =
            (in_cells(&heights_m), self.geology(&grid, in_cells, cx)?, cx.engine.quiet());
        let added = |[x, y, z]: [usize; 3]| {
            let columns = grid.with_rect(Rect {
                x: grid.rect.x + x as i64,
                y: grid.rect.y + y as i64,
                width: BRICK,
                height: BRICK,
            });
            let layer = self
                .density
                .iter()
                .map(|density| density.at_height((z as f32 + 0.5 - sunk) * cell_m) / cell_m);
            Ok(quiet.sample_all(&layer.collect::<Vec<_>>(), &columns)?[0].values.clone())
        };
        let sculpting = Sculpting {
            ground: &ground,
            geology: &geology,
            overhang: &mapped(&known(&overhang_m, 0.0), |length_m| {
                (length_m / cell_m).min(MOST_RELIEF)
            }),
            roughness,
            wavelength: self.wavelength / cell_m,
            added: self.density.as_ref().map(|_| (&added as _, reach)),
            seed: self.salt.0,
            cpu: cx.engine.cpu,
        };
        let (tree, cover) =
            (sculpting.tree(layers as usize, &reporter(cx))?, self.cover(&grid, cx)?);
        let (caves, arches) = Default::default();
        Ok(finished(
            Volume {
                grid,
                sunk: sunk as i64,
                tree,
                ground: ground.into(),
                geology: geology.into(),
                cover,
                caves,
                arches,
            },
            cx,
        ))
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        self.grid(cx).map(drop)
    }
}
