//! Gathers what a battle map of open ground shows.

use crate::Exportable;
use glam::DVec2;
use landwright_cartography::battle::{Battlefield, Growth, Thing};
use landwright_core::{Error, Grid, Path, Point, Raster, Result, Segment, hash};
use landwright_field::Field;
use landwright_flora::{Habit, Plants, squares};
use landwright_geometry::line::{Pieces, between, distance};
use landwright_shading::materials::FOREST;
use landwright_society::{Atlas, Road, RoadKind};
use landwright_terrain::blur::smoothed;
use landwright_towns::{Charter, Settled, Town, Zone, rim_m};
use rayon::prelude::*;
use std::sync::Arc;

/// The ground is read on cells of at most this share of a square, and this far beyond the map.
const CELL_SHARE: f64 = 0.25;
const RIM_M: f64 = 12.0;

/// A crown is drawn this much smaller than it is, so that the ground shows under a wood.
const CROWN: f64 = 0.7;

/// The north-west corner of some squares, their number and their width.
#[derive(Clone, Copy)]
pub(crate) struct Squares {
    pub corner_m: Point,
    pub count: [usize; 2],
    pub square_m: f64,
}

impl Squares {
    pub fn around([x, y]: Point, count: [usize; 2], square_m: f64) -> Self {
        Self {
            corner_m: [x - 0.5 * count[0] as f64 * square_m, y + 0.5 * count[1] as f64 * square_m],
            count,
            square_m,
        }
    }

    /// A town lays its own streets. So those on its centre go to the nearest door, and others within it to the nearest bridge.
    fn in_town(&self, town: &Town) -> Option<Self> {
        let [low, high] = self.bounds_m(0.0).map(DVec2::from);
        let away_m = |at: &DVec2| at.distance(low.midpoint(high));
        let houses = town.buildings.iter().filter(|own| town.lots[own.lot].zone != Zone::Square);
        let pieces = town.streets.iter().flat_map(|street| street.pieces());
        let places: Vec<DVec2> = match away_m(&town.centre) {
            ..RIM_M => houses.map(|own| own.footprint[0].midpoint(own.footprint[1])).collect(),
            off_m if off_m < rim_m(town.population) => pieces
                .filter(|(_, is_bridge)| *is_bridge)
                .map(|(piece, _)| piece.at(0.5).position_m.into())
                .collect(),
            _ => Vec::new(),
        };
        let nearest = places.into_iter().min_by(|a, b| away_m(a).total_cmp(&away_m(b)))?;
        Some(Self::around(nearest.into(), self.count, self.square_m))
    }

    fn bounds_m(&self, rim_m: f64) -> [Point; 2] {
        let ([west, north], [width_m, height_m]) =
            (self.corner_m, self.count.map(|count| count as f64 * self.square_m));
        [[west - rim_m, north - height_m - rim_m], [west + width_m + rim_m, north + rim_m]]
    }
}

/// Gives the ground under the materials' road the cover beside it. A battle map draws its own, and a town moves that.
fn grow_over(road: &Raster, covers: &mut [Arc<Raster>], cell_m: f64) {
    /// About half the width of a road.
    const REACH_M: f64 = 3.0;
    if road.values.iter().all(|&share| share == 0.0) {
        return;
    }
    let open = road.mapped(|share| if share == 0.0 { 1.0 } else { 1e-6 });
    let weights = smoothed(&open, REACH_M / cell_m);
    covers.par_iter_mut().for_each(|cover| {
        let sums = smoothed(
            &Raster::from_fn(road.width, road.height, |x, y| cover.at(x, y) * open.at(x, y)),
            REACH_M / cell_m,
        );
        let grown = |x, y| {
            if road.at(x, y) == 0.0 { cover.at(x, y) } else { sums.at(x, y) / weights.at(x, y) }
        };
        *cover = Raster::from_fn(road.width, road.height, grown).into();
    });
}

impl Exportable<'_> {
    /// Where a road first crosses a river, outside a town if it can, as the finest cells have that.
    fn crossing_m(&self, atlas: &Atlas, road: &Road) -> Result<Option<Point>> {
        /// A river strays less than this many of the survey's cells on finer ones.
        const PLAY: f64 = 1.0;
        let line = Vec::from_iter(road.vertices.iter().map(|vertex| vertex.position_m));
        let met = |grid: &Grid| {
            let rivers = atlas.country.rivers.near(grid, 0.0, self.engine)?;
            let pieces = Pieces::new(
                rivers
                    .0
                    .iter()
                    .flat_map(Path::segments)
                    .map(|piece| [piece.from.position_m, piece.to.position_m]),
            );
            let places = line.windows(2).filter_map(|pair| {
                pieces
                    .crossings([pair[0], pair[1]])
                    .map(|(_, share)| share)
                    .min_by(f64::total_cmp)
                    .map(|share| between(pair[0], pair[1], share))
            });
            Result::Ok(Vec::from_iter(places.filter(|&at| grid.holds(at))))
        };
        let (mut grid, mut reach_m) =
            (atlas.survey.fine.grid, PLAY * atlas.survey.cells.spacing_m());
        let is_in_town =
            |&at: &Point| {
                atlas.society.settlements.iter().any(|own| {
                    distance(own.position_m, at) < rim_m(own.population as usize) + reach_m
                })
            };
        let mut found = met(&grid)?.into_iter().min_by_key(is_in_town);
        while let Some(near_m) = found.filter(|_| grid.spacing_m() > 1.0) {
            grid = Grid::around(
                grid.lattice.scaled(1.0 / 16.0),
                [-reach_m, reach_m].map(|off_m| near_m.map(|at| at + off_m)),
            );
            let Some(finer) = met(&grid)?
                .into_iter()
                .min_by(|&a, &b| distance(a, near_m).total_cmp(&distance(b, near_m)))
            else {
                break;
            };
            (found, reach_m) = (Some(finer), 8.0 * grid.spacing_m());
        }
        Ok(found)
    }

    /// The place of a settlement or a site, or where a road crosses a river; and whether a map may shift from there.
    pub(crate) fn place_of(&self, key: &str) -> Result<(Point, bool)> {
        let unknown = |message: String| {
            Error::input(
                message,
                "write the id or the name of a settlement, the id of a site, or that of a road over a river",
            )
        };
        let (_, atlas) = self
            .atlas()?
            .ok_or_else(|| unknown("`around` needs an atlas, and this recipe has none".into()))?;
        let society = &atlas.society;
        if let Some(place) = society
            .site_called(key)
            .map(|own| (own.position_m, false))
            .or(society.settlement_called(key).map(|own| (own.position_m, true)))
        {
            return Ok(place);
        }
        let is_named = |road: &&Road| {
            let [from, to] = road.ends.map(|end| &society.settlements[end]);
            let is_between = |(a, b): (&str, &str)| {
                [a, b].map(|end| society.settlement_called(end).map(|own| own.id))
                    == [Some(from.id), Some(to.id)]
            };
            let mut halves = key.match_indices('-').map(|(at, _)| (&key[..at], &key[at + 1..]));
            road.kind != RoadKind::Sea
                && (society.road_id(road).to_string() == key.trim()
                    || halves.any(|(a, b)| is_between((a, b)) || is_between((b, a))))
        };
        let road = society
            .roads
            .iter()
            .find(is_named)
            .ok_or_else(|| unknown(format!("this world has no place `{key}`")))?;
        self.crossing_m(&atlas, road)?
            .map(|position_m| (position_m, true))
            .ok_or_else(|| unknown(format!("the road `{key}` crosses no river")))
    }

    /// The recipe's own, and any other of its atlas that reaches the map, as `--site` builds that.
    fn towns_near(&self, atlas: Option<&Atlas>, [low, high]: [Point; 2]) -> Result<Vec<Arc<Town>>> {
        let mut towns = Vec::from_iter(self.town()?.iter().flat_map(Settled::towns).cloned());
        let (frame, seed) = (self.evaluator.frame(), self.evaluator.graph().seed);
        for (atlas, settlement) in atlas
            .iter()
            .flat_map(|atlas| atlas.society.settlements.iter().map(move |own| (atlas, own)))
        {
            let (at, rim_m) =
                (DVec2::from(settlement.position_m), rim_m(settlement.population as usize));
            let is_built = towns.iter().any(|town| {
                town.name == settlement.name.text() && town.centre.distance(at) < rim_m
            });
            if at.clamp(low.into(), high.into()).distance(at) < rim_m + 60.0
                && !is_built
                && !settlement.is_abroad
            {
                let charter =
                    Charter::of(atlas, settlement, (None, None), hash::salted(seed, "streets"));
                let fields = [atlas.country.height.clone(), atlas.country.water.depth().clone()];
                let Settled { town, land, .. } = Settled::found(
                    charter,
                    &fields,
                    |_| Ok(atlas.road_segments().collect()),
                    (frame, self.engine),
                )?;
                let mut town = Arc::unwrap_or_clone(town);
                town.raise(&town.style.grammar([])?, &land, hash::salted(seed, "houses"))?;
                towns.push(town.into());
            }
        }
        Ok(towns)
    }

    fn placed_plants(&self, plants: &Plants, bounds_m: [Point; 2]) -> Result<Vec<Thing>> {
        let mut things = Vec::new();
        for stand in &plants.stands {
            for block in squares(bounds_m, stand.block_m()) {
                things.extend(stand.within(block, self.engine)?.into_iter().map(|plant| {
                    let traits = &stand.ecosystem.species[usize::from(plant.species)].0.traits;
                    let kind = match traits.shape {
                        Habit::Rock | Habit::Log => Growth::Boulder,
                        Habit::Fern | Habit::Tuft { .. } => Growth::Tuft,
                        Habit::Spire => Growth::Conifer,
                        Habit::Palm => Growth::Palm,
                        Habit::Crown(_) if traits.height_m > 5.0 => Growth::Broadleaf,
                        _ => Growth::Bush,
                    };
                    Thing {
                        kind,
                        at: plant.position_m.into(),
                        radius_m: CROWN * f64::from(plant.crown_m),
                    }
                }));
            }
        }
        Ok(things)
    }

    /// Squares that `may_shift` do so within a town.
    pub(crate) fn battlefield(&self, squares: Squares, may_shift: bool) -> Result<Battlefield> {
        let (atlas, materials) = (self.atlas()?.map(|(_, atlas)| atlas), self.materials()?);
        let towns = self.towns_near(atlas.as_deref(), squares.bounds_m(RIM_M))?;
        let squares @ Squares { corner_m, count, square_m } = towns
            .iter()
            .filter(|_| may_shift)
            .find_map(|town| squares.in_town(town))
            .unwrap_or(squares);
        let bounds_m = squares.bounds_m(RIM_M);
        let (grid, atlas, shares) = (
            Grid::around(self.evaluator.frame().halved_to(CELL_SHARE * square_m), bounds_m),
            atlas.as_deref(),
            materials.basic_shares(),
        );
        let plants = self.plants()?;
        let woods: Field = atlas
            .filter(|_| plants.is_none())
            .map_or(shares[FOREST].clone(), |atlas| atlas.country.woods.smoothstep(0.49, 0.51));
        let fields = [
            &[self.height()?, self.water()?.depth().clone(), woods][..],
            materials.albedo(),
            &shares,
        ]
        .concat();
        let mut albedo = self.engine.sample_all(&fields, &grid)?;
        if let Some(road) = materials.find("road") {
            let [road] = self.engine.sample([&materials.shares()[road]], &grid)?;
            grow_over(&road, &mut albedo[3..], grid.spacing_m());
        }
        let shares = albedo.split_off(6);
        let [height_m, water_m, woods] = [(); 3].map(|()| albedo.remove(0));

        let mut roads = match (atlas, self.roads()?) {
            (Some(atlas), _) => Vec::from_iter(atlas.road_segments()),
            // A town's streets are among its own.
            (None, Some(lines)) => lines
                .near(&grid, RIM_M, self.engine)?
                .0
                .iter()
                .filter(|path| path.attribute("width_m").is_none() || towns.is_empty())
                .flat_map(Path::segments)
                .collect(),
            (None, None) => Vec::new(),
        };
        roads.retain(|road: &Segment| {
            road.from.width_m > 0.0 && road.within(bounds_m[0], bounds_m[1]).is_some()
        });
        roads = towns.iter().fold(roads, |roads, town| town.beyond_streets(&roads));
        let rivers = atlas.map(|atlas| atlas.country.rivers.clone()).or(self.rivers()?);
        let biome =
            atlas.and_then(|atlas| Some(atlas.survey.biome(atlas.survey.cells.under(corner_m)?)));
        Ok(Battlefield {
            corner_m,
            squares: count,
            square_m,
            grid,
            height_m,
            water_m,
            shares,
            albedo,
            woods,
            plants: plants.map(|plants| self.placed_plants(&plants, bounds_m)).transpose()?,
            usual_tree: match biome {
                Some("taiga" | "tundra" | "rock" | "ice") => Growth::Conifer,
                Some("desert" | "savanna" | "tropical_rainforest") => Growth::Palm,
                _ => Growth::Broadleaf,
            },
            rivers: rivers
                .map(|lines| lines.near(&grid, RIM_M, self.engine))
                .transpose()?
                .unwrap_or_default(),
            roads,
            towns,
            sites: atlas
                .iter()
                .flat_map(|atlas| &atlas.society.sites)
                .filter(|site| grid.holds(site.position_m))
                .cloned()
                .collect(),
            seed: self.evaluator.graph().seed,
        })
    }
}
