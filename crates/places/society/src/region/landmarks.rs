//! Names the landmarks of a region, as the planet does wherever that has a name for them.

use super::Region;
use crate::landmarks::{find, is_notable};
use crate::naming::wordings;
use crate::{Landmark, LandmarkKind};

impl Region<'_> {
    /// The planet's landmark that one of the region is, or is a part of.
    fn namesake(&self, own: &Landmark) -> Option<&Landmark> {
        let mut kindred =
            self.planet.society.landmarks.iter().filter(|other| other.kind == own.kind);
        if own.kind == LandmarkKind::River {
            return kindred.find(|other| other.id == own.id);
        }
        let under = |&cell: &u32| {
            self.planet
                .survey
                .cells
                .under(self.map.on_whole(self.survey.cells.position_m(cell as usize)))
        };
        let some =
            Vec::from_iter(own.cells.iter().step_by(own.cells.len() / 64 + 1).filter_map(under));
        let shared = |other: &Landmark| {
            some.iter().filter(|&&cell| other.cells.binary_search(&(cell as u32)).is_ok()).count()
        };
        kindred.max_by_key(|other| shared(other)).filter(|other| 3 * shared(other) > some.len())
    }

    pub(super) fn landmarks(&self) -> Vec<Landmark> {
        let (above, mut all) = (&self.planet.society, Vec::<Landmark>::new());
        for mut own in find(self.survey) {
            if let Some(namesake) = self.namesake(&own) {
                (own.id, own.name) = (namesake.id, namesake.name.clone());
            } else if let Some(tongues) =
                above.tongues.as_ref().filter(|_| is_notable(self.survey.cells, &own))
            {
                // The planet's cell is the same from any region, and so then is the name.
                let heart_m = self.map.on_whole(self.survey.cells.position_m(own.cell));
                let home = self.planet.survey.cells.under(heart_m).unwrap_or(0);
                let names = (0..).map(|draw: u64| {
                    tongues.worded(
                        above.culture_at(home),
                        (&own.kind.to_string(), (draw << 32) + home as u64),
                        wordings(own.kind),
                    )
                });
                own.name.drawn = names
                    .take(32)
                    .find(|name| all.iter().all(|other| other.name.drawn != *name))
                    .unwrap_or_default();
            } else {
                continue;
            }
            match all.iter_mut().find(|other| other.key() == own.key()) {
                Some(other) => {
                    let mut cells = [&other.cells[..], &own.cells].concat();
                    cells.sort_unstable();
                    (other.cells, other.size) = (cells.into(), other.size + own.size);
                }
                None => all.push(own),
            }
        }
        all
    }
}
