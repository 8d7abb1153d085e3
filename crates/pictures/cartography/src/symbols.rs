//! Small drawings. Each stands on the origin, and is lit from the left.

use crate::lines::{averaged, paced, tapered};
use crate::svg::{Trace, add};
use landwright_core::Point;
use landwright_core::hash::Dice;
use landwright_geometry::line::{between, rounded};
use landwright_society::{Rank, SiteKind};

pub const INK: &str = "#3b2c1e";

/// A stroke of the pen, which swells and thins.
fn penned(trace: &mut Trace, line: &[Point], width: f64, [first, last]: [f64; 2]) {
    let swell = |index: usize| {
        let along = index as f64 / (line.len() - 1) as f64;
        width
            * if along < 0.5 {
                first + (1.0 - first) * 2.0 * along
            } else {
                1.0 + (last - 1.0) * (2.0 * along - 1.0)
            }
    };
    trace.ring(&tapered(line, swell));
}

/// A peak `width` wide. Its colours are those of its lit and its shaded side.
pub fn mountain(
    out: &mut String,
    [x, y]: Point,
    width: f64,
    [lit, shade]: [&str; 2],
    dice: &mut Dice,
) {
    let height = width * dice.within(0.5, 0.66);
    let top = [x + width * dice.within(-0.07, 0.07), y - height];
    // From the top down: steep at first, with a shoulder somewhere, and flaring at the foot.
    let mut flank = |side: f64| -> Vec<Point> {
        let foot = [x + side * width * dice.within(0.46, 0.58), y + dice.within(-1.0, 1.0)];
        let shoulder = 2 + (dice.roll() * 5.0) as usize;
        let step = |step: usize| {
            let down = step as f64 / 7.0;
            let [east, south] = between(top, foot, down);
            let jag = if step == 0 { 0.0 } else { height * dice.within(-0.035, 0.035) };
            [
                east,
                south + 0.5 * height * down * (1.0 - down) + jag
                    - if step == shoulder { 0.14 * height } else { 0.0 },
            ]
        };
        (0..8).map(step).collect()
    };
    let (left, right) = (flank(-1.0), flank(1.0));
    let lean = dice.within(-0.14, 0.1);
    let zigzag = |step: usize| {
        let down = step as f64 / 5.0;
        let aside =
            if step == 0 { 0.0 } else { (0.5 - (step % 2) as f64) * dice.within(0.04, 0.16) };
        [top[0] + width * (lean * down + aside), top[1] + 1.05 * height * down]
    };
    let spur: Vec<Point> = (0..6).map(zigzag).collect();
    let outline: Vec<Point> = left.iter().rev().chain(&right[1..]).copied().collect();
    Trace::default().ring(&[&outline[..], &[[x, y + 0.1 * height]]].concat()).fill(out, lit);
    Trace::default()
        .ring(&right.iter().chain(spur.iter().rev()).copied().collect::<Vec<_>>())
        .fill(out, shade);

    let (mut hatching, mut pen) = (Trace::default(), Trace::default());
    for &[east, south] in paced(&right, 2.3).iter().skip(1) {
        let length = (0.75 * (east - top[0])).min(0.9 * (y - south)).min(0.3 * height)
            * dice.within(0.6, 1.0);
        if length > 1.0 {
            hatching.line(&[[east - 0.3, south + 0.6], [east - 0.55 * length, south + length]]);
        }
    }
    hatching.stroke(out, INK, 0.45, "");
    penned(&mut pen, &outline, 0.9 + 0.018 * width, [0.25, 0.35]);
    penned(&mut pen, &spur[..5], 0.75, [1.1, 0.1]);
    pen.fill(out, INK);
}

pub fn hill(out: &mut String, [x, y]: Point, width: f64, [lit, shade]: [&str; 2], dice: &mut Dice) {
    let (height, lean) = (width * dice.within(0.3, 0.42), dice.within(-0.07, 0.07));
    let corners = [
        [-0.55, 0.0],
        [-0.3, -0.55],
        [lean - 0.08, -1.0],
        [lean + 0.14, -0.95],
        [0.34, -0.42],
        [0.55, 0.0],
    ];
    let outline =
        rounded(&corners.map(|[east, south]| [x + east * width, y + south * height]), false);
    let (mut pen, middle) = (Trace::default(), outline.len() / 2);
    Trace::default().ring(&outline).fill(out, lit);
    Trace::default()
        .ring(
            &[
                &outline[middle..],
                &[[x + 0.1 * width, y], [x + (0.14 + lean) * width, y - 0.5 * height]],
            ]
            .concat(),
        )
        .fill(out, shade);
    penned(&mut pen, &outline, 0.95, [0.2, 0.25]);
    pen.fill(out, INK);
}

/// What grows or lies on open ground.
#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Growth {
    Broadleaf,
    Conifer,
    Tuft,
    Reeds,
    Dune,
}

/// Variants of each.
pub const VARIANTS: usize = 6;

impl Growth {
    pub const ALL: [Self; 5] =
        [Self::Broadleaf, Self::Conifer, Self::Tuft, Self::Reeds, Self::Dune];

    /// About 8 units wide.
    pub fn draw(self, out: &mut String, variant: usize) {
        let (mut dice, mut trace) = (Dice(variant as u64), Trace::default());
        match self {
            Self::Broadleaf => {
                let (radius, turn) = (dice.within(3.2, 4.1), dice.roll());
                let lobe = |step: usize| {
                    let (sin, cos) =
                        libm::sincos((step as f64 + turn) / 14.0 * std::f64::consts::TAU);
                    let reach =
                        radius * if step.is_multiple_of(2) { dice.within(1.05, 1.3) } else { 0.84 };
                    [reach * cos, -2.0 - 0.9 * radius + 0.92 * reach * sin]
                };
                let crown = rounded(&(0..14).map(lobe).collect::<Vec<_>>(), true);
                trace.line(&[[0.0, 0.0], [0.0, -3.0]]).stroke(out, INK, 0.9, "");
                Trace::default()
                    .ring(&crown)
                    .fill(out, ["#a6b071", "#9cab6c", "#b0b478"][variant % 3]);
                Trace::default()
                    .ring(
                        &[&crown[50..], &crown[..20], &[[0.35 * radius, -1.5 - 0.7 * radius]]]
                            .concat(),
                    )
                    .fill(out, "#77864f");
                Trace::default().ring(&crown).stroke(out, INK, 0.6, "");
            }
            Self::Conifer => {
                let (width, height) = (dice.within(3.0, 3.7), dice.within(10.0, 12.5));
                let side = |sign: f64| {
                    [
                        [0.0, 1.0],
                        [0.52, 0.66],
                        [0.25, 0.66],
                        [0.78, 0.38],
                        [0.42, 0.38],
                        [1.0, 0.13],
                        [0.0, 0.15],
                    ]
                    .map(|[out, up]| [sign * out * width, -up * height])
                };
                trace.line(&[[0.0, 0.0], [0.0, -3.0]]).stroke(out, INK, 0.9, "");
                Trace::default().ring(&side(-1.0)).fill(out, "#93a676");
                Trace::default().ring(&side(1.0)).fill(out, "#61774f");
                Trace::default().line(&side(-1.0)).line(&side(1.0)).stroke(out, INK, 0.6, "");
            }
            Self::Tuft | Self::Reeds => {
                for blade in [-1.0, 0.0, 1.0] {
                    let height =
                        dice.within(2.0, 3.2) + if self == Self::Reeds { 1.5 } else { 0.0 };
                    trace.line(&[
                        [1.1 * blade, 0.0],
                        [2.1 * blade + dice.within(-0.3, 0.3), -height],
                    ]);
                }
                if self == Self::Reeds {
                    trace.line(&[[-4.5, 0.6], [4.5, 0.6]]).line(&[[-2.5, 2.2], [2.0, 2.2]]);
                }
                trace.stroke(out, INK, 0.5, r#"stroke-opacity="0.6""#);
            }
            Self::Dune => {
                let crest = [
                    [-7.0, 0.0],
                    [-3.0, -1.0],
                    [dice.within(-0.5, 1.5), -3.2],
                    [3.0, -1.0],
                    [6.0, 0.0],
                ];
                trace.line(&averaged(&paced(&crest, 1.0), 1)).stroke(
                    out,
                    INK,
                    0.55,
                    r#"stroke-opacity="0.6""#,
                );
            }
        }
    }
}

/// Half the width of a settlement's symbol, and of its height.
pub fn reach(rank: Rank, is_drawn: bool) -> f64 {
    match (rank, is_drawn) {
        (Rank::Capital, true) => 11.5,
        (Rank::Town, true) => 7.5,
        (Rank::Capital, false) => 7.0,
        (Rank::Town, false) => 4.6,
        (Rank::Village, _) => 3.0,
        (Rank::Hamlet, _) => 2.2,
    }
}

/// Around the origin: buildings if it `is_drawn`, or else a surveyor's sign. `accent` is the colour of roofs.
pub fn settlement(out: &mut String, rank: Rank, is_drawn: bool, [ink, paper, accent]: [&str; 3]) {
    let mut circle = |radius: f64, fill: &str, width: f64| {
        add!(out, r#"<circle r="{radius}" fill="{fill}" stroke="{ink}" stroke-width="{width}"/>"#)
    };
    // Each has its middle, its foot, its width, its height and that of its roof.
    let buildings: &[[f64; 5]] = match (rank, is_drawn) {
        (Rank::Capital, true) => &[
            [0.0, 7.5, 5.6, 12.0, 6.0],
            [0.0, 8.5, 14.0, 6.0, 0.0],
            [-7.4, 9.0, 4.6, 9.5, 5.0],
            [7.4, 9.0, 4.6, 9.5, 5.0],
        ],
        (Rank::Town, true) => {
            &[[0.6, 4.5, 3.4, 6.8, 4.6], [-3.4, 6.0, 5.2, 3.6, 3.2], [3.6, 6.4, 4.8, 3.2, 3.0]]
        }
        (Rank::Capital, false) => {
            circle(6.2, paper, 1.2);
            return circle(3.3, accent, 0.8);
        }
        (Rank::Town, false) => {
            circle(4.0, paper, 1.0);
            return circle(1.4, ink, 0.4);
        }
        (Rank::Village, _) => return circle(2.4, paper, 1.0),
        (Rank::Hamlet, _) => return circle(1.6, ink, 0.4),
    };
    for &[x, foot, width, height, roof] in buildings {
        let (left, right, eaves) = (x - 0.5 * width, x + 0.5 * width, foot - height);
        let paint = |fill: &str| format!(r#"fill="{fill}" stroke="{ink}" stroke-width="0.8""#);
        Trace::default()
            .ring(&[[left, foot], [left, eaves], [right, eaves], [right, foot]])
            .paint(out, paint(paper));
        if roof > 0.0 {
            Trace::default()
                .ring(&[[left - 0.8, eaves], [x, eaves - roof], [right + 0.8, eaves]])
                .paint(out, paint(accent));
            Trace::default().line(&[[x, eaves + 1.8], [x, eaves + 2.6]]).stroke(out, ink, 1.0, "");
        } else {
            Trace::default()
                .ring(&[
                    [-1.6, foot],
                    [-1.6, foot - 2.8],
                    [0.0, foot - 4.2],
                    [1.6, foot - 2.8],
                    [1.6, foot],
                ])
                .fill(out, ink);
        }
    }
}

/// Half the width of a site's symbol, and of its height.
pub const SITE_REACH: f64 = 5.5;

/// Around the origin: a broken tower, or a mouth in a hill.
pub fn site(out: &mut String, kind: SiteKind, [ink, paper]: [&str; 2]) {
    let [outline, opening] = match kind {
        SiteKind::Ruin => [
            "M-5,4.5v-9h2v1.8h1.8v-1.8h1.6l1,3.2l1.4,0.4l0.4,2.4l1.8,0.6v2.4z",
            "M-3,4.5v-2.6a1.3,1.5 0 0 1 2.6,0v2.6z",
        ],
        SiteKind::Cave => ["M-5.2,4q0.8,-8.4 5.2,-8.4t5.2,8.4z", "M-2.5,4q0.3,-5 2.5,-5t2.5,5z"],
    };
    add!(
        out,
        r#"<path d="{outline}" fill="{paper}" stroke="{ink}" stroke-width="0.9"/><path d="{opening}" fill="{ink}"/>"#
    );
}

/// A rose of so many points, whose north reaches to `radius`.
pub fn rose(
    out: &mut String,
    centre: Point,
    radius: f64,
    points: usize,
    [ink, paper, accent]: [&str; 3],
) {
    let at = |turns: f64, reach: f64| {
        let (sin, cos) = libm::sincos(turns * std::f64::consts::TAU);
        [centre[0] + sin * reach * radius, centre[1] - cos * reach * radius]
    };
    for (reach, width) in [(0.66, 0.9), (0.58, 0.5)] {
        add!(
            out,
            r#"<circle cx="{:.1}" cy="{:.1}" r="{:.1}" fill="none" stroke="{ink}" stroke-width="{width}"/>"#,
            centre[0],
            centre[1],
            reach * radius
        );
    }
    let ticks: Vec<Vec<Point>> = (0..4 * points)
        .map(|tick| [0.58, 0.66].map(|reach| at(tick as f64 / (4 * points) as f64, reach)).into())
        .collect();
    Trace::of_lines(&ticks).stroke(out, ink, 0.5, "");
    let mut order: Vec<usize> = (0..points).collect();
    order.sort_by_key(|&point| (point * 16 / points).trailing_zeros().min(2));
    for point in order {
        let turns = point as f64 / points as f64;
        let reach = [0.5, 0.72, 1.0][(point * 16 / points).trailing_zeros().min(2) as usize];
        for (side, fill) in [(-0.125, paper), (0.125, if point == 0 { accent } else { ink })] {
            Trace::default()
                .ring(&[centre, at(turns + side, 0.17 * reach), at(turns, reach)])
                .paint(out, format_args!(r#"fill="{fill}" stroke="{ink}" stroke-width="0.6""#));
        }
    }
}
