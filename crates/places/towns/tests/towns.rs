use glam::DVec2;
use landwright_core::hash::Dice;
use landwright_core::{Grid, Point, Raster, Segment, Sets, Vertex};
use landwright_geometry::line::{Pieces, crossing};
use landwright_towns::buildings::Style;
use landwright_towns::{StreetPlan, Town, TownLand, Zone};
use std::collections::BTreeMap;
use std::sync::Arc;
use strum::VariantArray;

/// Hills, and a winding river or a shore.
fn land(seed: u64) -> TownLand {
    let (grid, mut dice) = (Grid::covering([1400.0; 2], 700), Dice(seed));
    let (relief, width_m, phase) =
        (dice.within(1.0, 14.0), [8.0, 25.0, 2000.0][dice.below(3)], dice.within(0.0, 6.0));
    let off_m =
        |x: usize, y: usize| 2.0 * y as f64 - 770.0 - 50.0 * libm::sin(x as f64 / 70.0 + phase);
    let height = |x: usize, y: usize| {
        let inland_m = (-off_m(x, y)).max(off_m(x, y) - width_m);
        let hills = 1.0 + libm::sin(x as f64 / 45.0 + phase) * libm::cos(y as f64 / 60.0);
        (0.1 * inland_m.clamp(-20.0, 10.0) + relief * hills * (inland_m / 90.0).clamp(0.0, 1.0))
            as f32
    };
    let heights = Raster::from_fn(700, 700, height);
    let water = Raster::from_fn(700, 700, |x, y| (-heights.at(x, y)).max(0.0));
    TownLand::new(grid, Arc::new(heights), Arc::new(water))
}

fn plan(seed: u64) -> StreetPlan {
    let order = [0.0, 1.0, 0.4, 0.8][seed as usize % 4];
    StreetPlan {
        centre: DVec2::splat(700.0),
        population: 1500,
        order,
        axis: DVec2::new(0.8, 0.6),
        block_m: 60.0,
        grade: 0.1,
        ..StreetPlan::usual(1500, Style::Timber, seed)
    }
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("LANDWRIGHT_SEEDS").map_or(8, |count| count.parse().unwrap())
}

fn pieces(town: &Town) -> Vec<Segment> {
    town.streets.iter().flat_map(|street| street.pieces().map(|(piece, _)| piece)).collect()
}

fn ends(piece: &Segment) -> [Point; 2] {
    [piece.from.position_m, piece.to.position_m]
}

/// Places all over a rectangle.
fn all_over(corners: [DVec2; 4]) -> impl Iterator<Item = DVec2> {
    (0..81).map(move |at| {
        corners[0]
            + (corners[1] - corners[0]) * f64::from(at % 9) / 8.0
            + (corners[3] - corners[0]) * f64::from(at / 9) / 8.0
    })
}

fn is_inside(ring: &[DVec2], at: DVec2, by_m: f64) -> bool {
    (0..ring.len()).all(|side| {
        (ring[(side + 1) % ring.len()] - ring[side]).normalize().perp_dot(at - ring[side]) > by_m
    })
}

#[test]
fn streets_are_one_plane_network_within_their_grade() {
    for seed in seeds() {
        let (all, mut nodes) =
            (pieces(&Town::lay_out(&plan(seed), &land(seed), &[]).unwrap()), BTreeMap::new());
        let mut sets = Sets::new(2 * all.len());
        let mut node = |at: Point| {
            let next = nodes.len();
            *nodes.entry(at.map(f64::to_bits)).or_insert(next)
        };
        let joins = all
            .iter()
            .filter(|piece| sets.join(node(piece.from.position_m), node(piece.to.position_m)))
            .count();
        assert_eq!(joins + 1, nodes.len(), "seed {seed}");
        assert!(all.len() >= joins + 5, "seed {seed} has {} blocks", all.len() - joins);
        for (index, piece) in all.iter().enumerate() {
            let length_m = DVec2::from(piece.from.position_m).distance(piece.to.position_m.into());
            assert!(
                f64::from((piece.from.height_m - piece.to.height_m).abs()) <= 0.1 * length_m,
                "seed {seed}"
            );
            let mut apart = all[..index]
                .iter()
                .filter(|other| !ends(other).iter().any(|end| ends(piece).contains(end)));
            assert!(apart.all(|other| crossing(ends(piece), ends(other)).is_none()), "seed {seed}");
        }
    }
}

#[test]
fn lots_have_frontage_and_buildings_keep_to_them() {
    for seed in seeds() {
        let land = land(seed);
        let mut town = Town::lay_out(&plan(seed), &land, &[]).unwrap();
        let model = town
            .raise(&Style::VARIANTS[seed as usize % 3].grammar([]).unwrap(), &land, seed)
            .unwrap();
        assert!(
            town.buildings.len() > 150 && model.triangles.len() > 100 * town.buildings.len(),
            "seed {seed}"
        );
        assert!(
            [Zone::Square, Zone::Home, Zone::Trade, Zone::Industry]
                .iter()
                .all(|&zone| town.lots.iter().any(|lot| lot.zone == zone)),
            "seed {seed}"
        );
        for lot in &town.lots {
            let street = &town.streets[lot.street];
            let line = Pieces::of_line(
                &street.vertices.iter().map(|vertex| vertex.position_m).collect::<Vec<_>>(),
            );
            let middle = lot.frontage[0].midpoint(lot.frontage[1]);
            assert!(
                lot.frontage[0].distance(lot.frontage[1]) > 3.99
                    && is_inside(&lot.ring, middle, -0.02)
            );
            assert!(
                (line.nearest(middle.into()).distance - 0.5 * street.kind.width_m()).abs() < 0.3,
                "seed {seed}"
            );
        }
        let all = pieces(&town);
        for building in &town.buildings {
            let near = |at: DVec2| at.distance(building.footprint[0]) < 70.0;
            let others: Vec<_> = town
                .buildings
                .iter()
                .filter(|other| other.lot != building.lot && near(other.footprint[0]))
                .collect();
            let streets: Vec<_> =
                all.iter().filter(|piece| near(piece.from.position_m.into())).collect();
            for at in all_over(building.footprint) {
                assert_eq!(land.water_m.within(&land.grid, at.into()), 0.0, "seed {seed}");
                assert!(
                    others.iter().all(|other| !is_inside(&other.footprint, at, 0.002)),
                    "seed {seed}"
                );
                assert!(
                    streets
                        .iter()
                        .all(|piece| piece.nearest(at.into()).1
                            > 0.4999 * f64::from(piece.from.width_m)),
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn each_style_stays_within_its_footprints() {
    let dry = TownLand::new(
        Grid::covering([1400.0; 2], 70),
        Arc::new(Raster::filled(70, 70, 5.0)),
        Arc::new(Raster::filled(70, 70, 0.0)),
    );
    for style in Style::VARIANTS {
        let mut town =
            Town::lay_out(&StreetPlan { population: 300, ..plan(0) }, &dry, &[]).unwrap();
        let model = town.raise(&style.grammar([]).unwrap(), &dry, 1).unwrap();
        let is_housed = |at: &glam::Vec3| {
            town.buildings.iter().any(|own| {
                is_inside(&own.footprint, town.centre + at.truncate().as_dvec2(), -0.001)
            })
        };
        assert!(model.positions.iter().all(is_housed), "{style:?}");
    }
}

#[test]
fn a_grid_keeps_to_its_axes_and_an_old_town_does_not() {
    let square_share = |order: f64| {
        let town = Town::lay_out(&StreetPlan { order, ..plan(1) }, &land(1), &[]).unwrap();
        let ways = town.lots.iter().map(|lot| (lot.frontage[1] - lot.frontage[0]).normalize());
        ways.filter(|way| way.dot(plan(1).axis).abs().max(way.perp_dot(plan(1).axis).abs()) > 0.996)
            .count() as f64
            / town.lots.len() as f64
    };
    assert!(
        square_share(1.0) > 0.85 && square_share(0.0) < 0.35,
        "{} {}",
        square_share(1.0),
        square_share(0.0)
    );
}

#[test]
fn main_roads_meet_those_of_the_country() {
    let vertex = |position_m: Point| Vertex { position_m, height_m: 0.0, width_m: 6.0 };
    let road = Segment { from: vertex([-900.0, 1000.0]), to: vertex([2300.0, 1010.0]) };
    let town = Town::lay_out(&plan(0), &land(0), &[road]).unwrap();
    assert_eq!(town.approaches.len(), 2);
    for approach in &town.approaches {
        assert!(
            town.streets
                .iter()
                .flat_map(|street| &street.vertices)
                .any(|own| own.position_m == approach.from.position_m)
        );
    }
}

#[test]
fn a_users_rules_replace_the_styles_or_say_what_is_wrong() {
    let land = land(0);
    let mut town = Town::lay_out(&StreetPlan { population: 200, ..plan(0) }, &land, &[]).unwrap();
    town.raise(
        &Style::Timber.grammar([("mine", "home(w, d, far) -> box(w, d, 33)")]).unwrap(),
        &land,
        1,
    )
    .unwrap();
    assert!(
        town.buildings
            .iter()
            .all(|own| (own.height_m == 33.0) == (town.lots[own.lot].zone == Zone::Home))
    );
    let fault =
        Style::Timber.grammar([("mine", "Roofing -> tiel(#aa0000)")]).unwrap_err().to_string();
    assert!(fault.contains("mine:1:12") && fault.contains("`tile`"), "{fault}");
    let endless = Style::Timber.grammar([("mine", "Roofing -> Roofing")]).unwrap();
    assert!(
        town.raise(&endless, &land, 1).unwrap_err().to_string().contains("never finish `Roofing")
    );
}
