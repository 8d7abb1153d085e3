//! A land's people, with the land itself at any size.

use crate::cells::SurveyCells;
use crate::survey::{Samples, Vegetation};
use crate::{RoadKind, Society, Survey};
use landwright_climate::Classes;
use landwright_core::{Grid, Raster, Result, Segment};
use landwright_field::{Engine, Field, named};
use landwright_graph::Context;
use landwright_water::Water;
use landwright_water::{Areas, Lines};
use std::sync::Arc;

/// The land that people settle.
#[derive(Clone)]
pub struct Country {
    pub height: Field,
    pub water: Water,
    pub woods: Field,
    pub biomes: Classes,
    pub rivers: Lines,
}

#[derive(Clone)]
pub struct Atlas {
    pub country: Country,
    pub survey: Arc<Survey>,
    pub society: Society,
}

impl Country {
    /// Its ground and its water, and any `others` on the same cells.
    pub fn sample(
        &self,
        grid: Grid,
        others: &[Field],
        engine: &Engine,
    ) -> Result<(Samples, Vec<Arc<Raster>>)> {
        let rasters = engine.sample_all(
            &[&[self.height.clone(), self.water.depth().clone(), self.water.sea()], others]
                .concat(),
            &grid,
        )?;
        let (own, others) = named(&rasters);
        let [height_m, water_m, sea] = own.clone();
        let rivers = self.rivers.near(&grid, 0.0, engine)?;
        Ok((Samples { grid, height_m, water_m, sea, rivers }, others.into()))
    }

    /// `peaks_m` is as in [`Survey::new`].
    pub fn survey(
        &self,
        cells: SurveyCells,
        [fertility, wilds]: [&Field; 2],
        peaks_m: Option<f32>,
        cx: &Context,
    ) -> Result<Survey> {
        let (fine, _) = self.sample(cells.0.finer(2), &[], cx.engine)?;
        let [fertility, woods, biomes, wilds] =
            cx.engine.sample([fertility, &self.woods, &self.biomes.index, wilds], &cells.0)?;
        let cover =
            Vegetation { fertility, woods, biomes, wilds, legend: self.biomes.legend.clone() };
        let sample_m = fine.grid.spacing_m().max(cx.frame.grid(cx.frame.size).spacing_m());
        let rivers = self.rivers.near(&cells.0.finer(8), 0.0, cx.engine)?;
        Ok(Survey::new(cells, fine, cover, (&rivers, sample_m), peaks_m))
    }
}

impl Survey {
    /// Whether a window is narrow enough to show hamlets and streams.
    pub fn is_regional(&self, window: &Grid) -> bool {
        let longer_m =
            |grid: &Grid| grid.rect.width.max(grid.rect.height) as f64 * grid.spacing_m();
        2.0 * longer_m(window) <= 1.01 * longer_m(&self.cells.0)
    }
}

impl Atlas {
    /// Those of its realms, provinces and cultures, which are traced only if they are asked for.
    pub fn outlines(self: &Arc<Self>) -> [Areas; 3] {
        [Society::realm_regions, Society::province_regions, Society::culture_regions].map(|trace| {
            let atlas = self.clone();
            Arc::new(move |_: &Grid, _: &Engine| Ok(Arc::new(trace(&atlas.society, &atlas.survey))))
                as _
        })
    }

    /// The pieces of its roads on land.
    pub fn road_segments(&self) -> impl Iterator<Item = Segment> {
        let stretches =
            self.society.stretches.iter().filter(|stretch| stretch.kind != RoadKind::Sea);
        stretches.flat_map(|stretch| {
            stretch.vertices.windows(2).map(|pair| Segment { from: pair[0], to: pair[1] })
        })
    }
}
