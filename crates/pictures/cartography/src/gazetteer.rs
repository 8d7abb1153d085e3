//! A list of places, as CSV and as Markdown.

use landwright_core::{Error, Grid, Place, Point, Result};
use landwright_society::{LandmarkKind, Settlement, Site, Society, Survey};
use std::collections::BTreeSet;

const COLUMNS: [&str; 12] = [
    "kind",
    "id",
    "name",
    "population",
    "realm",
    "province",
    "culture",
    "x",
    "y",
    "height_m",
    "port",
    "roads_to",
];

/// The places within one window.
pub struct Gazetteer<'a> {
    pub survey: &'a Survey,
    pub society: &'a Society,
    pub window: &'a Grid,
    pub place: &'a Place,
    /// Left out, it is the world's name.
    pub title: Option<&'a str>,
    pub uses_miles: bool,
}

/// A spreadsheet would run a cell that starts like a formula.
fn inert(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.into() }
}

/// With no mark that Markdown or HTML would act on.
pub fn plain(text: &str) -> String {
    let letter = |letter: char| match letter {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        _ if "\\`*_[]|#~$!".contains(letter) => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    text.chars().map(letter).collect()
}

impl Gazetteer<'_> {
    /// Each with the names of those that it has a road to.
    fn settlements(&self) -> impl Iterator<Item = (&Settlement, Vec<&str>)> {
        let all = &self.society.settlements;
        let mut links = vec![BTreeSet::new(); all.len()];
        let is_shown = |own: &Settlement| !own.is_minor() || self.survey.is_regional(self.window);
        for [from, to] in self
            .society
            .roads
            .iter()
            .map(|road| road.ends)
            .filter(|ends| ends.iter().all(|&end| is_shown(&all[end])))
        {
            links[from].insert(all[to].name.text());
            links[to].insert(all[from].name.text());
        }
        all.iter()
            .zip(links)
            .filter(move |(settlement, _)| {
                is_shown(settlement) && self.window.holds(settlement.position_m)
            })
            .map(|(settlement, links)| (settlement, Vec::from_iter(links)))
    }

    /// Its realm, its province and its culture.
    fn owners(&self, cell: usize, home: usize) -> [&str; 3] {
        let society = self.society;
        let culture = society.cultures.get(society.culture_at(home)).map(|culture| &culture.name);
        [
            society.realm_at(cell).map(|realm| &realm.name),
            society.province_at(cell).map(|province| &province.name),
            culture,
        ]
        .map(|name| name.map_or("", |name| name.text()))
    }

    /// With a byte-order mark, without which Excel misreads accents.
    pub fn csv(&self) -> Result<Vec<u8>> {
        let located = |position_m: Point, height_m: f32| {
            let [x, y] = self.place.project(position_m);
            [x, y, height_m.into()].map(|number| (number.round() as i64).to_string())
        };
        let mut rows = vec![COLUMNS.map(String::from).to_vec()];
        for (settlement, links) in self.settlements() {
            let head = [
                settlement.rank.to_string(),
                settlement.id.to_string(),
                inert(settlement.name.text()),
                settlement.population.to_string(),
            ];
            let tail = [
                if settlement.anchorage.is_some() { "yes" } else { "no" }.into(),
                inert(&links.join("; ")),
            ];
            rows.push(
                [
                    &head[..],
                    &self.owners(settlement.cell, settlement.home).map(inert),
                    &located(settlement.position_m, settlement.ground_m(self.survey)),
                    &tail,
                ]
                .concat(),
            );
        }
        let landmarks = self.society.landmarks.iter().map(|own| {
            let place = (own.cell, self.survey.cells.position_m(own.cell));
            (own.kind.to_string(), own.id, &own.name, place, own.kind == LandmarkKind::Sea)
        });
        let sites = self.society.sites.iter().map(|own| {
            (own.kind.to_string(), own.id, &own.name, (own.cell, own.position_m), false)
        });
        for (kind, id, name, (cell, position_m), is_sea) in landmarks.chain(sites) {
            let head = [kind, id.to_string(), inert(name.text()), String::new()];
            let owners = if is_sea { [""; 3] } else { self.owners(cell, cell) };
            if self.window.holds(position_m) {
                rows.push(
                    [
                        &head[..],
                        &owners.map(inert),
                        &located(position_m, self.survey.top_at(position_m)),
                        &[String::new(), String::new()],
                    ]
                    .concat(),
                );
            }
        }
        let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
        let written = rows
            .iter()
            .try_for_each(|row| writer.write_record(row))
            .ok()
            .and_then(|()| writer.into_inner().ok());
        written.ok_or_else(|| Error::failure("cannot write the gazetteer"))
    }

    pub fn markdown(&self) -> String {
        let (society, settlements) = (self.society, self.settlements().collect::<Vec<_>>());
        let [(long_m, long), (short_m, short)] = landwright_core::lengths::units(self.uses_miles);
        let mut text = format!(
            "# A gazetteer of {}\n",
            plain(
                self.title
                    .or(Some(society.name.text()))
                    .filter(|name| !name.is_empty())
                    .unwrap_or("the land")
            )
        );
        for realm in society.realms.iter().map(Some).chain([None]) {
            let own: Vec<_> = settlements
                .iter()
                .filter(|(settlement, _)| {
                    society.realm_at(settlement.cell).map(|realm| realm.id)
                        == realm.map(|realm| realm.id)
                })
                .collect();
            if own.is_empty() {
                continue;
            }
            let people: u64 =
                own.iter().map(|(settlement, _)| u64::from(settlement.population)).sum();
            let ruler = realm.map_or(String::new(), |realm| {
                format!(
                    "It is ruled from {}. ",
                    plain(society.settlements[realm.capital].name.text())
                )
            });
            text += &format!(
                "\n## {}\n\n{ruler}{people} people live in these settlements.\n\n",
                realm.map_or("Settlements".into(), |realm| plain(&realm.full_name()))
            );
            text += "| Name | Kind | People | Province | Culture | Height | Roads to | Id |\n|---|---|--:|---|---|--:|---|---|\n";
            for (settlement, links) in own {
                let [_, province, culture] =
                    self.owners(settlement.cell, settlement.home).map(plain);
                let name = plain(settlement.name.text());
                let port = if settlement.anchorage.is_some() { ", port" } else { "" };
                let Settlement { rank, population, id, .. } = settlement;
                text += &format!(
                    "| {name} | {rank}{port} | {population} | {province} | {culture} | {:.0} {short} | {} | {id} |\n",
                    f64::from(settlement.ground_m(self.survey)) / short_m,
                    plain(&links.join(", "))
                );
            }
        }
        let shown: Vec<_> = society
            .landmarks
            .iter()
            .filter(|landmark| self.window.holds(self.survey.cells.position_m(landmark.cell)))
            .collect();
        if !shown.is_empty() {
            text += "\n## Land and water\n\n| Name | Kind | Size | Id |\n|---|---|--:|---|\n";
        }
        for landmark in shown {
            let size = if landmark.kind == LandmarkKind::River {
                format!("{:.1} {long}", landmark.size / long_m)
            } else {
                format!("{:.1} {long}²", landmark.size / (long_m * long_m))
            };
            text += &format!(
                "| {} | {} | {size} | {1}-{} |\n",
                plain(landmark.name.text()),
                landmark.kind,
                landmark.id
            );
        }
        text + &self.sites()
    }

    fn sites(&self) -> String {
        let shown = self.society.sites.iter().filter(|site| self.window.holds(site.position_m));
        let row = |site: &Site| {
            format!(
                "| {} | {} | {} | {} |\n",
                plain(site.name.text()),
                site.kind,
                plain(self.owners(site.cell, site.cell)[0]),
                site.key()
            )
        };
        match shown.map(row).collect::<String>() {
            rows if rows.is_empty() => rows,
            rows => format!(
                "\n## Ruins and caves\n\nTo build the level of one, add `--site ID` to the command.\n\n| Name | Kind | Realm | Id |\n|---|---|---|---|\n{rows}"
            ),
        }
    }
}
