//! The species that a recipe names or shapes.

use crate::{Flora, Habit, Plants, Species, Traits};
use landwright_core::{Result, suggest};
use landwright_graph::Context;
use landwright_models::Model;
use std::collections::BTreeSet;
use std::sync::Arc;

/// In one storey.
const MOST_SPECIES: usize = 32;

/// An old plant of the user's own.
pub const MOST_TRIANGLES: usize = 200_000;

const TEMPERATE: [&str; 7] = ["spruce", "pine", "oak", "beech", "birch", "willow", "poplar"];

pub fn built_in(name: &str, param: &str, cx: &Context) -> Result<Traits> {
    Traits::built_in(&name.trim().to_lowercase()).ok_or_else(|| {
        let help = suggest(name.trim(), Traits::names());
        cx.invalid(param, format!("there is no species `{}`", name.trim()), help)
    })
}

impl Traits {
    /// With a model of the user's own, whose width gives the spread unless that is set.
    pub fn with_model(self, model: &Arc<Model>, spread: Option<f32>, cx: &Context) -> Result<Self> {
        let [low, high] = model.bounds();
        if model.triangles.len() > MOST_TRIANGLES
            || high.z < 1e-3 * (high - low).max_element() + 1e-6
        {
            let message = "this model is too large or too flat for a plant";
            let help = format!("let it grow upward, with at most {MOST_TRIANGLES} triangles");
            return Err(cx.invalid("model", message, help));
        }
        let spread =
            spread.unwrap_or((0.5 * (high - low).truncate().max_element() / high.z).min(2.0));
        Ok(Self { shape: Habit::Given(model.clone()), variants: 1, spread, ..self })
    }
}

/// Those of one storey, each with its abundance: built-in ones by their names, and then the user's own.
pub fn choose_species(
    names: Option<&[String]>,
    own: Option<&Flora>,
    under: Option<&Plants>,
    cx: &Context,
) -> Result<Vec<(Arc<Species>, f32)>> {
    let usual = TEMPERATE.into_iter().filter(|_| names.is_none() && !cx.is_given("flora"));
    let names = names
        .into_iter()
        .flatten()
        .map(String::as_str)
        .filter(|name| !name.trim().is_empty())
        .chain(usual);
    // A species looks the same in each storey.
    let built = |name: &str| Ok((Arc::new(Species::new(built_in(name, "species", cx)?, 0)), 1.0));
    let own = own.iter().flat_map(|flora| flora.0.iter().cloned().map(Ok));
    let all = names.map(built).chain(own).collect::<Result<Vec<_>>>()?;
    let mut seen = BTreeSet::new();
    let above =
        || under.iter().flat_map(|above| &above.stands).flat_map(|stand| &stand.ecosystem.species);
    let is_repeated = |(own, _): &&(Arc<Species>, f32)| {
        !seen.insert(own.traits.name.to_lowercase())
            || above().any(|(other, _)| other.clashes_with(own))
    };
    if let Some((twice, _)) = all.iter().find(is_repeated) {
        let help = "list each once, and name a `plant` unlike the others";
        return Err(cx.invalid("species", format!("`{}` comes twice", twice.traits.name), help));
    }
    if all.len() > MOST_SPECIES || (all.is_empty() && !cx.is_given("flora")) {
        let help = format!("list 1 to {MOST_SPECIES}");
        return Err(cx.invalid("species", format!("there are {} species", all.len()), help));
    }
    Ok(all)
}
