//! Turns a drawing into the ladder's constraints.

use super::Amplification;
use landwright_core::maths::max;
use landwright_core::{Grid, Raster, Rect, Result};
use landwright_field::{Binary, Field, Resampling};
use landwright_graph::Context;
use landwright_landforms::Cells;
use landwright_terrain::flow::Steering;

impl Amplification {
    /// The distance inland from a drawn coast in root cells, a little ragged.
    pub(super) fn drawn_coast(&self, root: Grid, cx: &Context) -> Option<Field> {
        let (grid, Rect { width, height, .. }) = (root.finer(2), root.finer(2).rect);
        let inland_m =
            Raster::new(width, height, self.constraints.drawing.as_ref()?.inland_m(&grid)?);
        let ragged = cx.own_noise((self.seed, 0), 2.0 * root.spacing_m(), 10, 0.55) * 0.16;
        Some(grid.field(inland_m.into(), Resampling::Smooth, cx) / root.spacing_m() as f32 + ragged)
    }

    /// The root's cells that are drawn as water, if that is to stand at the sea's level even where land
    /// encloses it. With `lakes`, it finds its own level there.
    pub(super) fn drawn_sea(&self, root: &Grid) -> Vec<bool> {
        let drawing = self
            .constraints
            .drawing
            .as_ref()
            .filter(|_| self.constraints.has_sea && !self.supply.has_lakes);
        let inland_m = drawing.and_then(|drawing| drawing.inland_m(root));
        inland_m.into_iter().flatten().map(|inland_m| inland_m < 0.0).collect()
    }

    /// Gives the root the drawing's coast, and adds its sites to the level areas. Returns its rivers.
    pub(super) fn keep_to_drawing(&mut self, grid: Grid, cx: &Context) -> Result<Option<Steering>> {
        let Some(drawing) = self.constraints.drawing.clone() else { return Ok(None) };
        let keep = |height: &mut Field| {
            let before = grid.sample_one(height, cx)?;
            let mut ground = Raster::clone(&before);
            let guides = self.constraints.guides(&grid, &mut ground, false);
            let levels_m = guides.levels_m(&ground.values);
            if ground
                .values
                .iter()
                .zip(&before.values)
                .any(|(after, before)| after.to_bits() != before.to_bits())
            {
                *height = cx.changed(height, grid, before, ground.into());
            }
            Result::Ok((guides, levels_m))
        };
        let (guides, levels_m) = keep(&mut self.height)?;
        self.sculpting.iter_mut().try_for_each(|(unsculpted, _)| keep(unsculpted).map(drop))?;
        if !drawing.sites.is_empty() {
            let sites = drawing.clone();
            let share = Field::function(move |point| {
                sites.sites.iter().map(|site| site.share(point)).fold(0.0, max)
            });
            let level = Field::function(move |point| {
                let offers = drawing.sites.iter().map(|site| site.share(point)).zip(&levels_m);
                offers
                    .fold(
                        (0.0, 0.0),
                        |best, (share, &level)| if share > best.0 { (share, level) } else { best },
                    )
                    .1
            });
            self.level = self.level_mask.binary(Binary::Less, &share).select(&level, &self.level);
            self.level_mask = self.level_mask.max(share);
        }
        Ok(guides.steering().cloned())
    }
}
