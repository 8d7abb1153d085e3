//! What the guide says of each place.

use landwright_core::lengths::units;
use landwright_core::{Grid, Point};
use landwright_geometry::line::{distance, length};
use landwright_society::history::{Arms, Event, History, Subject};
use landwright_society::{Atlas, Rank, Reason, Road, RoadKind, Settlement, Society, Survey};

/// Words, or a link by its key and its words.
pub enum Span {
    Words(String),
    Link(String, String),
}

pub type Line = Vec<Span>;

pub struct Page {
    pub subject: Subject,
    pub key: String,
    pub name: String,
    pub kind: String,
    pub arms: Option<Arms>,
    /// Each has a heading, but for the first.
    pub parts: Vec<(&'static str, Vec<Line>)>,
    pub plan: Option<String>,
}

/// One edition, of the places in one window.
pub struct Book<'a> {
    survey: &'a Survey,
    pub society: &'a Society,
    history: &'a History,
    window: &'a Grid,
    pub is_masters: bool,
    pub units: [(f64, &'static str); 2],
}

fn words(text: impl ToString) -> Span {
    Span::Words(text.to_string())
}

fn listed(items: &[&str]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

pub fn length_m(road: &Road) -> f64 {
    length(&Vec::from_iter(road.vertices.iter().map(|vertex| vertex.position_m)))
}

impl<'a> Book<'a> {
    pub fn new(
        Atlas { survey, society, .. }: &'a Atlas,
        history: &'a History,
        window: &'a Grid,
        (is_masters, uses_miles): (bool, bool),
    ) -> Self {
        Self { survey, society, history, window, is_masters, units: units(uses_miles) }
    }

    pub fn position_m(&self, subject: Subject) -> Option<Point> {
        match subject {
            Subject::World | Subject::Realm(_) => None,
            Subject::Settlement(index) => Some(self.society.settlements[index].position_m),
            Subject::Site(index) => Some(self.society.sites[index].position_m),
            Subject::Sight(index) => {
                Some(self.survey.cells.position_m(self.history.sights[index].cell))
            }
        }
    }

    fn is_hidden(&self, subject: Subject) -> bool {
        !self.is_masters
            && self
                .history
                .notes
                .get(&subject.key(self.society, self.history))
                .is_some_and(|own| own.is_hidden)
    }

    /// Whether it has a page.
    pub fn has(&self, subject: Subject) -> bool {
        let is_shown = |own: &Settlement| {
            !own.is_abroad && (!own.is_minor() || self.survey.is_regional(self.window))
        };
        let is_known = !matches!(subject, Subject::Settlement(index) if !is_shown(&self.society.settlements[index]));
        is_known
            && !self.is_hidden(subject)
            && self.position_m(subject).is_none_or(|at| self.window.holds(at))
    }

    fn link(&self, subject: Subject) -> Span {
        let name = subject.name(self.society, self.history);
        if self.has(subject) {
            Span::Link(subject.key(self.society, self.history), name)
        } else {
            Span::Words(name)
        }
    }

    /// Each `*` stands for the next subject.
    fn line(&self, text: &str, subjects: &[Subject]) -> Line {
        let links = subjects.iter().map(|&subject| Some(self.link(subject))).chain([None]);
        text.split('*')
            .zip(links)
            .flat_map(|(part, link)| [words(part)].into_iter().chain(link))
            .collect()
    }

    fn far(&self, metres: f64) -> String {
        format!("{:.0} {}", (metres / self.units[0].0).max(1.0), self.units[0].1)
    }

    fn chronicle<'e>(&self, events: impl Iterator<Item = &'e Event>) -> (&'static str, Vec<Line>) {
        let told =
            events.filter(|event| !event.subjects.iter().any(|&subject| self.is_hidden(subject)));
        (
            "History",
            told.map(|event| {
                self.line(&format!("{}: {}", event.year, event.text), &event.subjects)
            })
            .collect(),
        )
    }

    fn realm_at(&self, cell: usize) -> Option<Subject> {
        self.society.province_at(cell).map(|province| Subject::Realm(province.realm))
    }

    pub fn towns(&self) -> impl Iterator<Item = (Subject, &'a Settlement)> {
        (0..)
            .map(Subject::Settlement)
            .zip(&self.society.settlements)
            .filter(|(subject, _)| self.has(*subject))
    }

    pub fn nearest_town(&self, at: Point) -> Option<(Subject, f64)> {
        self.towns()
            .map(|(subject, own)| (subject, distance(own.position_m, at)))
            .min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The sites and the sights, each with its cell.
    fn wilds(&self) -> impl Iterator<Item = (Subject, usize)> {
        let sites = self
            .society
            .sites
            .iter()
            .enumerate()
            .map(|(index, own)| (Subject::Site(index), own.cell));
        sites
            .chain(
                self.history
                    .sights
                    .iter()
                    .enumerate()
                    .map(|(index, own)| (Subject::Sight(index), own.cell)),
            )
            .filter(|(subject, _)| self.has(*subject))
    }

    fn kind(&self, subject: Subject) -> String {
        match subject {
            Subject::World => format!("in the year {}", self.history.year),
            Subject::Realm(_) => "realm".into(),
            Subject::Settlement(index) => self.society.settlements[index].rank.to_string(),
            Subject::Site(index) => self.society.sites[index].kind.to_string(),
            Subject::Sight(index) => self.history.sights[index].kind.into(),
        }
    }

    fn item(&self, subject: Subject) -> Line {
        vec![self.link(subject), words(format!(", {}", self.kind(subject)))]
    }

    fn world(&self) -> Vec<(&'static str, Vec<Line>)> {
        let faith = |(culture, own): (usize, &landwright_society::history::Faith)| {
            let people = self
                .society
                .cultures
                .get(culture)
                .map(|own| own.name.text())
                .filter(|name| !name.is_empty())
                .unwrap_or("land’s");
            vec![words(format!(
                "{} is the faith of the {people} people, who hold {} holy. {}",
                own.name, own.holy, own.custom
            ))]
        };
        let is_great = |event: &&Event| {
            event.kind != "founding"
                || matches!(event.subjects[0], Subject::Settlement(index) if self.society.settlements[index].rank == Rank::Capital)
        };
        let stateless = self
            .towns()
            .filter(|(_, own)| self.realm_at(own.cell).is_none())
            .map(|(subject, _)| subject);
        vec![
            ("", Vec::new()),
            (
                "Realms",
                (0..self.society.realms.len())
                    .map(|index| {
                        self.line(
                            "*, ruled from *",
                            &[
                                Subject::Realm(index),
                                Subject::Settlement(self.society.realms[index].capital),
                            ],
                        )
                    })
                    .collect(),
            ),
            ("Faiths", self.history.faiths.iter().enumerate().map(faith).collect()),
            self.chronicle(self.history.events.iter().filter(is_great)),
            (
                "Places of no realm",
                stateless
                    .chain(
                        self.wilds()
                            .filter(|&(_, cell)| self.realm_at(cell).is_none())
                            .map(|own| own.0),
                    )
                    .map(|own| self.item(own))
                    .collect(),
            ),
        ]
    }

    fn realm(&self, index: usize) -> Vec<(&'static str, Vec<Line>)> {
        let (realm, subject) = (&self.society.realms[index], Subject::Realm(index));
        let towns = Vec::from_iter(
            self.towns().filter(|(_, own)| self.realm_at(own.cell) == Some(subject)),
        );
        let people: u64 = towns.iter().map(|(_, own)| u64::from(own.population)).sum();
        let faith = &self.history.faiths
            [self.society.culture_at(self.society.settlements[realm.capital].home)];
        let mut about = vec![words(realm.full_name())];
        about.extend(self.line(&format!(" is ruled from *. {people} people live in its {} settlements on this map. Its rulers follow ", towns.len()), &[Subject::Settlement(realm.capital)]));
        about.push(words(format!("{}.", faith.name)));
        let neighbours = self.history.relations.iter().filter(|(pair, _)| pair.contains(&index));
        vec![
            ("", vec![about]),
            (
                "Neighbours",
                neighbours
                    .map(|([a, b], relation)| {
                        self.line(&format!("*: {relation}"), &[Subject::Realm(a + b - index)])
                    })
                    .collect(),
            ),
            self.chronicle(self.history.of(subject)),
            ("Settlements", towns.iter().map(|&(town, _)| self.item(town)).collect()),
            (
                "Sites and landmarks",
                self.wilds()
                    .filter(|&(_, cell)| self.realm_at(cell) == Some(subject))
                    .map(|(own, _)| self.item(own))
                    .collect(),
            ),
        ]
    }

    fn settlement(&self, index: usize) -> Vec<(&'static str, Vec<Line>)> {
        let (own, goods, [_, (unit_m, unit)]) =
            (&self.society.settlements[index], &self.history.goods[index], self.units);
        let stands = match own.reason {
            _ if own.anchorage.is_some() => "It is a port, and stands",
            Reason::Crossing => "It stands at a river crossing,",
            Reason::Height => "It stands on a hill,",
            _ => "It stands",
        };
        let realm = Vec::from_iter(self.realm_at(own.cell));
        let text = format!(
            "A {} of {} people{}. {stands} {:.0} {unit} above the sea.",
            own.rank,
            own.population,
            if realm.is_empty() { "" } else { " in *" },
            f64::from(own.ground_m(self.survey)) / unit_m
        );
        let living = if goods.is_empty() {
            String::new()
        } else {
            format!("It lives by {}. ", listed(goods))
        };
        let faith = &self.history.faiths[self.society.culture_at(own.home)];
        let way = |road: &Road| {
            let other = road.ends[0] + road.ends[1] - index;
            let lacked = |ours: &[&'static str], theirs: &[&str]| {
                Vec::from_iter(ours.iter().copied().filter(|good| !theirs.contains(good)))
            };
            let trade = [
                ("sends", lacked(goods, &self.history.goods[other])),
                ("gets", lacked(&self.history.goods[other], goods)),
            ];
            let trade = String::from_iter(
                trade
                    .iter()
                    .filter(|(_, goods)| !goods.is_empty())
                    .map(|(verb, goods)| format!("; {verb} {}", listed(goods))),
            );
            let by = if road.kind == RoadKind::Sea { "sea".into() } else { road.kind.to_string() };
            self.has(Subject::Settlement(other)).then(|| {
                self.line(
                    &format!("*: {} by {by}{trade}", self.far(length_m(road))),
                    &[Subject::Settlement(other)],
                )
            })
        };
        let is_near = |&(subject, _): &(Subject, usize)| {
            self.position_m(subject)
                .and_then(|at| self.nearest_town(at))
                .is_some_and(|town| town.0 == Subject::Settlement(index))
        };
        vec![
            (
                "",
                vec![
                    self.line(&text, &realm),
                    vec![words(format!("{living}Its people follow {}.", faith.name))],
                ],
            ),
            self.chronicle(self.history.of(Subject::Settlement(index))),
            (
                "Roads and trade",
                self.society
                    .roads
                    .iter()
                    .filter(|road| road.ends.contains(&index))
                    .filter_map(way)
                    .collect(),
            ),
            (
                "Nearby",
                self.wilds().filter(is_near).map(|(subject, _)| self.item(subject)).collect(),
            ),
        ]
    }

    fn wild(&self, subject: Subject, cell: usize) -> Vec<(&'static str, Vec<Line>)> {
        let about = match subject {
            Subject::Sight(index) => vec![vec![words(self.history.sights[index].text)]],
            _ => Vec::new(),
        };
        let town = self.position_m(subject).and_then(|at| self.nearest_town(at));
        let near = town.map(|(town, away_m)| {
            self.line(&format!("It lies {} from *.", self.far(away_m)), &[town])
        });
        let realm = self.realm_at(cell).map(|realm| self.line("It is in *.", &[realm]));
        vec![
            ("", about.into_iter().chain(near).chain(realm).collect()),
            self.chronicle(self.history.of(subject)),
        ]
    }

    /// The world's first.
    pub fn pages(&self, title: Option<&str>) -> Vec<Page> {
        let realms = (0..self.society.realms.len()).map(|index| {
            (Subject::Realm(index), Some(self.history.realm_arms[index]), self.realm(index))
        });
        let towns = (0..self.society.settlements.len())
            .filter(|&index| self.has(Subject::Settlement(index)));
        let towns = towns.map(|index| {
            (Subject::Settlement(index), Some(self.history.arms[index]), self.settlement(index))
        });
        let wilds = self.wilds().map(|(subject, cell)| (subject, None, self.wild(subject, cell)));
        let page = |(subject, arms, mut parts): (Subject, _, Vec<(_, Vec<Line>)>)| {
            let key = subject.key(self.society, self.history);
            if let Some(own) = self.history.notes.get(&key) {
                let lines = |text: &Option<String>| {
                    Vec::from_iter(
                        text.iter()
                            .flat_map(|text| text.lines())
                            .filter(|line| !line.trim().is_empty())
                            .map(|line| vec![words(line.trim())]),
                    )
                };
                parts[0].1.extend(lines(&own.note));
                let hidden = own
                    .is_hidden
                    .then(|| vec![words("The players’ edition does not have this place.")]);
                parts.insert(
                    1,
                    (
                        "Secret",
                        lines(&own.secret)
                            .into_iter()
                            .chain(hidden)
                            .filter(|_| self.is_masters)
                            .collect(),
                    ),
                );
            }
            parts.retain(|(_, lines)| !lines.is_empty());
            let name = title
                .filter(|_| subject == Subject::World)
                .map_or_else(|| subject.name(self.society, self.history), String::from);
            Page { subject, key, name, kind: self.kind(subject), arms, parts, plan: None }
        };
        [(Subject::World, None, self.world())]
            .into_iter()
            .chain(realms)
            .chain(towns)
            .chain(wilds)
            .map(page)
            .collect()
    }
}
