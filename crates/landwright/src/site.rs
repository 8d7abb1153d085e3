//! The recipe of a place that an atlas marks.

mod region;
mod town;
mod village;

use crate::{Recipe, World};
use landwright_core::{Error, Location, Result};
use landwright_export::Exportable;
use landwright_society::SiteKind;
use landwright_society::history::{Event, Subject};
use landwright_society::region::{closest_m, lesser_place_m};
use toml_edit::{DocumentMut, Item, TableLike};

/// The first node of a recipe that has this op.
fn node_of<'a>(recipe: &'a DocumentMut, op: &str) -> Option<&'a dyn TableLike> {
    let mut nodes =
        recipe.get("nodes")?.as_table_like()?.iter().filter_map(|(_, node)| node.as_table_like());
    nodes.find(|node| node.get("op").and_then(|own| own.as_str()) == Some(op))
}

/// Tables join key by key, and any other value takes the place of what is there.
fn merge(into: &mut dyn TableLike, changes: &dyn TableLike) {
    for (key, change) in changes.iter() {
        match (into.get_mut(key).and_then(Item::as_table_like_mut), change.as_table_like()) {
            (Some(old), Some(new)) => merge(old, new),
            _ => {
                let mut value = change.clone().into_value().expect("a key has a value");
                value.decor_mut().clear();
                into.insert(key, value.into());
            }
        }
    }
}

/// As the atlas makes it.
struct Site {
    /// The one that its changes stand under, or would.
    key: String,
    name: String,
    seed: u64,
    recipe: Recipe,
}

impl Site {
    fn document(&self) -> DocumentMut {
        self.recipe.inner.settled(self.seed)
    }
}

/// What the editor shows of a site.
#[doc(hidden)]
pub struct SiteText {
    /// Under `[sites]`.
    pub key: String,
    pub name: String,
    pub recipe: String,
}

/// Ids that a message lists.
const MOST_LISTED: usize = 12;

impl World {
    /// The recipe that builds the town of a settlement, or the level of a ruin or a cave, by its id in the gazetteer.
    /// That may be `ruin-1230045`, the number alone, or the key of the edit that added it.
    ///
    /// It has the changes that stand under `[sites.ID]`.
    pub fn site(&self, id: &str) -> Result<Recipe> {
        let site = self.find_site(id)?;
        let recipe = match self.changed_site(&site)? {
            Some(text) => Recipe {
                inner: landwright_graph::Recipe::parse(
                    &format!("the recipe of {id}"),
                    text.as_bytes(),
                )?,
                ..site.recipe
            },
            None => site.recipe,
        };
        Ok(self.derived(recipe))
    }

    #[doc(hidden)]
    pub fn site_text(&self, id: &str) -> Result<SiteText> {
        let site = self.find_site(id)?;
        let recipe = self.changed_site(&site)?.unwrap_or_else(|| site.document().to_string());
        Ok(SiteText { key: site.key, name: site.name, recipe })
    }

    /// With the overrides written in.
    fn site_changes(&self) -> Item {
        self.recipe.inner.settled(0).remove("sites").unwrap_or_default()
    }

    /// A note for each table under `[sites]` that names no place. Those of a planet would each need their region.
    #[doc(hidden)]
    pub fn orphaned_sites(&self) -> Result<Vec<String>> {
        let (changes, mut notes) = (self.site_changes(), Vec::new());
        let tables = changes.as_table_like().filter(|_| self.evaluator.frame().planet.is_none());
        for (key, _) in tables.into_iter().flat_map(TableLike::iter) {
            let is_known = match self.work(|| self.land().atlas())? {
                Some((_, atlas)) => {
                    atlas.society.site_called(key).is_some()
                        || atlas.society.settlement_called(key).is_some()
                }
                None => self.village(key)?.is_some(),
            };
            notes.extend((!is_known).then(|| {
                format!("`sites.{key}` changes nothing, since this world has no such place; use an id from the gazetteer")
            }));
        }
        Ok(notes)
    }

    pub(crate) fn land(&self) -> Exportable<'_> {
        Exportable {
            sources: &self.sources,
            evaluator: &self.evaluator,
            engine: &self.engine,
            sites: None,
        }
    }

    fn changed_site(&self, site: &Site) -> Result<Option<String>> {
        self.recipe.inner.table("sites")?.table(&site.key)?;
        Ok(self.site_changes().get(&site.key).and_then(Item::as_table_like).map(|changes| {
            let mut document = site.document();
            merge(document.as_table_mut(), changes);
            document.to_string()
        }))
    }

    /// Under `[sites]`, a place may go by anything that `--site` calls it.
    fn key_among_sites(&self, usual: String, is_own: impl Fn(&str) -> bool) -> Result<String> {
        let changes = self.site_changes();
        let mut keys = changes
            .as_table_like()
            .into_iter()
            .flat_map(TableLike::iter)
            .map(|(key, _)| key)
            .filter(|key| is_own(key));
        match (keys.next(), keys.next()) {
            (Some(first), Some(second)) => Err(Error::input(
                format!("`sites.{first}` and `sites.{second}` are the same place"),
                "join the two tables",
            )),
            (key, _) => Ok(key.map_or(usual, String::from)),
        }
    }

    fn find_site(&self, id: &str) -> Result<Site> {
        let town = |key: String, name: &str, recipe| Site {
            key,
            name: name.into(),
            seed: self.evaluator.graph().seed,
            recipe,
        };
        let land = self.land();
        let (named, at) = (self.work(|| land.atlas())?, Location::named(format!("--site {id}")));
        let Some((port, atlas)) = &named else {
            if let Some(seat) = self.village(id)? {
                return Ok(town(
                    id.trim().into(),
                    "",
                    self.town(id, seat).map_err(|error| error.at(at))?,
                ));
            }
            let help = match self.evaluator.graph().number_of("villages", "spacing") {
                Some(_) => "use an id from the gazetteer or settlements.geojson of the same seed",
                None => "use the preset `atlas`, or add a `settlements` or a `sites` node",
            };
            return Err(Error::input(format!("this world has no site `{id}`"), help).at(at));
        };
        let society = &atlas.society;
        if let Some(site) = society.site_called(id) {
            let mut recipe = Recipe::preset(site.kind.preset())?.seed(site.seed);
            if let Some(index) = society
                .sites
                .iter()
                .position(|own| own.id == site.id)
                .filter(|_| site.kind == SiteKind::Ruin)
            {
                let history = land.history(atlas);
                let told = |event: &Event| format!("Year {}", event.dated(society, &history));
                let past = Vec::from_iter(history.of(Subject::Site(index)).map(told)).join(" ");
                recipe = recipe
                    .set(&format!("theme={}", history.themes[index]))?
                    .set(&format!("stocked.past={}", toml_edit::Value::from(past)))?;
            }
            if !site.name.text().is_empty() {
                recipe = recipe
                    .set(&format!("level.title={}", toml_edit::Value::from(site.name.text())))?;
            }
            return Ok(Site {
                key: self.key_among_sites(site.key(), |key| {
                    society.site_called(key).is_some_and(|own| own.id == site.id)
                })?,
                name: site.name.text().into(),
                seed: site.seed,
                recipe,
            });
        }
        let settlement = society.settlement_called(id);
        if let Some(planet) = self.evaluator.frame().sphere() {
            let lesser = || lesser_place_m(planet, id.trim().rsplit('-').next()?.parse().ok()?);
            if let Some((middle_m, extent_m)) =
                settlement.map(|own| (own.position_m, closest_m(planet))).or_else(lesser)
            {
                let region = self.with_recipe(
                    &self
                        .region(port, planet.degrees(middle_m), extent_m)
                        .map_err(|error| error.at(at))?,
                )?;
                return region.find_site(&settlement.map_or(id.into(), |own| own.id.to_string()));
            }
        }
        if let Some(settlement) = settlement {
            let recipe =
                self.town(id, town::Seat::of(port, settlement)).map_err(|error| error.at(at))?;
            let is_own = |key: &str| {
                society.site_called(key).is_none()
                    && society.settlement_called(key).is_some_and(|own| own.id == settlement.id)
            };
            let key = self.key_among_sites(settlement.id.to_string(), is_own)?;
            return Ok(town(key, settlement.name.text(), recipe));
        }
        let towns = society
            .settlements
            .iter()
            .filter(|own| !own.is_abroad)
            .take(MOST_LISTED / 2)
            .map(|own| own.id.to_string());
        let ids = Vec::from_iter(
            towns.chain(society.sites.iter().map(|site| site.key())).take(MOST_LISTED),
        );
        let help =
            format!("use an id from the gazetteer of the same seed, such as {}", ids.join(", "));
        Err(Error::input(format!("this world has no site `{id}`"), help).at(at))
    }
}
