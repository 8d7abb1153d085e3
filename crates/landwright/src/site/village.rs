//! Finds a settlement of an endless world by its id.

use super::town::Seat;
use crate::World;
use landwright_core::{Attribute, Marker, Result};
use landwright_society::villages::{Square, Squares};
use landwright_values::{Kind, Points};

/// No square this far from the origin is looked for.
const MOST_ID: u64 = 1 << 50;

impl World {
    /// That of the recipe's `villages`, if it has both.
    pub(super) fn village(&self, id: &str) -> Result<Option<Seat>> {
        let graph = self.evaluator.graph();
        let number = id.trim().parse().ok().filter(|&number| number < MOST_ID);
        let Some(((node, spacing_m), square)) =
            graph.number_of("villages", "spacing").zip(number.and_then(Square::of_id))
        else {
            return Ok(None);
        };
        let port = graph.ports.iter().find(|port| port.name == format!("{node}.settlements"));
        let markers = self.work(|| {
            let points = Points::from_value(
                &self.evaluator.value(port.expect("the node has it"), &self.engine)?,
            );
            points.expect("they are points").0(
                &Squares::new(self.evaluator.frame(), spacing_m).window(square),
                &self.engine,
            )
        })?;
        let seat = |marker: &Marker| {
            let mut seat = Seat {
                position_m: marker.position_m,
                population: 0,
                op: "villages",
                streets: toml_edit::Table::new(),
            };
            for (key, attribute) in &marker.attributes {
                match (*key, attribute) {
                    ("name", Attribute::Text(name)) => seat.streets["name"] = name.into(),
                    ("population", &Attribute::Integer(people)) => {
                        (seat.population, seat.streets["population"]) =
                            (people as usize, people.into())
                    }
                    _ => {}
                }
            }
            seat.streets["center"] = toml_edit::Array::from_iter(marker.position_m).into();
            (seat.streets["roads"], seat.streets["salt"]) =
                (format!("{node}.roads").into(), (marker.id as i64).into());
            seat
        };
        Ok(markers.iter().find(|marker| marker.id == square.id()).map(seat))
    }
}
