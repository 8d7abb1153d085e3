//! A town's streets, lots and buildings as lines and polygons.

use crate::{Street, Town};
use landwright_core::{Attribute, Path, Paths, Region, Regions, Vertex};

impl Town {
    pub fn street_lines(&self) -> Paths {
        let path = |(street, id): (&Street, u64)| {
            let bridges = street.is_bridge.chunk_by(|a, b| a == b).filter(|run| run[0]).count();
            let attributes = vec![
                ("kind", Attribute::Text(street.kind.to_string())),
                ("width_m", Attribute::Number(street.kind.width_m() as f32)),
                ("bridges", Attribute::Integer(bridges as i64)),
                ("name", Attribute::Text(street.name.clone())),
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
                ]
                .into_iter()
                .chain(
                    lot.district
                        .map(|own| ("district", Attribute::Text(self.districts[own].name.clone()))),
                )
                .collect(),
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
                ]
                .into_iter()
                .chain(
                    self.lots[building.lot]
                        .name
                        .clone()
                        .map(|name| ("name", Attribute::Text(name))),
                )
                .collect(),
            )
        }))
    }

    /// The walls, and the gates between them. Those of one ring join end to end, unless water lies between.
    pub fn wall_lines(&self, land: &crate::TownLand) -> Paths {
        let mut paths = Vec::new();
        for (defences, owner) in self.defences().into_iter().zip(["town", "castle"]) {
            let walls = defences.walls.iter().map(|line| ("wall", &line[..]));
            for (kind, line) in walls.chain(defences.gates.iter().map(|gate| ("gate", &gate.0[..])))
            {
                let vertex = |&at: &glam::DVec2| Vertex {
                    position_m: at.into(),
                    height_m: land.ground(at) as f32,
                    width_m: crate::WALL_M as f32,
                };
                let attributes = vec![
                    ("kind", Attribute::Text(kind.into())),
                    ("of", Attribute::Text(owner.into())),
                ];
                paths.push(Path {
                    id: paths.len() as u64 + 1,
                    vertices: line.iter().map(vertex).collect(),
                    attributes,
                });
            }
        }
        Paths(paths)
    }

    /// The towers, and all of the harbour.
    pub fn work_regions(&self) -> Regions {
        let towers = self
            .defences()
            .into_iter()
            .flat_map(|own| &own.towers)
            .map(|tower| ("tower", tower.ring()));
        let crate::Harbour { aprons, piers, ships, .. } = &self.harbour;
        let fixed = aprons
            .iter()
            .map(|ring| ("quay", ring.clone()))
            .chain(piers.iter().map(|ring| ("pier", ring.clone())));
        let all = Vec::from_iter(
            towers.chain(fixed).chain(ships.iter().map(|ship| ("ship", ship.hull()))),
        );
        areas(
            all.iter()
                .map(|(kind, ring)| (&ring[..], vec![("kind", Attribute::Text((*kind).into()))])),
        )
    }

    pub fn field_regions(&self) -> Regions {
        areas(self.fields.iter().map(|parcel| {
            (&parcel.ring[..], vec![("kind", Attribute::Text(parcel.crop.to_string()))])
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
