//! The signs of a level's doors and things. Each fills one tile around the origin.

use crate::svg::add;
use landwright_levels::Kind;
use strum::VariantArray;

/// A tile's side.
pub const TILE: f64 = 40.0;

pub const INK: &str = "#2a221b";
pub const PAPER: &str = "#ece2cc";
pub const FLOOR: &str = "#fffcf4";
pub const GRID: &str = "#a9b7bb";
pub const RED: &str = "#a8321f";

pub const GOLD: &str = "#e2ae3a";
pub const WOOD: &str = "#a9773f";

/// `#sign-door`, which one walks through from north to south, and `#sign-KIND` for each thing.
pub fn definitions() -> String {
    let door = |fill: &str| {
        format!(
            r#"<path d="M-20,0h40" stroke-width="5" stroke-linecap="butt"/><rect x="-13" y="-5.5" width="26" height="11" fill="{fill}" stroke-width="2"/>"#
        )
    };
    let steps = |lengths: [f64; 6]| -> String {
        let step = |(index, length): (usize, f64)| {
            format!("M{},{}h{length}", -0.5 * length, 5.6 * index as f64 - 14.0)
        };
        format!(
            r#"<rect x="-18" y="-18" width="36" height="36" fill="{FLOOR}" stroke-width="1.6"/><path d="{}" stroke-width="2.4"/>"#,
            lengths.into_iter().enumerate().map(step).collect::<String>()
        )
    };
    let badge = |fill: &str, arrow: &str| {
        format!(
            r#"<circle r="15" fill="{fill}" stroke-width="1.8"/><path d="{arrow}" fill="none" stroke="{FLOOR}" stroke-width="3.2"/>"#
        )
    };
    let mut out = format!(r#"<g id="sign-door" stroke="{INK}">{}</g>"#, door(WOOD));
    add!(
        &mut out,
        r#"<g id="sign-secret" stroke="{INK}"><path d="M-20,0h40" stroke-width="5" stroke-linecap="butt"/><path d="M6,-9c-4,-6 -13,-3 -12,3s13,5 12,12s-10,7 -13,2" fill="none" stroke="{FLOOR}" stroke-width="8"/><path d="M6,-9c-4,-6 -13,-3 -12,3s13,5 12,12s-10,7 -13,2" fill="none" stroke="{RED}" stroke-width="3.4"/></g>"#
    );
    for kind in Kind::VARIANTS {
        let drawing = match kind {
            Kind::Entrance => badge("#3f7a4a", "M0,-8v15m-6,-6l6,6l6,-6"),
            Kind::Exit => badge("#35608f", "M0,8v-15m-6,6l6,-6l6,6"),
            Kind::StairsUp => steps([5.0, 10.0, 15.0, 20.0, 25.0, 30.0]),
            Kind::StairsDown => steps([30.0, 25.0, 20.0, 15.0, 10.0, 5.0]),
            Kind::Lock => door(RED),
            Kind::Key => {
                let shape = "M-3,0a6,6 0 1 0 0,0.1M-3,0h18v7m-6,-7v5";
                format!(
                    r#"<g fill="none" transform="rotate(-35)"><path d="{shape}" stroke-width="6"/><path d="{shape}" stroke="{GOLD}" stroke-width="3"/></g>"#
                )
            }
            Kind::Treasure => format!(
                r#"<path d="M-13,10v-12q0,-8 7,-8h12q7,0 7,8v12z" fill="{WOOD}" stroke-width="1.8"/><path d="M-13,-1h26M-7,-10v20M7,-10v20" stroke-width="1.3"/><rect x="-2.5" y="-3.5" width="5" height="7" fill="{GOLD}" stroke-width="1.1"/>"#
            ),
        };
        add!(&mut out, "\n<g id=\"sign-{kind}\" stroke=\"{INK}\">{drawing}</g>");
    }
    out
}

/// At a place in tiles, and turned if one walks through it from west to east.
pub fn place(out: &mut String, name: impl std::fmt::Display, at: [f64; 2], is_turned: bool) {
    let ([x, y], turn) = (at.map(|at| at * TILE), if is_turned { " rotate(90)" } else { "" });
    add!(out, "<use xlink:href=\"#sign-{name}\" transform=\"translate({x} {y}){turn}\"/>\n");
}
