//! A society as points, lines and polygons with attributes.

use crate::territory::Territories;
use crate::{Site, Society, Survey};
use landwright_core::{Attribute, Marker, Path, Paths, Region, Regions};
use landwright_geometry::line::length;

type Attributes = Vec<(&'static str, Attribute)>;

pub(crate) fn text(name: &'static str, text: impl ToString) -> (&'static str, Attribute) {
    (name, Attribute::Text(text.to_string()))
}

pub(crate) fn whole(name: &'static str, number: u64) -> (&'static str, Attribute) {
    (name, Attribute::Integer(number as i64))
}

/// Each piece of each owner's land. The largest has the owner's id, and each next adds 2⁴⁰ to that.
fn regions(
    (survey, society): (&Survey, &Society),
    owners: Vec<(u64, Attributes)>,
    owner: impl Fn(usize) -> Option<usize>,
) -> Regions {
    let built_on = std::collections::BTreeSet::from_iter(
        society.settlements.iter().flat_map(|own| own.precinct(survey.cells)),
    );
    let territories = Territories::new(survey.cells, owners.len(), |cell| {
        owner(cell).filter(|_| survey.is_land(cell) || built_on.contains(&cell))
    });
    let pieces = |(number, (id, attributes)): (usize, (u64, Attributes))| {
        let mut polygons = territories.polygons(number);
        let area = |rings: &Vec<Vec<_>>| landwright_geometry::line::area_and_centroid(&rings[0]).0;
        polygons.sort_by(|a, b| area(b).total_cmp(&area(a)));
        (0..).zip(polygons).map(move |(piece, rings): (u64, _)| Region {
            id: id + (piece << 40),
            rings,
            attributes: attributes.clone(),
        })
    };
    Regions(owners.into_iter().enumerate().flat_map(pieces).collect())
}

impl Society {
    /// The longitude and the latitude of a place, if the world is a planet.
    fn degrees(&self, position_m: landwright_core::Point) -> Attributes {
        let degrees = self.planet.into_iter().flat_map(|planet| planet.degrees(position_m));
        ["lon", "lat"]
            .into_iter()
            .zip(degrees.map(|degrees| Attribute::Number(degrees as f32)))
            .collect()
    }

    pub fn markers(&self, survey: &Survey) -> Vec<Marker> {
        let marker = |settlement: &crate::Settlement| {
            let mut attributes = vec![
                text("name", settlement.name.text()),
                text("kind", settlement.rank),
                whole("population", settlement.population.into()),
                whole("landmass", u64::from(survey.landmass_of[settlement.cell]) + 1),
                whole("port", settlement.anchorage.is_some().into()),
                text("reason", settlement.reason),
            ];
            attributes.extend(self.degrees(settlement.position_m));
            if let Some(province) = self.province_at(settlement.cell) {
                attributes.extend([
                    whole("realm", self.realms[province.realm].id),
                    whole("province", self.settlements[province.seat].id),
                ]);
            }
            attributes.extend(
                self.cultures
                    .first()
                    .map(|_| whole("culture", self.culture_at(settlement.home) as u64 + 1)),
            );
            Marker {
                id: settlement.id,
                position_m: settlement.position_m,
                height_m: settlement.ground_m(survey),
                attributes,
            }
        };
        self.settlements.iter().filter(|own| !own.is_abroad).map(marker).collect()
    }

    pub fn site_markers(&self, survey: &Survey) -> Vec<Marker> {
        let marker = |site: &Site| {
            let position_m = site.position_m;
            let mut attributes = vec![
                text("name", site.name.text()),
                text("kind", site.kind),
                text("preset", site.kind.preset()),
                whole("seed", site.seed),
                text("key", site.word.clone().unwrap_or_else(|| site.key())),
            ];
            attributes.extend(self.degrees(position_m));
            Marker { id: site.id, position_m, height_m: survey.top_at(position_m), attributes }
        };
        self.sites.iter().map(marker).collect()
    }

    pub fn road_lines(&self) -> Paths {
        let path = |road: &crate::Road| {
            let [from, to] = road.ends.map(|end| self.settlements[end].id);
            let length_m =
                length(&road.vertices.iter().map(|vertex| vertex.position_m).collect::<Vec<_>>());
            let attributes = [
                whole("from", from),
                whole("to", to),
                text("kind", road.kind),
                whole("length_m", length_m.round() as u64),
                whole("bridges", road.bridges as u64),
                whole("fords", road.fords as u64),
            ];
            Path {
                id: self.road_id(road),
                vertices: road.vertices.clone(),
                attributes: attributes
                    .into_iter()
                    .chain(road.name.iter().map(|name| text("name", name)))
                    .collect(),
            }
        };
        Paths(self.roads.iter().map(path).collect())
    }

    pub fn realm_regions(&self, survey: &Survey) -> Regions {
        let owners = self.realms.iter().map(|realm| {
            let colour = text("color", landwright_core::hex(realm.colour));
            let capital = whole("capital", self.settlements[realm.capital].id);
            (
                realm.id,
                vec![
                    whole("realm", realm.id),
                    text("name", realm.name.text()),
                    text("title", realm.full_name()),
                    capital,
                    colour,
                ],
            )
        });
        regions((survey, self), owners.collect(), |cell| Some(self.province_at(cell)?.realm))
    }

    pub fn province_regions(&self, survey: &Survey) -> Regions {
        let owners = self.provinces.iter().map(|province| {
            let id = self.settlements[province.seat].id;
            (
                id,
                vec![
                    whole("province", id),
                    text("name", province.name.text()),
                    whole("realm", self.realms[province.realm].id),
                ],
            )
        });
        regions((survey, self), owners.collect(), |cell| {
            self.province_at(cell).map(|_| self.province_of[cell] as usize)
        })
    }

    pub fn culture_regions(&self, survey: &Survey) -> Regions {
        let owners = (1..).zip(&self.cultures).map(|(id, culture)| {
            (
                id,
                vec![
                    whole("culture", id),
                    text("name", culture.name.text()),
                    text("language", &culture.language),
                ],
            )
        });
        regions((survey, self), owners.collect(), |cell| {
            self.cultures.first().map(|_| self.culture_at(cell))
        })
    }
}
