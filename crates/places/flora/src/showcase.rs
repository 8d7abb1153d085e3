//! Every form of a species, side by side.

use crate::{AGES, LEVELS, Species};
use glam::Vec2;
use landwright_formats::model::Part;
use landwright_models::Model;
use landwright_models::parts::part;

/// Each form, with how far east it stands.
fn row(species: &Species) -> impl Iterator<Item = (usize, f32)> {
    let traits = &species.traits;
    (0..species.forms()).scan(0.0, move |east, form| {
        let half_m = (1.25 * traits.spread).max(0.22)
            * traits.height_at(form % AGES.len()).max(0.6 * traits.height_m);
        *east += 2.0 * half_m;
        Some((form, *east - half_m))
    })
}

fn placed(species: &Species, (form, east): (usize, f32), level: usize, into: &mut Model) {
    into.add(species.model(form, level), glam::Vec3::X * east, Vec2::X);
}

impl Species {
    /// In full detail.
    pub fn showcase(&self) -> Model {
        let mut all = Model::default();
        row(self).for_each(|form| placed(self, form, 0, &mut all));
        all
    }

    /// A part for each form at each level of detail.
    pub fn showcase_parts(&self) -> Vec<Part> {
        let own = |(form, level): ((usize, f32), usize)| {
            let mut model = Model::default();
            placed(self, form, level, &mut model);
            Part {
                level: Some(level),
                ..part(format!("{}_LOD{level}", self.form_name(form.0)), &model, 0)
            }
        };
        row(self).flat_map(|form| (0..LEVELS).map(move |level| (form, level))).map(own).collect()
    }
}
