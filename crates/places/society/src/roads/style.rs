//! How a country builds its roads, and the ground that it lays them out on.

use super::{Building, Engineer, RoadGround, Standard};
use crate::{Atlas, Country, Society, Survey};
use landwright_core::Result;
use landwright_core::maths::max;
use landwright_field::Field;
use landwright_graph::Context;
use std::mem::take;

/// Hairpins are laid out on cells of this width, or wider ones if there would be more than so many across the world.
/// Where those are wider than the last figure, they could not show one, and the survey's own serve.
const CELL_M: f64 = 4.0;
const MOST_ACROSS: f64 = 2048.0;
const WIDEST_CELL_M: f64 = 45.0;

#[derive(Clone, Copy)]
pub struct RoadStyle {
    /// The rise for each metre that doubles a road's cost.
    pub grade: f32,
    /// The cost of a road that is already there, over that of a new one.
    pub reuse: f32,
    /// Two neighbours get a road of their own if the way round is this many times as long.
    pub detour: f32,
    pub has_sea_lanes: bool,
    pub standard: Standard,
    pub seed: u64,
}

impl RoadStyle {
    /// As [`Self::on`], for `work` that changes only a society's roads and gives notes. An earlier run may have done it.
    pub fn lay(
        self,
        Atlas { country, survey, society }: &mut Atlas,
        hindrance: &Field,
        cx: &Context,
        work: impl FnOnce(&Building, &Survey, &mut Society) -> Result<Vec<String>>,
    ) -> Result<()> {
        let notes: Vec<String>;
        (society.roads, society.stretches, notes) = cx.shared(|| {
            let notes =
                self.on((country, survey), hindrance, cx, |it| work(it, survey, society))?;
            Ok((take(&mut society.roads), take(&mut society.stretches), notes))
        })?;
        society.road_style = Some(self);
        cx.notes(notes);
        Ok(())
    }

    /// Has `work` build on a land. `hindrance` multiplies the cost.
    pub fn on<T>(
        self,
        (country, survey): (&Country, &Survey),
        hindrance: &Field,
        cx: &Context,
        work: impl FnOnce(&Building) -> Result<T>,
    ) -> Result<T> {
        // Fields, bogs and quarrels that no map shows keep a road on a plain from running straight.
        let cells = survey.cells.0;
        let luck = cx.own_noise((self.seed, 0), 14.0 * cells.spacing_m(), 2, 0.6) * 0.4 + 1.45;
        let [lucky, asked] = cx.engine.sample([&(luck * hindrance), hindrance], &cells)?;
        let finer = (MOST_ACROSS / cells.rect.width.max(cells.rect.height) as f64)
            .min(cells.spacing_m() / CELL_M);
        let fine = cells.finer(1 << (finer as usize).max(2).ilog2());
        let ground = if fine == survey.fine.grid || fine.spacing_m() > WIDEST_CELL_M {
            RoadGround::new(&survey.fine)
        } else {
            RoadGround::new(&country.sample(fine, &[], cx.engine)?.0)
        };
        let hindrance = &|at| max(1.0, asked.within(&cells, at));
        work(&Building {
            style: self,
            hindrance: &lucky,
            engineer: Engineer { ground: &ground, standard: self.standard, hindrance },
        })
    }
}
