//! `streets`: a town's streets and lots.

use super::{BOUNDED, areas};
use crate::shared::halved_to;
use glam::DVec2;
use landwright_core::{Attribute, Grid, Path, Paths, Point, Raster, Result, Segment, hash};
use landwright_field::{Engine, Field, Stage};
use landwright_graph::{Areas, Atlas, Build, Context, Frame, Lines, Seed, Settled, node};
use landwright_models::bearing;
use landwright_society::{RoadKind, Settlement};
use landwright_towns::{Land, Plan, Street, Town, rim_m};
use std::sync::Arc;

const MOST_PEOPLE: u32 = 100_000;

/// The most that the cells measure on which the land is read.
const CELL_M: f64 = 2.0;

node! {
    /// Lays out a town: main roads, streets, lanes and bridges that follow the land, and zoned lots along them.
    ///
    /// With an `atlas` and a `settlement`, it takes its place, land, name, size and roads from those. See docs/towns.md.
    pub struct Streets("streets", Global(BOUNDED)) {
        /// The ground. Left out, it is the atlas's.
        height: Option<Field> => unit("m"),
        /// The depth of water. Left out, it is the atlas's, or all ground below 0 is sea.
        water: Option<Field> => unit("m"),
        /// From `settlements`, or a later stage.
        atlas: Option<Arc<Atlas>>,
        /// The id of one of its settlements.
        settlement: Option<usize> => hard(0, 1e15),
        /// The market square. Left out, it is the settlement's place, or else level ground by water.
        center: Option<[f64; 2]> => unit("m") hard(-1e8, 2e8),
        /// It sets the town's area. Left out, it is the settlement's, or 2500.
        population: Option<usize> => usual(100, 20_000) hard(1, MOST_PEOPLE),
        /// Left out, it is the settlement's.
        name: Option<String> => one_line(),
        /// From 0 for a medieval town to 1 for a grid.
        order: f64 = 0 => hard(0, 1),
        /// That of the grid's streets, clockwise from north. Left out, it is drawn by chance.
        bearing: Option<f32> => unit("°") hard(0, 360),
        /// The usual distance between streets.
        block: f64 = 60 => unit("m") usual(45, 100) hard(35, 200),
        /// The greatest rise of any street, for each metre.
        max_grade: f64 = 0.14 => usual(0.06, 0.2) hard(0.01, 1),
        /// Roads for its main roads to meet, besides the atlas's.
        roads: Option<Lines>,
        /// The number of main roads, if no road leads here.
        gates: usize = 4 => hard(1, 12),
        /// Nodes with the same salt draw the same random numbers. Left out, it is the node's name.
        salt: Seed,
    }
    outputs {
        /// For `buildings`.
        town: Settled,
        /// Lines with their heights, each with its `kind`, `width_m` and `bridges`.
        streets: Lines,
        /// Each with its `zone`, the id of its `street`, and its `frontage_m`.
        lots: Areas,
        /// The ground, with cuttings and banks under the streets.
        height: Field,
        /// The depth of water, as it came.
        water: Field,
        /// The share of the ground that is street or square.
        paved: Field,
        /// The share of it that is trodden yard.
        yards: Field,
        /// The distance from the centre, over the town's radius.
        far: Field,
    }
    example example!(r#"
        [outputs]
        paved = "lanes"
        streets = "lanes"
        lots = "lanes"
    "#)
}

impl Streets {
    fn settlement(&self, cx: &Context) -> Result<Option<&Settlement>> {
        let Some(id) = self.settlement else { return Ok(None) };
        let found = self
            .atlas
            .as_ref()
            .and_then(|atlas| Some(&atlas.society.settlements[atlas.society.find(id as u64)?]));
        found.map(Some).ok_or_else(|| {
            cx.invalid(
                "settlement",
                format!("there is no settlement {id}"),
                "give it an `atlas`, and an id from that one's gazetteer",
            )
        })
    }

    fn roads(&self, grid: &Grid, engine: &Engine) -> Result<Vec<Segment>> {
        let stretches = self
            .atlas
            .iter()
            .flat_map(|atlas| &atlas.society.stretches)
            .filter(|stretch| stretch.kind != RoadKind::Sea);
        let mut roads: Vec<Segment> = stretches
            .flat_map(|stretch| {
                stretch.vertices.windows(2).map(|pair| Segment { from: pair[0], to: pair[1] })
            })
            .collect();
        if let Some(lines) = &self.roads {
            roads.extend(lines.near(grid, 0.0, engine)?.0.iter().flat_map(Path::segments));
        }
        // They are drawn as far as a picture of the town shows them.
        let [low, high] = grid.padded(2000).bounds_m();
        Ok(roads
            .iter()
            .filter_map(|road| {
                road.within(low, high)
                    .map(|[from, to]| Segment { from: road.at(from), to: road.at(to) })
            })
            .collect())
    }
}

/// The size at which a town reads the world, and the corners of the land that its main roads reach.
pub fn town_bounds(frame: &Frame, centre_m: Point, population: usize) -> (usize, [Point; 2]) {
    let rim_m = rim_m(population.min(MOST_PEOPLE as usize)) + 60.0;
    let size = (frame.extent_m[0] / halved_to(frame, CELL_M).spacing_m).round() as usize;
    (size, [-rim_m, rim_m].map(|off_m| centre_m.map(|at| at + off_m)))
}

fn land_on(grid: Grid, [height, water]: &[Field; 2], engine: &Engine) -> Result<Land> {
    engine
        .sample([height, water], &grid)
        .map(|[height_m, water_m]| Land::new(grid, height_m, water_m))
}

impl Build for Streets {
    type Output = (Settled, Lines, Areas, Field, Field, Field, Field, Field);

    fn build(self, cx: &Context) -> Result<Self::Output> {
        cx.takes_as_flat();
        let (settlement, atlas) = (self.settlement(cx)?, self.atlas.as_deref());
        let height =
            self.height.clone().or(atlas.map(|atlas| atlas.height.clone())).ok_or_else(|| {
                cx.invalid("height", "`streets` has no ground", "give it a `height` or an `atlas`")
            })?;
        let water = self
            .water
            .clone()
            .or(atlas.map(|atlas| atlas.water.clone()))
            .unwrap_or_else(|| cx.frame.sea_depth(&height));
        let people =
            self.population.or(settlement.map(|own| own.population as usize)).unwrap_or(2500);
        if people > MOST_PEOPLE as usize {
            cx.note(format!("only the middle of the town is built, for {MOST_PEOPLE} people"));
        }
        let seed = hash::derive(self.salt.0, settlement.map_or(0, |own| own.id));
        let axis = bearing(
            self.bearing.map_or(90.0 * hash::unit(seed), |degrees| 90.0 - degrees).to_radians(),
        )
        .as_dvec2()
        .normalize();
        let mut plan = Plan {
            centre: DVec2::ZERO,
            population: people.min(MOST_PEOPLE as usize),
            order: self.order,
            axis,
            block_m: self.block,
            grade: self.max_grade,
            gates: self.gates,
            seed,
        };
        let fields = [height, water];
        plan.centre = match self.center.or(settlement.map(|own| own.position_m)) {
            Some(centre_m) => centre_m.into(),
            None => {
                let lattice = halved_to(
                    cx.frame,
                    (cx.frame.extent_m[0].max(cx.frame.extent_m[1]) / 512.0).max(CELL_M),
                );
                land_on(Grid::around(lattice, [[0.0; 2], cx.frame.extent_m]), &fields, cx.engine)?
                    .best_site(plan.radius_m())
            }
        };
        let grid = Grid::around(
            halved_to(cx.frame, CELL_M),
            town_bounds(cx.frame, plan.centre.into(), people).1,
        );
        let mut land = land_on(grid, &fields, cx.engine)?;
        let mut town = Town::lay_out(&plan, &land, &self.roads(&grid, cx.engine)?)?;
        town.name =
            self.name.clone().or(settlement.map(|own| own.name.text().into())).unwrap_or_default();
        town.population = people;
        land.height_m = Arc::new(town.graded(&grid, &land.height_m, &land.water_m));
        cx.holds(3 * land.height_m.bytes());

        let path = |(street, id): (&Street, u64)| {
            let bridges = street.is_bridge.chunk_by(|a, b| a == b).filter(|run| run[0]).count();
            let attributes = vec![
                ("kind", Attribute::Text(street.kind.to_string())),
                ("width_m", Attribute::Number(street.kind.width_m() as f32)),
                ("bridges", Attribute::Integer(bridges as i64)),
            ];
            Path { id, vertices: street.vertices.clone(), attributes }
        };
        let lines = Arc::new(Paths(town.streets.iter().zip(1..).map(path).collect()));
        let lots = areas(town.lots.iter().map(|lot| {
            let frontage_m = lot.frontage[0].distance(lot.frontage[1]) as f32;
            (
                &lot.ring[..],
                vec![
                    ("zone", Attribute::Text(lot.zone.to_string())),
                    ("street", Attribute::Integer(lot.street as i64 + 1)),
                    ("frontage_m", Attribute::Number(frontage_m)),
                ],
            )
        }));
        let [east, north] = [0, 1].map(|axis| Field::position(axis) - town.centre[axis] as f32);
        let (far, town) = (east.hypot(&north) * (1.0 / town.radius_m) as f32, Arc::new(town));
        let ([graded], [paved, yards]) = (
            cx.stage(Grader(town.clone()), fields.to_vec()),
            cx.stage(Paver(town.clone()), Vec::new()),
        );
        let [_, water] = fields;
        Ok((
            Settled { town, land: Arc::new(land), model: Arc::default() },
            Arc::new(lines),
            lots,
            graded,
            water,
            paved,
            yards,
            far,
        ))
    }
}

struct Grader(Arc<Town>);

impl Stage for Grader {
    fn reach(&self, grid: &Grid) -> Grid {
        *grid
    }

    fn run(&self, grid: &Grid, inputs: &[Arc<Raster>], _: &Engine) -> Result<Vec<Raster>> {
        Ok(vec![self.0.graded(grid, &inputs[0], &inputs[1])])
    }
}

struct Paver(Arc<Town>);

impl Stage for Paver {
    fn reach(&self, grid: &Grid) -> Grid {
        *grid
    }

    fn run(&self, grid: &Grid, _: &[Arc<Raster>], _: &Engine) -> Result<Vec<Raster>> {
        Ok(self.0.surfaces(grid).into())
    }
}
