//! The places and the ways between them, for the page's map and its ruler.

use super::pages::{Book, Page, length_m};
use landwright_core::Point;
use landwright_geometry::line::simplified;
use landwright_society::history::Subject;
use landwright_society::{Road, RoadKind};
use serde_json::{Value, json};

/// The metres of a day on a level highway: on foot, and on a horse. Those of a day under sail.
const DAY_M: [f64; 2] = [30_000.0, 50_000.0];
const SAIL_M: f64 = 120_000.0;

/// The share of that pace on a highway, a road, a track, and with no way at all.
const PACES: [f64; 4] = [1.0, 0.9, 0.75, 0.5];

/// A metre of climb takes as long as so many on the level (Naismith 1892). Half of all ups and downs is climb, either way.
const CLIMB: f64 = 8.0;

/// On foot, on a horse, and for one who takes ship where that is quicker.
fn days(length_m: f64, climb_m: f64, pace: f64) -> [Option<f64>; 3] {
    [DAY_M[0], DAY_M[1], DAY_M[0]].map(|day_m| Some((length_m / pace + CLIMB * climb_m) / day_m))
}

pub fn data(book: &Book, pages: &[Page], place: &impl Fn(Point) -> Point) -> Value {
    let drawn = |at: Point| place(at).map(|at| (10.0 * at).round() / 10.0);
    let number = |subject: Subject| pages.iter().position(|page| page.subject == subject);
    let way = |ends: [Subject; 2],
               kind: String,
               length_m: f64,
               days: [Option<f64>; 3],
               line: Vec<Point>| {
        let (line, days) = (
            simplified(&Vec::from_iter(line.into_iter().map(drawn)), 0.4),
            days.map(|days| days.map(|days| (1e4 * days).round() / 1e4)),
        );
        Some(
            json!({ "ends": [number(ends[0])?, number(ends[1])?], "kind": kind, "metres": length_m.round(), "days": days, "line": line }),
        )
    };
    let road = |road: &Road| {
        let climb_m = 0.5
            * road
                .vertices
                .windows(2)
                .map(|pair| f64::from((pair[1].height_m - pair[0].height_m).abs()))
                .sum::<f64>();
        let days = match road.kind {
            RoadKind::Sea => [None, None, Some(length_m(road) / SAIL_M)],
            kind => days(length_m(road), climb_m, PACES[kind as usize]),
        };
        way(
            road.ends.map(Subject::Settlement),
            road.kind.to_string(),
            length_m(road),
            days,
            road.vertices.iter().map(|vertex| vertex.position_m).collect(),
        )
    };
    let trail = |page: &Page| {
        let at = book
            .position_m(page.subject)
            .filter(|_| !matches!(page.subject, Subject::Settlement(_)))?;
        let (town, away_m) = book.nearest_town(at)?;
        way(
            [town, page.subject],
            "open country".into(),
            away_m,
            days(away_m, 0.0, PACES[3]),
            vec![book.position_m(town)?, at],
        )
    };
    let entry = |page: &Page| json!({ "key": page.key, "name": page.name, "kind": page.kind, "at": book.position_m(page.subject).map(drawn), "isDrawn": !matches!(page.subject, Subject::Sight(_)) });
    json!({
        "unit": book.units[0],
        "places": pages.iter().map(entry).collect::<Value>(),
        "ways": book.society.roads.iter().filter_map(road).chain(pages.iter().filter_map(trail)).collect::<Value>(),
    })
}
