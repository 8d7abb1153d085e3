//! Turns a drawing into the ladder's constraints.

use super::Amplify;
use crate::cells::Cells;
use landwright_core::maths::max;
use landwright_core::{Grid, Raster, Result};
use landwright_field::{Binary, Field};
use landwright_graph::Context;
use landwright_terrain::flow::Steering;

impl Amplify {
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
