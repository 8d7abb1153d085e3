//! The signs of furniture. Each fills one tile around the origin, with its back to the north.

use super::signs::{FLOOR, GOLD, INK, RED, TILE, WOOD};
use crate::svg::add;
use landwright_core::Point;
use landwright_levels::stock::{Furniture, Prop};
use std::collections::BTreeSet;

const STONE: &str = "#cfc8b8";
const PALE_WOOD: &str = "#d8b988";
const WATER: &str = "#9cc3d4";
const FLAME: &str = "#ee8a2a";

fn shape(outline: &str, fill: &str) -> String {
    format!(r#"<path d="{outline}" fill="{fill}"/>"#)
}

fn disc([x, y]: [i32; 2], radius: f64, fill: &str) -> String {
    format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}"/>"#)
}

fn drawing(kind: Furniture) -> String {
    let lines = |outline: &str| shape(outline, "none");
    let glow = |y: i32, radius: i32| {
        format!(
            r##"<circle cy="{y}" r="{radius}" fill="#ffd060" fill-opacity="0.3" stroke="none"/>"##
        )
    };
    let flame = shape("M0,-9q8,8 5,13t-10,0q-2,-5 5,-13z", FLAME);
    match kind {
        Furniture::Altar => {
            shape("M-18,-11h36v22h-36z", STONE)
                + &shape("M-6,-11h12v22h-12z", RED)
                + &disc([-12, 0], 2.0, GOLD)
                + &disc([12, 0], 2.0, GOLD)
        }
        Furniture::Table => shape(
            "M-9,-19h18v38h-18zM-16,-14h4v9h-4zM12,-14h4v9h-4zM-16,5h4v9h-4zM12,5h4v9h-4z",
            PALE_WOOD,
        ),
        Furniture::Well => disc([0, 0], 16.0, STONE) + &disc([0, 0], 10.0, "#34505c"),
        Furniture::Pool => {
            shape("M-18,-2q0,-15 17,-15t19,13t-15,20t-21,-18z", WATER)
                + &lines("M-8,-2q4,-4 8,0t8,0")
        }
        Furniture::Forge => glow(0, 30) + &shape("M-16,-14h32v28h-32z", STONE) + &flame,
        Furniture::Nest => {
            disc([0, 0], 17.0, PALE_WOOD)
                + &lines("M-17,-6l9,-8M6,-16l10,9M16,7l-9,9M-7,16l-9,-9")
                + &disc([-3, 1], 4.0, FLOOR)
                + &disc([5, -2], 4.0, FLOOR)
        }
        Furniture::Fire => glow(0, 30) + &disc([0, 0], 13.0, STONE) + &flame,
        Furniture::Pillar => disc([0, 0], 11.0, "#6b6155"),
        Furniture::Bench => shape("M-5,-18h10v36h-10z", PALE_WOOD),
        Furniture::Coffin => {
            shape("M-6,-18h12l5,10l-5,26h-12l-5,-26z", STONE) + &lines("M0,-10v16M-4,-5h8")
        }
        Furniture::Bed => {
            shape("M-11,-18h22v36h-22z", FLOOR) + &shape("M-11,-7h22v25h-22z", "#b9a58a")
        }
        Furniture::Shelf => {
            shape("M-19,-18h38v13h-38z", PALE_WOOD)
                + &lines("M-12,-18v13M-7,-18v13M1,-18v13M6,-18v13M13,-18v13")
        }
        Furniture::Rack => {
            shape("M-17,-16h34v5h-34z", WOOD)
                + &lines("M-10,-18v20M0,-18v20M10,-18v20M-13,-4h6M-3,-4h6M7,-4h6")
        }
        Furniture::Statue => {
            disc([0, 0], 14.0, STONE)
                + &shape("M0,-10l3,7h7l-6,4l2,8l-6,-5l-6,5l2,-8l-6,-4h7z", INK)
        }
        Furniture::Throne => shape("M-14,-17h28v29h-28z", GOLD) + &shape("M-8,-9h16v21h-16z", RED),
        Furniture::Barrel => disc([0, -3], 12.0, PALE_WOOD) + &disc([0, -3], 8.0, "none"),
        Furniture::Crate => {
            shape("M-13,-16h26v26h-26z", PALE_WOOD) + &lines("M-13,-16l26,26m0,-26l-26,26")
        }
        Furniture::Cart => {
            shape("M-10,-15h20v30h-20z", WOOD)
                + &shape("M-14,-11h3v8h-3zM11,-11h3v8h-3zM-14,4h3v8h-3zM11,4h3v8h-3z", INK)
        }
        Furniture::Brazier => glow(0, 26) + &disc([0, 0], 10.0, "#4a4038") + &flame,
        Furniture::Torch => glow(-10, 18) + &lines("M0,-19v7") + &disc([0, -10], 4.0, FLAME),
        Furniture::Boulder => {
            shape("M-15,-4l8,-11l14,1l9,11l-5,15l-17,3z", STONE)
                + &lines("M-7,-15l4,12l19,0M-3,-3l-3,18")
        }
        Furniture::Bones => lines("M-13,10l18,-7M-9,0l10,14") + &disc([7, -8], 5.0, FLOOR),
        Furniture::Rubble => shape(
            "M-14,-8l7,-5l4,7l-7,3zM3,-4l9,-3l2,8l-8,3zM-8,7l6,-1l1,7l-6,0zM7,10l4,0l0,4l-4,0z",
            STONE,
        ),
        Furniture::Fungus => [([-7, 5], 6.0), ([6, -5], 7.5), ([8, 10], 4.0)]
            .map(|(at, radius)| disc(at, radius, "#9fd6b8"))
            .concat(),
        Furniture::Trap => format!(
            r#"<path d="M-16,-16h32v32h-32zM-9,-9l18,18m0,-18l-18,18" fill="none" stroke="{RED}" stroke-width="2.8"/>"#
        ),
    }
}

pub fn kinds(props: &[Prop]) -> BTreeSet<Furniture> {
    props.iter().map(|prop| prop.kind).collect()
}

/// `#sign-KIND` for each kind among them.
pub fn definitions(props: &[Prop]) -> String {
    let sign = |kind: Furniture| {
        format!(
            "\n<g id=\"sign-{kind}\" stroke=\"{INK}\" stroke-width=\"1.7\">{}</g>",
            drawing(kind)
        )
    };
    kinds(props).into_iter().map(sign).collect()
}

/// At a place in tiles.
pub fn place(out: &mut String, Prop { kind, turns, .. }: &Prop, at: Point) {
    let ([x, y], is_upright) = (
        at.map(|at| at * TILE),
        matches!(kind, Furniture::Fire | Furniture::Brazier | Furniture::Forge),
    );
    add!(
        out,
        "<use xlink:href=\"#sign-{kind}\" transform=\"translate({x} {y}) rotate({})\"/>\n",
        if is_upright { 0 } else { 90 * turns }
    );
}
