//! `scatter`: an ecosystem.

use super::plant::{MOST_SPECIES, built_in};
use super::stand::{Cover, Storey};
use crate::shared::{halved_to, own_noise};
use landwright_core::{Result, hash};
use landwright_field::Field;
use landwright_flora::{Ecosystem, Species};
use landwright_graph::{Build, Context, Flora, Lines, Plants, Seed, Settled, Stand, node};
use std::collections::BTreeSet;
use std::sync::Arc;

const TEMPERATE: [&str; 7] = ["spruce", "pine", "oak", "beech", "birch", "willow", "poplar"];

/// Each is worked out again for the shade on each one below it.
const MOST_STOREYS: usize = 4;

node! {
    /// One storey of an ecosystem: plants that keep their spacing, each of the species that suits its place best.
    ///
    /// That gives stands, clearings, riverside woods and a tree line. Nothing grows on water, roads or buildings. It is exact
    /// in any window, and on endless land. For shrubs and grass, add another `under` it. See docs/plants.md.
    pub struct Scatter("scatter", Local) {
        /// The ground.
        height: Field => unit("m"),
        /// The depth of water. Left out, all ground below 0 is sea.
        water: Option<Field> => unit("m"),
        /// Built-in species, as `plant` lists them. Left out with `flora`, they are seven temperate trees.
        species: Option<Vec<String>>,
        /// Species of your own, from `plant`.
        flora: Option<Flora>,
        /// The storey above, which shades this one and comes with it.
        under: Option<Plants>,
        /// The least distance between two plants.
        spacing: f64 = 4.5 => unit("m") usual(0.5, 12) hard(0.05, 10_000),
        /// The share of the places that may be taken.
        density: Field = 1 => hard(0, 1),
        /// About the share of the land that is left open.
        clearings: f32 = 0.35 => hard(0, 1),
        /// The width of stands and clearings.
        stand_size: f64 = 400 => unit("m") usual(30, 2000) hard(0.1, 1e7),
        /// The year's mean temperature. Left out, it is 13 °C at sea level, and falls with height.
        temperature: Option<Field> => unit("°C"),
        /// The year's rain.
        rain: Field = 1000 => unit("mm/yr") hard(0, 20_000),
        /// The depth of soil.
        soil: Field = 1 => unit("m"),
        /// The share of daylight, before any plant's shade.
        light: Field = 1 => hard(0, 1),
        /// Rivers to keep out of, even where they are narrower than a cell.
        rivers: Option<Lines>,
        /// Roads to keep off.
        roads: Option<Lines>,
        /// A town whose streets and buildings to keep off.
        town: Option<Settled>,
        /// The most that the cells measure on which the land is read. Left out, it is half the spacing, or 2 m if that is more.
        cell_size: Option<f64> => unit("m") usual(1, 10) hard(0.25, 1e5),
        /// Nodes with the same salt draw the same random numbers. Left out, it is the node's name.
        salt: Seed,
    }
    outputs {
        /// Each plant of this storey and of those above.
        plants: Plants,
        /// The share of this storey's places that are likely to be taken, at any size.
        cover: Field,
    }
    example r#"
        [world]
        extent = 600

        [nodes.hills]
        op = "simplex"
        wavelength = 500
        amplitude = 25

        [nodes.woods]
        op = "scatter"
        height = "hills + 12"
        stand_size = 150

        [outputs]
        cover = "woods"
        plants = "woods"
    "#
}

impl Scatter {
    fn species(&self, cx: &Context) -> Result<Vec<(Arc<Species>, f32)>> {
        let usual =
            TEMPERATE.into_iter().filter(|_| self.species.is_none() && !cx.is_given("flora"));
        let names = self
            .species
            .iter()
            .flatten()
            .map(String::as_str)
            .filter(|name| !name.trim().is_empty())
            .chain(usual);
        // A species looks the same in each storey.
        let built =
            |name: &str| Ok((Arc::new(Species::new(built_in(name, "species", cx)?, 0)), 1.0));
        let own = self.flora.iter().flat_map(|flora| flora.0.iter().cloned().map(Ok));
        let (all, mut seen) =
            (names.map(built).chain(own).collect::<Result<Vec<_>>>()?, BTreeSet::new());
        let above = || {
            self.under
                .iter()
                .flat_map(|above| &above.stands)
                .flat_map(|stand| &stand.ecosystem().species)
        };
        let is_repeated = |(own, _): &&(Arc<Species>, f32)| {
            !seen.insert(own.traits.name.to_lowercase())
                || above().any(|(other, _)| other.clashes_with(own))
        };
        if let Some((twice, _)) = all.iter().find(is_repeated) {
            return Err(cx.invalid(
                "species",
                format!("`{}` comes twice", twice.traits.name),
                "list each once, and name a `plant` unlike the others",
            ));
        }
        if all.len() > MOST_SPECIES || (all.is_empty() && !cx.is_given("flora")) {
            return Err(cx.invalid(
                "species",
                format!("there are {} species", all.len()),
                format!("list 1 to {MOST_SPECIES}"),
            ));
        }
        Ok(all)
    }
}

impl Build for Scatter {
    type Output = (Plants, Field);

    fn build(self, cx: &Context) -> Result<Self::Output> {
        cx.takes_as_flat();
        let ecosystem = Ecosystem {
            species: self.species(cx)?,
            spacing_m: self.spacing,
            clearings: self.clearings,
            seed: self.salt.0,
        };
        let mut stands = self.under.as_ref().map(|above| above.stands.clone()).unwrap_or_default();
        if stands.len() == MOST_STOREYS {
            return Err(cx.invalid(
                "under",
                "there are too many storeys",
                format!("use at most {MOST_STOREYS}"),
            ));
        }
        let noise = |draw: u64, wavelength_m: f64, octaves: usize| {
            own_noise(cx, (self.salt.0, draw), wavelength_m, octaves, 0.6)
        };
        let favours = ecosystem
            .species
            .iter()
            .map(|(own, _)| noise(hash::salted(1, &own.traits.name), 0.7 * self.stand_size, 2));
        let water = self.water.unwrap_or_else(|| cx.frame.sea_depth(&self.height));
        let warmth = self.temperature.unwrap_or_else(|| self.height.max(0.0) * -0.0065 + 13.0);
        let fields = [
            self.height.clone(),
            water,
            warmth,
            self.rain,
            self.soil,
            self.light,
            self.density,
            noise(0, self.stand_size, 5),
        ]
        .into_iter()
        .chain(favours)
        .collect();
        let lattice = halved_to(cx.frame, self.cell_size.unwrap_or((0.5 * self.spacing).max(2.0)));
        let town = self.town.map(|settled| settled.town);
        let storey = Arc::new(Storey {
            ecosystem,
            fields,
            lattice,
            rivers: self.rivers,
            roads: self.roads,
            town,
            above: stands.clone(),
            owner: cx.name(),
        });
        let [cover] = cx.stage(Cover(storey.clone()), storey.fields.clone());
        stands.push(storey as Arc<dyn Stand>);
        Ok((
            Plants {
                stands,
                height: self.height,
                cover: self.under.map_or(cover.clone(), |above| above.cover),
            },
            cover,
        ))
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        self.species(cx).map(drop)
    }
}
