//! Reads the shapes of a vector drawing as features, by their labels or else their colours.

use crate::palette::{LEGEND, Paint, paint_of};
use landwright_core::{Error, Location, Point, Result};
use landwright_formats::{Feature, FeatureKind, Figure};
use landwright_geometry::line::{Pieces, area_and_centroid, distance, length};

/// A shape that covers this much of the page is its background.
const WHOLE_PAGE: f64 = 0.98;

/// A hand's outline whose ends lie within this share of its length is closed.
const NEARLY_CLOSED: f64 = 0.1;

/// A thinner line is the pen's usual one, and says nothing of a feature's width.
const HAIRLINE: f64 = 0.01;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Land,
    Water,
    /// A closed line with no meaning of its own.
    Outline,
    Of(FeatureKind),
}

fn is_ring(figure: &Figure) -> bool {
    let points = &figure.points;
    points.len() > 2
        && (figure.is_closed
            || distance(points[0], points[points.len() - 1]) < NEARLY_CLOSED * length(points))
}

fn role(figure: &Figure) -> Option<Role> {
    if let Some(kind) = figure.labels.iter().find_map(|label| FeatureKind::within(label)) {
        // A layer of land holds its lakes too.
        let is_lake =
            kind == FeatureKind::Coast && figure.fill.and_then(paint_of) == Some(Paint::Sea);
        return Some(if is_lake { Role::Water } else { Role::Of(kind) });
    }
    // An open line with a stroke is often left with a fill that was never meant.
    let fill = figure.fill.filter(|_| is_ring(figure) || figure.stroke.is_none());
    match (fill.map(paint_of), figure.stroke.and_then(paint_of)) {
        (Some(Some(Paint::Sea)), _) => Some(Role::Water),
        (Some(Some(Paint::Of(kind))), _) | (None, Some(Paint::Of(kind))) => Some(Role::Of(kind)),
        (Some(Some(Paint::Land) | None), _) | (None, Some(Paint::Land)) => Some(Role::Land),
        (None, Some(Paint::Sea)) if !is_ring(figure) => Some(Role::Of(FeatureKind::River)),
        _ => (is_ring(figure) || fill.is_some()).then_some(Role::Outline),
    }
}

/// Land that the page's edge cuts off has no coast there.
fn past_the_page(point: Point) -> Point {
    point.map(|at| {
        if at.abs() < 1e-4 {
            -1.0
        } else if (at - 1.0).abs() < 1e-4 {
            2.0
        } else {
            at
        }
    })
}

/// The features of a page that is stretched over the world.
pub fn from_figures(
    file: &str,
    figures: &[Figure],
    extent_m: [f64; 2],
    notes: &mut Vec<String>,
) -> Result<Vec<Feature>> {
    let is_on_page = |figure: &&Figure| {
        let spans = |axis: usize| {
            figure.points.iter().any(|at| at[axis] >= 0.0)
                && figure.points.iter().any(|at| at[axis] <= 1.0)
        };
        spans(0)
            && spans(1)
            && figure
                .points
                .as_flattened()
                .iter()
                .all(|at| at.abs() * extent_m[0].max(extent_m[1]) < Feature::FURTHEST_M)
    };
    let is_background = |figure: &Figure| {
        figure.points.len() <= 5 && area_and_centroid(&figure.points).0.abs() >= WHOLE_PAGE
    };
    let shapes = Vec::from_iter(
        figures
            .iter()
            .filter(is_on_page)
            .filter(|figure| !is_background(figure))
            .map(|figure| (figure, role(figure))),
    );
    Feature::check_count(shapes.len()).map_err(|error| error.at(Location::named(file)))?;
    let has_coast = shapes
        .iter()
        .any(|(_, role)| matches!(role, Some(Role::Land | Role::Of(FeatureKind::Coast))));
    let (mut features, mut shores) = (Vec::new(), Vec::<Pieces>::new());
    for (number, &(figure, role)) in (1..).zip(&shapes) {
        // Each ring within another turns land to water, or water to land.
        let holds_it = |shore: &&Pieces| {
            figure.points.iter().all(|&at| shore.is_near(at, 0.0) && shore.encloses(at))
        };
        let is_on_land = || shores.iter().filter(holds_it).count() % 2 == 1;
        let kind = match role {
            // A wood that is painted on the land is no lake.
            Some(Role::Land) if is_on_land() && !figure.is_part => continue,
            Some(Role::Water)
                if !is_on_land()
                    && (!figure.is_part || !shores.iter().any(|shore| holds_it(&shore))) =>
            {
                continue;
            }
            Some(Role::Land | Role::Water) => FeatureKind::Coast,
            Some(Role::Of(kind)) => kind,
            Some(Role::Outline) if !has_coast => FeatureKind::Coast,
            _ => {
                let note = "left out lines whose labels and colours stand for nothing".into();
                notes.extend(Some(note).filter(|note| !notes.contains(note)));
                continue;
            }
        };
        let mut points = figure.points.clone();
        let is_area = matches!(kind, FeatureKind::Coast | FeatureKind::Site);
        if figure.is_closed && kind != FeatureKind::River
            || is_area && (is_ring(figure) || figure.stroke.is_none())
        {
            points.push(points[0]);
        }
        if kind == FeatureKind::Coast && points.first() == points.last() {
            shores.push(Pieces::of_line(&points));
            points = points.into_iter().map(past_the_page).collect();
        }
        let name = figure
            .labels
            .first()
            .filter(|label| !label.is_empty())
            .map_or(format!("{kind} {number}"), |label| Feature::short_name(label));
        let points_m = points.iter().map(|at| [at[0] * extent_m[0], at[1] * extent_m[1]]).collect();
        // A stroke's foot lies further out than its paint, which shows its high ground.
        let has_width = figure.width >= HAIRLINE && !is_area && kind != FeatureKind::River;
        let width_m =
            has_width.then(|| (2.0 * figure.width * extent_m[0]).min(Feature::FURTHEST_M) as f32);
        let at = Location::named(format!("{file}, {name}"));
        features.push(Feature { width_m, ..Feature::new(name, kind, points_m, at) });
    }
    if features.is_empty() {
        let help = format!(
            "label each shape or layer as coast, ridge, valley, river, site or brush, or {LEGEND}"
        );
        return Err(Error::input("nothing on this page stands for a feature", help)
            .at(Location::named(file)));
    }
    Ok(features)
}
