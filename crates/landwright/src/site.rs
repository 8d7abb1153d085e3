//! The recipe of a place that an atlas marks.

mod town;

use crate::{Recipe, World};
use landwright_core::{Attribute, Error, Location, Marker, Result};
use landwright_values::{Kind, Points};

/// Ids that a message lists.
const MOST_LISTED: usize = 12;

impl World {
    /// The recipe that builds the town of a settlement, or the level of a ruin or a cave, by its id in the gazetteer.
    /// That may be `ruin-1230045`, the number alone, or the key of the edit that added it.
    pub fn site(&self, id: &str) -> Result<Recipe> {
        self.site_recipe(id).map(|recipe| self.derived(recipe))
    }

    fn site_recipe(&self, id: &str) -> Result<Recipe> {
        let (graph, at) = (self.evaluator.graph(), Location::named(format!("--site {id}")));
        let mut sites: Vec<Marker> = Vec::new();
        // A later stage knows more of a site than the one that found it.
        for port in graph
            .ports
            .iter()
            .filter(|port| port.kind == Points::TYPE && port.name.ends_with(".sites"))
        {
            let value = self.work(|| self.evaluator.value(port, &self.engine))?;
            sites.extend(
                Points::from_value(&value).iter().flat_map(|markers| markers.iter().cloned()),
            );
        }
        let fact = |site: &Marker, key: &str| match site
            .attributes
            .iter()
            .find(|(name, _)| *name == key)
        {
            Some((_, Attribute::Text(text))) => text.clone(),
            Some((_, Attribute::Integer(number))) => number.to_string(),
            _ => String::new(),
        };
        let full_id = |site: &Marker| format!("{}-{}", fact(site, "kind"), site.id);
        let found = sites.iter().filter(|site| {
            [full_id(site), fact(site, "key"), site.id.to_string()]
                .iter()
                .any(|own| !own.is_empty() && own.eq_ignore_ascii_case(id.trim()))
        });
        let Some(site) = found.max_by_key(|site| !fact(site, "name").is_empty()) else {
            let atlas = self.atlas()?;
            if let Some(recipe) = atlas.as_ref().and_then(|atlas| self.town(id, atlas).transpose())
            {
                return recipe.map_err(|error| error.at(at));
            }
            let towns = atlas
                .iter()
                .flat_map(|(_, atlas)| atlas.society.settlements.iter().take(MOST_LISTED / 2));
            let ids: std::collections::BTreeSet<String> =
                towns.map(|town| town.id.to_string()).chain(sites.iter().map(full_id)).collect();
            let help = match ids.is_empty() {
                true => "use the preset `atlas`, or add a `settlements` or a `sites` node".into(),
                false => format!(
                    "use an id from the gazetteer of the same seed, such as {}",
                    Vec::from_iter(ids.into_iter().take(MOST_LISTED)).join(", ")
                ),
            };
            return Err(Error::input(format!("this world has no site `{id}`"), help).at(at));
        };
        let recipe = Recipe::preset(&fact(site, "preset"))?
            .seed(fact(site, "seed").parse().unwrap_or_default());
        match fact(site, "name") {
            name if name.is_empty() => Ok(recipe),
            name => recipe.set(&format!("level.title={}", toml_edit::Value::from(name))),
        }
    }
}
