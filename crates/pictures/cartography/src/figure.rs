//! A turtle's drawing, seen from the south.

use crate::svg::Trace;
use crate::{Fonts, Picture};
use landwright_core::Point;
use landwright_models::lsystem::turtle::Drawing;
use std::collections::BTreeMap;

const SIDE: f64 = 1000.0;
const MARGIN: f64 = 30.0;
const WIDEST: f64 = 100.0;

/// `colour` gives the sRGB of a colour's number.
pub fn draw<'a>(drawing: &Drawing, colour: impl Fn(usize) -> u32, fonts: &'a Fonts) -> Picture<'a> {
    let knots = drawing.strokes.iter().flat_map(|stroke| stroke.knots.iter().map(|knot| &knot.0));
    let all = knots.chain(drawing.polygons.iter().flat_map(|(corners, _)| corners));
    let [low, high] = all
        .map(|&at| [at; 2])
        .reduce(|[low, high], [at, _]| [low.min(at), high.max(at)])
        .unwrap_or_default();
    let scale = SIDE / (high.x - low.x).max(high.z - low.z).max(1e-9);
    let widest = drawing
        .strokes
        .iter()
        .flat_map(|stroke| &stroke.knots)
        .map(|knot| knot.1)
        .fold(0.0, f64::max);
    let margin = MARGIN.max(0.6 * (scale * widest).min(WIDEST));
    let place = |[x, _, z]: [f64; 3]| -> Point {
        [margin + scale * (x - low.x), margin + scale * (high.z - z)]
    };
    let size = [high.x - low.x, high.z - low.z].map(|side| (scale * side + 2.0 * margin).ceil());
    let mut out =
        format!("<rect width=\"{}\" height=\"{}\" fill=\"#fbf8f1\"/>\n", size[0], size[1]);
    // One path for each colour and width, in tenths.
    let mut lines = BTreeMap::<(u32, u64), Trace>::new();
    for stroke in &drawing.strokes {
        let mut from = stroke.knots[0].0;
        for run in stroke.knots[1..].chunk_by(|a, b| a.1 == b.1) {
            let points: Vec<Point> = [from]
                .into_iter()
                .chain(run.iter().map(|knot| knot.0))
                .map(|at| place(at.into()))
                .collect();
            lines
                .entry((
                    colour(stroke.colour),
                    (10.0 * scale * run[0].1).clamp(6.0, 10.0 * WIDEST) as u64,
                ))
                .or_default()
                .line(&points);
            from = run[run.len() - 1].0;
        }
    }
    lines.iter().for_each(|((colour, tenths), trace)| {
        trace.stroke(&mut out, &format!("#{colour:06x}"), *tenths as f64 / 10.0, "")
    });
    for (corners, own) in &drawing.polygons {
        Trace::default()
            .ring(&corners.iter().map(|&at| place(at.into())).collect::<Vec<_>>())
            .fill(&mut out, &format!("#{:06x}", colour(*own)));
    }
    Picture::new([0.0; 2], size, [out, String::new()], fonts)
}
