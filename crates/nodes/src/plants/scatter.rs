//! `scatter`: an ecosystem.

use crate::prelude::*;
use landwright_flora::{Coverage, Ecosystem, Flora, Plants, Species, Stand, choose_species};
use landwright_graph::halved_to;
use landwright_towns::Settled;

/// Each is worked out again for the shade on each one below it.
const MOST_STOREYS: usize = 4;

node! {
    /// One storey of an ecosystem: plants that keep their spacing, each of the species that suits its place best.
    ///
    /// That gives stands, clearings, riverside woods and a tree line. Nothing grows on water, roads or buildings. It is exact
    /// in any window, and on endless land. For shrubs and grass, add another `under` it. See docs/plants.md.
    pub struct Scatter("scatter", Local) {
        _land: Land,
        /// The ground.
        height: Field => unit("m"),
        /// The depth of water. Left out, all ground below 0 is sea.
        water: GivenWater => unit("m"),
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
        /// From 0, where plants are spread evenly, to 1, where they stand only in clumps.
        clumping: f32 = 0 => hard(0, 1),
        /// The width of a clump. Left out, it is five times the spacing.
        clump_size: Option<f64> => unit("m") usual(2, 50) hard(0.1, 1e6),
        /// From 0, where they stand upright, to 1, where they stand square on the ground, as stones and logs do.
        tilt: f32 = 0 => hard(0, 1),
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
        choose_species(self.species.as_deref(), self.flora.as_ref(), self.under.as_ref(), cx)
    }

    fn build(self, cx: &Context) -> Result<Outputs> {
        cx.takes_as_flat();
        let ecosystem = Ecosystem {
            species: self.species(cx)?,
            spacing_m: self.spacing,
            clearings: self.clearings,
            tilt: self.tilt,
            seed: self.salt.0,
        };
        let mut stands = self.under.as_ref().map(|above| above.stands.clone()).unwrap_or_default();
        if stands.len() == MOST_STOREYS {
            let help = format!("use at most {MOST_STOREYS}");
            return Err(cx.invalid("under", "there are too many storeys", help));
        }
        let noise = |draw: u64, wavelength_m: f64, octaves: usize| {
            cx.own_noise((self.salt.0, draw), wavelength_m, octaves, 0.6)
        };
        let favours = ecosystem
            .species
            .iter()
            .map(|(own, _)| noise(hash::salted(1, &own.traits.name), 0.7 * self.stand_size, 2));
        let water = self.water.on(&self.height, cx.frame).depth().clone();
        let warmth = self.temperature.unwrap_or_else(|| self.height.max(0.0) * -0.0065 + 13.0);
        let clumps =
            noise(1, 2.0 * self.clump_size.unwrap_or(5.0 * self.spacing), 2).smoothstep(0.05, 0.3);
        let density = if self.clumping > 0.0 {
            self.density * Field::from(1.0).mix(&clumps, &self.clumping.into())
        } else {
            self.density
        };
        let home = self.height.home();
        let fields = [
            self.height.clone(),
            water,
            warmth,
            self.rain,
            self.soil,
            self.light,
            density,
            noise(0, self.stand_size, 5),
        ]
        .into_iter()
        .chain(favours)
        .collect();
        let widest_m = self.cell_size.unwrap_or((0.5 * self.spacing).max(2.0));
        // Cells that are a little finer than a simulation's would need four times its detail.
        let lattice =
            home.map_or(cx.frame.halved_to(widest_m), |home| halved_to(home.lattice, widest_m));
        let towns = self.town.iter().flat_map(Settled::towns).cloned().collect();
        let storey = Arc::new(Stand {
            ecosystem,
            fields,
            lattice,
            rivers: self.rivers,
            roads: self.roads,
            towns,
            above: stands.clone(),
            owner: cx.name(),
        });
        let [cover] = cx.stage(Coverage(storey.clone()), storey.fields.clone());
        stands.push(storey);
        Ok(Outputs {
            plants: Plants {
                stands,
                height: self.height,
                cover: self.under.map_or(cover.clone(), |above| above.cover),
            },
            cover,
        })
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        self.species(cx).map(drop)
    }
}
