//! Worlds that are a planet, or a flat region of one.

use crate::argument::{as_number, pair};
use crate::document::Table;
use crate::settings::WorldSettings;
use crate::{Frame, Graph, Reach, Type, Value};
use landwright_core::{Place, Planet, Result};
use landwright_field::{Field, Unary};
use std::f32::consts::{FRAC_PI_2, PI};

const RADIUS_M: (f64, f64) = (100.0, 1.5e7);

/// A region's width where the recipe gives none, over the planet's radius: 1,000 km on Earth.
const USUAL_REGION: f64 = 0.157;

/// The radius and the centre in `[world]`.
pub(crate) fn settings(world: &Table) -> Result<(Option<f64>, Option<[f64; 2]>)> {
    let Some(planet) = world.get("planet") else {
        let alone = |centre: &crate::document::Entry| {
            let help = "add `planet = 6371000`, its radius in metres";
            centre.key_at.error("`center` is a place on a planet, and this world is flat", help)
        };
        return world.get("center").map_or(Ok((None, None)), |centre| Err(alone(centre)));
    };
    let radius_m = planet
        .item
        .as_value()
        .and_then(as_number)
        .filter(|radius_m| (RADIUS_M.0..=RADIUS_M.1).contains(radius_m));
    let radius_m = radius_m.ok_or_else(|| {
        planet.expected(&format!("its radius, from {} to {} metres", RADIUS_M.0, RADIUS_M.1))
    })?;
    if let Some(endless) = world.get("endless").filter(|entry| entry.item.as_bool() == Some(true)) {
        return Err(endless.at.error("a planet cannot be endless", "remove `endless` or `planet`"));
    }
    let Some(centre) = world.get("center") else {
        return match world.get("extent").or(world.get("margin")) {
            Some(entry) => Err(entry.key_at.error(
                format!("a whole planet has no `{}`", entry.key),
                "remove it, or add `center = [longitude, latitude]` for a flat region",
            )),
            None => Ok((Some(radius_m), None)),
        };
    };
    let place = pair(centre, Some((-360.0, 360.0)))?;
    if !centre.item.is_array() || place[1].abs() > 90.0 {
        return Err(
            centre.expected("[longitude, latitude] in degrees, with a latitude from -90 to 90")
        );
    }
    match world.get("extent") {
        Some(extent) if pair(extent, None)?.iter().any(|&side| side > 2.0 * radius_m) => {
            let help = format!("use at most {} m", 2.0 * radius_m);
            Err(extent.at.error("a flat region this wide would be too distorted", help))
        }
        _ => Ok((Some(radius_m), Some(place))),
    }
}

impl WorldSettings {
    /// The frame of the whole planet, and that of the region if there is one.
    pub(crate) fn planet_frames(&self) -> Option<(Frame, Option<Frame>)> {
        let planet = Planet::whole(self.radius_m?);
        // Its middle lies at 0° N 0° E.
        let place =
            Some(Place { corner: planet.extent_m().map(|side| -0.5 * side), ..Place::default() });
        let whole =
            Frame { extent_m: planet.extent_m(), planet: Some(planet), place, ..Frame::DEFAULT };
        let extent_m = self.extent_m.unwrap_or([USUAL_REGION * planet.radius_m; 2]);
        let region = |centre| {
            let planet = Some(planet.region(centre, extent_m.map(|side| 0.5 * side)));
            // As on the whole planet, all ground at or below 0 is sea.
            Frame {
                extent_m,
                planet,
                margin_m: self.margin_m,
                has_inland_seas: true,
                ..Frame::DEFAULT
            }
        };
        Some((whole, self.centre.map(region)))
    }
}

/// The three coordinates of each place on a whole planet's map, from its centre.
pub(crate) fn surface_m(planet: Planet) -> [Field; 3] {
    let radius_m = planet.radius_m as f32;
    let [longitude, latitude] =
        [(0, PI), (1, FRAC_PI_2)].map(|(axis, start)| Field::position(axis) / radius_m - start);
    let out_m = latitude.unary(Unary::Cos) * radius_m;
    [
        &out_m * longitude.unary(Unary::Cos),
        &out_m * longitude.unary(Unary::Sin),
        latitude.unary(Unary::Sin) * radius_m,
    ]
}

/// Where the world is a region: the nodes that run on the whole planet, and the way from there.
pub(crate) struct Globe {
    pub frame: Frame,
    pub holds: Vec<bool>,
    offsets_m: [Field; 2],
}

impl Globe {
    pub fn new(graph: &Graph, frame: Frame, region: Planet) -> Result<Self> {
        let mut holds = vec![true; graph.nodes.len()];
        let refuse = |node: usize, kind: Type| {
            let node = &graph.nodes[node];
            let message = format!(
                "`{}` runs on the whole planet, and its {} cannot be carried to a region",
                node.name, kind.name
            );
            node.at.error(
                message,
                "give it an input that comes from `amplify`, so that it runs on the region",
            )
        };
        for index in graph.order(0..graph.nodes.len())? {
            let node = &graph.nodes[index];
            let links: Vec<_> = node.settings.iter().flat_map(|setting| setting.links()).collect();
            holds[index] =
                node.spec.reach != Reach::Flat && links.iter().all(|link| holds[link.node]);
            for link in links.iter().filter(|link| holds[link.node] && !holds[index]) {
                let kind = graph.nodes[link.node].spec.outputs[link.port].kind;
                if !kind.is_sampled {
                    return Err(refuse(link.node, kind));
                }
            }
        }
        if let Some(output) = graph
            .outputs
            .iter()
            .chain(&graph.exported)
            .find(|output| holds[output.link.node] && !output.kind.is_sampled)
        {
            return Err(refuse(output.link.node, output.kind));
        }
        let whole = Planet::whole(region.radius_m);
        let offset_m = |axis: usize| {
            Field::function(move |point| {
                (whole.position_m(region.direction(point))[axis] - point[axis]) as f32
            })
        };
        Ok(Self { frame, holds, offsets_m: [0, 1].map(offset_m) })
    }

    /// A value of the whole planet, on the region's map.
    pub fn carry(&self, value: Value) -> Value {
        value.map_fields(|field, _| {
            if field.as_constant().is_some() {
                field.clone()
            } else {
                field.warped(self.offsets_m.clone())
            }
        })
    }
}
