//! Turns a drawing into the ladder's constraints.

use super::Amplify;
use crate::cells::Cells;
use crate::shared::own_noise;
use landwright_core::maths::max;
use landwright_core::{Grid, Raster, Rect, Result};
use landwright_field::{Binary, Field, Resampling};
use landwright_graph::Context;
use landwright_terrain::flow::Steering;

impl Amplify {
    /// The distance inland from a drawn coast in root cells, a little ragged.
    pub(super) fn drawn_coast(&self, root: Grid, cx: &Context) -> Option<Field> {
        let Rect { x, y, width, height } = root.rect;
        let grid = Grid {
            lattice: root.lattice.scaled(0.5),
            rect: Rect { x: 2 * x, y: 2 * y, width: 2 * width, height: 2 * height },
        };
        let inland_m =
            Raster::new(2 * width, 2 * height, self.guided.drawing.as_ref()?.inland_m(&grid)?);
        let ragged = own_noise(cx, (self.salt.0, 0), 2.0 * root.spacing_m(), 10, 0.55) * 0.16;
        Some(grid.field(inland_m.into(), Resampling::Smooth, cx) / root.spacing_m() as f32 + ragged)
    }

    /// The root's cells that are drawn as water, if that is to stand at the sea's level even where land
    /// encloses it. With `lakes`, it finds its own level there.
    pub(super) fn drawn_sea(&self, root: &Grid) -> Vec<bool> {
        let drawing = self.guided.drawing.as_ref().filter(|_| self.outlets.sea && !self.lakes);
        let inland_m = drawing.and_then(|drawing| drawing.inland_m(root));
        inland_m.into_iter().flatten().map(|inland_m| inland_m < 0.0).collect()
    }

    /// Gives the root the drawing's coast, and adds its sites to the level areas. Returns its rivers.
    pub(super) fn keep_to_drawing(&mut self, grid: Grid, cx: &Context) -> Result<Option<Steering>> {
        let Some(drawing) = self.guided.drawing.clone() else { return Ok(None) };
        let before = grid.sample_one(&self.height, cx)?;
        let mut ground = Raster::clone(&before);
        let guides =
            self.guided.guides(&grid, &mut ground, |ground| self.outlets.sea(&grid, ground, false));
        let levels_m = guides.levels_m(&ground.values);
        if ground
            .values
            .iter()
            .zip(&before.values)
            .any(|(after, before)| after.to_bits() != before.to_bits())
        {
            self.height = cx.changed(&self.height, grid, before, ground.into());
        }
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
