//! People on a round island that is made here, with a lake in it.

use landwright_core::{Grid, Point, Raster};
use landwright_society::cells::SurveyCells;
use landwright_society::language::{Language, bundled};
use landwright_society::realms::Ruling;
use landwright_society::roads::{Building, Engineer, RoadGround, RoadStyle, Standard};
use landwright_society::settlements::{Settling, Weights};
use landwright_society::survey::{Samples, Vegetation};
use landwright_society::{Rank, Society, SurfaceKind, Survey};
use std::collections::BTreeSet;
use std::sync::Arc;

const CELLS: usize = 64;

fn is_sea([x, y]: Point) -> bool {
    libm::hypot(x - 32_000.0, y - 32_000.0) > 27_000.0
}

fn is_lake([x, y]: Point) -> bool {
    libm::hypot(x - 30_000.0, y - 36_000.0) < 6000.0
}

fn even(value: f32) -> Arc<Raster> {
    Raster::filled(CELLS, CELLS, value).into()
}

/// The lake stands at the sea's level.
fn survey() -> Survey {
    let cells = Grid::covering([64_000.0; 2], CELLS);
    let grid = cells.finer(2);
    let of = |value: fn(Point) -> f32| {
        Arc::new(Raster::from_fn(2 * CELLS, 2 * CELLS, |x, y| value(grid.position_of(x, y))))
    };
    let fine = Samples {
        grid,
        height_m: of(
            |at| if is_sea(at) || is_lake(at) { -10.0 } else { 20.0 + at[0] as f32 / 2000.0 },
        ),
        water_m: of(|at| 10.0 * f32::from(is_sea(at) || is_lake(at))),
        sea: of(|at| is_sea(at).into()),
        rivers: Arc::default(),
    };
    let cover = Vegetation {
        fertility: even(0.5),
        woods: even(0.0),
        biomes: even(0.0),
        wilds: even(0.0),
        legend: [].into(),
    };
    Survey::new(SurveyCells(cells), fine, cover, (&Default::default(), 500.0), None)
}

fn settled(survey: &Survey, seed: u64) -> Society {
    let weights = Weights {
        river: 1.0,
        harbour: 1.0,
        fertility: 1.0,
        flat: 1.0,
        spacing: 3.0,
        edge: 2.0,
        chance: 0.5,
    };
    let settling = Settling {
        count: 20,
        capitals: 3,
        towns: 5,
        largest: 20_000.0,
        variety: 0.0,
        weights,
        homeland: None,
        seed,
    };
    settling.settle(survey, &[]).unwrap().0
}

#[test]
fn a_lake_at_the_level_of_the_sea_is_a_lake() {
    let survey = survey();
    let at = |position_m| survey.surface[survey.cells.under(position_m).unwrap()];
    let places = [[30_000.0, 36_000.0], [1000.0, 1000.0], [45_000.0, 25_000.0]];
    assert_eq!(places.map(at), [SurfaceKind::Lake, SurfaceKind::Sea, SurfaceKind::Land]);
}

#[test]
fn settlements_stand_on_land_and_roads_join_them_all_around_the_lake() {
    let survey = survey();
    for seed in 0..5 {
        let mut society = settled(&survey, seed);
        let towns = society.settlements.clone();
        let count = |rank| towns.iter().filter(|town| town.rank == rank).count();
        assert_eq!(Rank::ALL.map(count), [3, 5, 12]);
        assert_eq!(BTreeSet::from_iter(towns.iter().map(|town| town.id)).len(), 20);
        assert!(towns.iter().all(|town| !is_sea(town.position_m) && !is_lake(town.position_m)));

        let ruling = Ruling { barriers: 1.0, cultures: 2, bends: [&even(0.0), &even(0.0)], seed };
        ruling.rule(&survey, &mut society, &[]).unwrap();
        assert!(
            society.realms.len() == 3
                && society.realms.iter().all(|realm| towns[realm.capital].rank == Rank::Capital)
        );

        let ground = RoadGround::new(&survey.fine);
        let standard = Standard { max_grade: 0.1, radius_m: 10.0, width_m: 5.0 };
        let building = Building {
            engineer: Engineer { ground: &ground, standard, hindrance: &|_| 1.0 },
            style: RoadStyle {
                grade: 0.05,
                reuse: 0.5,
                detour: 1.7,
                has_sea_lanes: false,
                standard,
                seed,
            },
            hindrance: &even(1.0),
        };
        building.build(&survey, &mut society, (&[], &[]), &|_| Ok(())).unwrap();
        let mut reached = BTreeSet::from([0]);
        for road in society.roads.iter().cycle().take(20 * society.roads.len()) {
            if road.ends.iter().any(|end| reached.contains(end)) {
                reached.extend(road.ends);
            }
        }
        assert_eq!(reached.len(), 20);
        let from_lake_m = |[x, y]: Point| libm::hypot(x - 30_000.0, y - 36_000.0);
        assert!(
            society
                .roads
                .iter()
                .flat_map(|road| &road.vertices)
                .all(|at| from_lake_m(at.position_m) > 5000.0)
        );
    }
}

#[test]
fn a_language_makes_many_names_from_the_letters_of_its_list() {
    for list in bundled() {
        let letters = BTreeSet::from_iter(
            String::from_iter(list.names.iter().cloned()).to_lowercase().chars(),
        );
        let language = Language::learn(list, 3);
        let names = BTreeSet::from_iter((0..200).filter_map(|seed| language.draw(seed, false, 0)));
        assert!(names.len() > 50, "{}", list.language);
        assert!(
            names
                .iter()
                .all(|name| name.to_lowercase().chars().all(|letter| letters.contains(&letter)))
        );
    }
}
