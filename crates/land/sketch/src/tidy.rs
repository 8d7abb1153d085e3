//! Mends what a hand or a GIS leaves in lines: small loops, overshoots, and land in several touching parts.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;
use landwright_core::Point;
use landwright_formats::{Feature, FeatureKind};
use landwright_geometry::line::{
    Pieces, area_and_centroid, between, distance, gap, length, simplified,
};

/// A loop or an overshoot of up to this share of its line's length is a slip of the hand.
pub(crate) const SLIP: f64 = 0.15;

/// Coasts that come this many cells near each other are meant to touch.
const TOUCHING_CELLS: f64 = 0.125;

/// The distance along a line to each of its points.
fn distances(line: &[Point]) -> Vec<f64> {
    let onward = line.windows(2).scan(0.0, |sum, pair| {
        *sum += distance(pair[0], pair[1]);
        Some(*sum)
    });
    [0.0].into_iter().chain(onward).collect()
}

/// The line without its small loops. A ring repeats its first point, and also loses the ends that cross where it closes.
pub(crate) fn untangled(line: &[Point], is_ring: bool) -> Vec<Point> {
    let (pieces, along) = (Pieces::of_line(line), distances(line));
    let whole = along[line.len() - 1];
    let (mut kept, mut index, last) = (vec![line[0]], 0, line.len().saturating_sub(2));
    while index + 1 < line.len() {
        let is_apart =
            |other: usize| other > index + 1 && !(is_ring && (index, other) == (0, last));
        let piece = [kept[kept.len() - 1], line[index + 1]];
        let crossing = pieces
            .crossings(piece)
            .filter(|&(other, _)| is_apart(other))
            .max_by_key(|&(other, _)| other);
        let Some((other, share)) = crossing else {
            index += 1;
            kept.push(line[index]);
            continue;
        };
        let place = between(piece[0], piece[1], share);
        let around = distance(place, line[index + 1]) + along[other] - along[index + 1]
            + distance(line[other], place);
        if around > SLIP * whole {
            let closes = is_ring && around >= (1.0 - SLIP) * whole && around < whole;
            let mut inner = [&[place], &line[index + 1..=other], &[place]].concat();
            inner.dedup();
            return if closes && inner.len() < line.len() {
                untangled(&inner, true)
            } else {
                line.into()
            };
        }
        kept.push(place);
        index = other;
    }
    kept.dedup();
    kept
}

/// Cuts each river short where its end has run a little across another.
pub(crate) fn trim_overshoots(features: &mut [Feature]) {
    let mut rivers =
        Vec::from_iter(features.iter_mut().filter(|feature| feature.kind == FeatureKind::River));
    let sides = || {
        rivers.iter().enumerate().flat_map(|(owner, river)| {
            river.points_m.windows(2).map(move |pair| (owner, [pair[0], pair[1]]))
        })
    };
    let (owners, pieces): (Vec<usize>, _) =
        (sides().map(|(owner, _)| owner).collect(), Pieces::new(sides().map(|(_, side)| side)));
    // Where each river crosses another: the length to its nearer end, and the point and its piece.
    let mut crossings = Vec::new();
    for (owner, river) in rivers.iter().enumerate() {
        let (line, along) = (&river.points_m, distances(&river.points_m));
        for (index, pair) in line.windows(2).enumerate() {
            for (piece, share) in
                pieces.crossings([pair[0], pair[1]]).filter(|&(piece, _)| owners[piece] != owner)
            {
                let before = along[index] + share * (along[index + 1] - along[index]);
                crossings.push((
                    owner,
                    owners[piece],
                    index,
                    between(pair[0], pair[1], share),
                    [before, along[line.len() - 1] - before],
                ));
            }
        }
    }
    crossings.sort_by_key(|&(owner, other, ..)| (owner, other));
    let stub = |ends: [f64; 2]| ends[0].min(ends[1]);
    for own in crossings.chunk_by(|a, b| a.0 == b.0) {
        // Of two that cross, the one with the shorter stub gives way.
        let gives_way = |&&(owner, other, _, _, ends): &&(usize, usize, usize, Point, [f64; 2])| {
            let first =
                crossings.partition_point(|crossing| (crossing.0, crossing.1) < (other, owner));
            let theirs =
                crossings.get(first).filter(|crossing| (crossing.0, crossing.1) == (other, owner));
            stub(ends) > 0.0
                && stub(ends) <= SLIP * (ends[0] + ends[1])
                && theirs.is_some_and(|theirs| (stub(ends), other) < (stub(theirs.4), owner))
        };
        if let Some(&(owner, _, index, place, [before, after])) =
            own.iter().filter(gives_way).max_by(|a, b| stub(a.4).total_cmp(&stub(b.4)))
        {
            let line = &mut rivers[owner].points_m;
            *line = if after < before {
                [&line[..=index], &[place]].concat()
            } else {
                [&[place], &line[index + 1..]].concat()
            };
            line.dedup();
        }
    }
}

/// Makes one coast of rings that touch or overlap. Each repeats its first point.
pub(crate) fn merge_coasts(features: &mut Vec<Feature>, cell_m: f64) {
    let near_m = TOUCHING_CELLS * cell_m;
    if !any_touch(features, near_m) {
        return;
    }
    let mut coasts =
        Vec::from_iter(features.extract_if(.., |feature| feature.kind == FeatureKind::Coast));
    let area = |ring: &[Point]| area_and_centroid(ring).0;
    coasts.sort_by(|a, b| area(&b.points_m).abs().total_cmp(&area(&a.points_m).abs()));
    let outlines = Vec::from_iter(coasts.iter().map(|coast| Pieces::of_line(&coast.points_m)));
    let (mut is_water, mut rings) = (Vec::<bool>::new(), Vec::new());
    for (index, coast) in coasts.iter().enumerate() {
        let holds_it = |outline: &Pieces| {
            let mut clear = coast
                .points_m
                .iter()
                .filter(|&&at| outline.nearest(at).distance > near_m)
                .peekable();
            outline.is_near(coast.points_m[0], near_m)
                && clear.peek().is_some()
                && clear.all(|&at| outline.encloses(at))
        };
        is_water.push(
            outlines[..index].iter().rposition(holds_it).is_some_and(|outer| !is_water[outer]),
        );
        // Land winds anticlockwise, and water the other way. Growing the land closes the cracks between its parts.
        let mut ring = coast.points_m[1..].to_vec();
        if (area(&ring) < 0.0) != is_water[index] {
            ring.reverse();
        }
        rings.push(grown(&ring, 0.5 * near_m));
    }
    for mut ring in rings.simplify_shape_as::<i64>(FillRule::Positive).into_iter().flatten() {
        ring.push(ring[0]);
        let points_m = simplified(&ring, near_m);
        if points_m.len() > 3 && area(&points_m).abs() > near_m * length(&points_m) {
            let away = |index: &usize| outlines[*index].nearest(ring[0]).distance.to_bits();
            let nearest = (0..coasts.len())
                .filter(|&index| outlines[index].is_near(ring[0], cell_m))
                .min_by_key(away);
            features.push(Feature { points_m, ..coasts[nearest.unwrap_or(0)].clone() });
        }
    }
}

fn any_touch(features: &[Feature], near_m: f64) -> bool {
    let coasts = features.iter().filter(|feature| feature.kind == FeatureKind::Coast).enumerate();
    let sides = Vec::from_iter(coasts.flat_map(|(owner, coast)| {
        coast.points_m.windows(2).map(move |pair| (owner, [pair[0], pair[1]]))
    }));
    let pieces = Pieces::new(sides.iter().map(|&(_, side)| side));
    let touch =
        |a: [Point; 2], b: [Point; 2]| a.iter().any(|end| b.contains(end)) || gap(a, b) <= near_m;
    sides.iter().any(|&(owner, side)| {
        pieces
            .around(side, near_m)
            .any(|other| sides[other].0 < owner && touch(side, sides[other].1))
    })
}

/// A ring that does not repeat its first point, with each side moved to its right.
fn grown(ring: &[Point], by_m: f64) -> Vec<Point> {
    let right = |from: usize| {
        let [a, b] = [from, from + 1].map(|index| ring[index % ring.len()]);
        [b[1] - a[1], a[0] - b[0]].map(|part| part / distance(a, b).max(f64::MIN_POSITIVE))
    };
    let moved = |index: usize| {
        let (before, after) = (right(index + ring.len() - 1), right(index));
        // A sharp corner's mitre is kept short.
        let mitre = by_m / (1.0 + before[0] * after[0] + before[1] * after[1]).max(0.5);
        [0, 1].map(|axis| ring[index][axis] + mitre * (before[axis] + after[axis]))
    };
    (0..ring.len()).map(moved).collect()
}
