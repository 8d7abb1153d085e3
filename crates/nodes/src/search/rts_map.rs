//! `rts_map`: fair maps for strategy games (Togelius, Preuss and Yannakakis 2010).

use super::{BOUNDED, run};
use crate::prelude::*;
use landwright_cartography::Fonts;
use landwright_cartography::finds::Front;
use landwright_cartography::map::Style;
use landwright_search::SampledInputs;
use landwright_search::arena::world::{balanced, ground};
use landwright_search::arena::{Arena, Ground, Rules};
use landwright_search::nsga::{Member, Nsga};
use landwright_search::walk::rise_at;
use rayon::prelude::*;

node! {
    /// A map for a strategy game that is fair to every player, yet neither a mirror nor a rotation of itself.
    ///
    /// NSGA-II moves hills, ponds, bases and resources, and trades fair bases against fair resources and
    /// asymmetry, by the lengths of real walks. In every map of the front, all sites can reach each other, and
    /// the players' walks to their resources agree within `tolerance`. See docs/search.md.
    pub struct RtsMap("rts_map", Global(BOUNDED)) {
        /// Each has one base.
        players: usize = 2 => hard(2, 8),
        /// For each player.
        resources: usize = 3 => usual(1, 4) hard(1, 8),
        /// Gaussian hills, of which some are ponds.
        hills: usize = 24 => usual(12, 40) hard(1, 64),
        /// The share of the map that can be walked, to within 0.05.
        open: f64 = 0.65 => usual(0.55, 0.8) hard(0.1, 1),
        /// By what share the players' walks to their nearest resource may differ, and to their second, and so on.
        tolerance: f64 = 0.04 => usual(0.02, 0.1) hard(0, 1),
        /// The steepest ground that can be walked.
        max_slope: f64 = 20 => unit("°") usual(10, 35) hard(0, 89),
        /// About the height of the highest hills. Left out, it is a twentieth of the world's width.
        relief: Option<f32> => unit("m") usual(20, 1000) hard(1e-3, 1e7),
        /// The map to give, by its number on the sheet. The first strikes the best balance.
        member: usize = 1 => usual(1, 20) hard(1, 500),
        /// More give fairer maps.
        generations: usize = 50 => usual(20, 300) hard(0, 100_000),
        /// The maps in each, and the most on the front.
        population: usize = 36 => usual(24, 100) hard(4, 500),
        /// Tiles across the world.
        resolution: usize = 96 => usual(64, 128) hard(16, 256),
        salt: Seed,
    }
    outputs {
        /// The ground, in metres. Ponds lie below 0.
        height: Field,
        /// 1 on the tiles that the players can reach.
        walkable: Field,
        /// The bases and the resources, with `kind`, `player` and `walk_m`, the walk from that player's base.
        sites: Points,
        /// A Tiled map, whose layer `floor` is what can be walked, and a picture with the sites.
        tiles: Tiles,
        /// A plot of the Pareto front.
        front: Map,
        /// A contact sheet of the Pareto front.
        sheet: Map,
    }
    example r#"
        [nodes.arena]
        op = "rts_map"
        resources = 2
        generations = 6
        population = 12
        resolution = 48

        [outputs]
        height = "arena"
        map = "arena.tiles"
        sites = "arena.sites"
    "#
}

impl RtsMap {
    /// The recipe that gives the maps of a generation.
    fn recipe(&self, generations: usize, cx: &Context) -> String {
        let Self {
            players,
            resources,
            hills,
            open,
            tolerance,
            max_slope,
            population,
            resolution,
            ..
        } = self;
        let ((seed, salt), name) = (cx.seeding(), toml_edit::Key::new(cx.name().replace('/', "_")));
        format!(
            "# The maps of an unfinished search. Built into the same folder, it needs no search.\nformat = 1\nseed = \"{seed}\"\n\n\
             [world]\nextent = {:?}\n\n[nodes.{name}]\nop = \"rts_map\"\nplayers = {players}\nresources = {resources}\nhills = {hills}\n\
             open = {open}\ntolerance = {tolerance}\nmax_slope = {max_slope}\nrelief = {}\ngenerations = {generations}\n\
             population = {population}\nresolution = {resolution}\nsalt = {}\n\n[outputs]\nheight = \"{name}\"\n\
             map = \"{name}.tiles\"\nsites = \"{name}.sites\"\nfront = \"{name}.front\"\nsheet = \"{name}.sheet\"\n",
            cx.frame.extent_m,
            self.relief_m(cx),
            toml_edit::Value::from(salt),
        )
    }

    fn relief_m(&self, cx: &Context) -> f32 {
        self.relief.unwrap_or(cx.frame.extent_m[0] as f32 / 20.0)
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        if self.member > self.population {
            let message =
                format!("a front has no more maps than its population of {}", self.population);
            return Err(cx.invalid("member", message, "use a lower number, or raise `population`"));
        }
        super::check_size(cx, self.resolution, self.generations * self.population)
    }

    fn build(self, cx: &Context) -> Result<Outputs> {
        let Self {
            players, resources, hills, open, tolerance, population, salt: Seed(seed), ..
        } = self;
        let (name, relief_m, fields) = (cx.name(), self.relief_m(cx), ground(seed, cx));
        let rules = Rules {
            players,
            resources,
            hills,
            relief_m,
            max_rise: rise_at(self.max_slope),
            open,
            tolerance,
        };
        let grid = cx.frame.grid(self.resolution);
        let arena = Arena { rules, canvas: SampledInputs::new(&fields, grid, cx.engine)? };
        let search = Nsga {
            seed,
            genes: rules.genes(),
            population,
            score: |genes: &[f64]| arena.score(genes),
        };
        let settings = format!("{:?}", (rules, seed, population, self.resolution));
        let members =
            run(cx, &name, settings, self.generations).finish(&search, |generation, _| {
                cx.engine
                    .store
                    .iter()
                    .try_for_each(|store| store.show(&name, &self.recipe(generation, cx)))
            })?;

        let built = |Member { genes, .. }: &Member| {
            Ok(arena.map(genes)?.map(|map| (map, rules.terrain(genes, &Ground::of(&fields)))))
        };
        let maps = balanced(&members).into_par_iter().map(built).collect::<Result<Vec<_>>>()?;
        let front = Arc::new(Front {
            maps: maps.into_iter().flatten().collect(),
            extent_m: cx.frame.extent_m,
            relief_m,
        });
        let (member, count) = (self.member - 1, front.maps.len());
        let Some((map, height)) = front.maps.get(member) else {
            return Err(if count == 0 {
                let help = "raise `generations`, `resolution` or `tolerance`, ask for fewer `resources`, or bring `open` and `relief` nearer their defaults";
                cx.invalid("generations", "the search found no map that keeps every rule", help)
            } else {
                let help = format!("use 1 to {count}");
                cx.invalid("member", format!("the front has only {count} maps"), help)
            });
        };
        cx.holds(count * 5 * grid.rect.area());

        let walkable = cx.layer(grid, map.floor.mask(), Resampling::Peaks);
        let (plotted, shown, fonts) =
            (front.clone(), front.clone(), || Fonts::new(Style::Political, None));
        Ok(Outputs {
            height: height.clone(),
            walkable,
            sites: map.markers(&grid).into(),
            tiles: Tiles { front: front.clone(), member },
            front: Map(Arc::new(move |order| order.print(&plotted.plot(member, &fonts()), 2070))),
            sheet: Map(Arc::new(move |order| {
                shown
                    .sheet(&fonts(), order.engine)
                    .and_then(|sheet| order.print(&sheet, sheet.longer() as usize))
            })),
        })
    }
}
