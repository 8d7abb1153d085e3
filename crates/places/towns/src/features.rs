//! A town's streets, lots and buildings as lines and polygons.

use crate::{Street, Town};
use landwright_core::{Attribute, Path, Paths, Region, Regions};
impl Town {
    pub fn street_lines(&self) -> Paths {
        let path = |(street, id): (&Street, u64)| {
            let bridges = street.is_bridge.chunk_by(|a, b| a == b).filter(|run| run[0]).count();
            let attributes = vec![
                ("kind", Attribute::Text(street.kind.to_string())),
                ("width_m", Attribute::Number(street.kind.width_m() as f32)),
                ("bridges", Attribute::Integer(bridges as i64)),
            ];
            Path { id, vertices: street.vertices.clone(), attributes }
        };
        Paths(self.streets.iter().zip(1..).map(path).collect())
    }

    pub fn lot_regions(&self) -> Regions {
        areas(self.lots.iter().map(|lot| {
            let frontage_m = lot.frontage[0].distance(lot.frontage[1]) as f32;
            (
                &lot.ring[..],
                vec![
                    ("zone", Attribute::Text(lot.zone.to_string())),
                    ("street", Attribute::Integer(lot.street as i64 + 1)),
                    ("frontage_m", Attribute::Number(frontage_m)),
                ],
            )
        }))
    }

    pub fn footprints(&self) -> Regions {
        areas(self.buildings.iter().map(|building| {
            let lot = Attribute::Integer(building.lot as i64 + 1);
            let zone = Attribute::Text(self.lots[building.lot].zone.to_string());
            (
                &building.footprint[..],
                vec![
                    ("lot", lot),
                    ("zone", zone),
                    ("floor_m", Attribute::Number(building.floor_m)),
                    ("height_m", Attribute::Number(building.height_m)),
                ],
            )
        }))
    }
}

/// Polygons that are numbered from 1.
fn areas<'a>(
    all: impl Iterator<Item = (&'a [glam::DVec2], Vec<(&'static str, Attribute)>)>,
) -> Regions {
    let region = |((ring, attributes), id): ((&[glam::DVec2], _), u64)| Region {
        id,
        rings: vec![ring.iter().map(|&at| at.into()).collect()],
        attributes,
    };
    Regions(all.zip(1..).map(region).collect())
}
