//! A coat of arms, as SVG for a web page.

use landwright_society::history::{Arms, Charge, Ordinary, Tincture};

/// It is 100 wide and 120 high.
const SHIELD: &str = "M0,0h100v55q0,45 -50,65q-50,-20 -50,-65z";

fn colour(tincture: Tincture) -> &'static str {
    ["#e8bb3c", "#f6f3ea", "#b62c26", "#2a579c", "#2f7a44", "#26221f", "#74397f"][tincture as usize]
}

/// Each lies within 10 of the origin.
fn outline(charge: Charge) -> &'static str {
    match charge {
        Charge::Crown => "M-8,7l-2,-13l6,5l4,-8l4,8l6,-5l-2,13z",
        Charge::Sword => "M0,-11l2,3v11h4v2h-4.8v3l1,2h-4.4l1,-2v-3h-4.8v-2h4v-11z",
        Charge::Mullet => "M0,-10l2.4,7h7.4l-6,4.5l2.3,7l-6.1,-4.3l-6.1,4.3l2.3,-7l-6,-4.5h7.4z",
        Charge::Crescent => "M-4,-8a9,9 0 1 0 8,0a6.5,6.5 0 1 1 -8,0z",
        Charge::Lozenge => "M0,-10l7,10l-7,10l-7,-10z",
        Charge::Tower => {
            "M-7,-10h3v3h2.5v-3h3v3h2.5v-3h3v6l-2,2l2,12h-4.5v-4a2.5,2.5 0 0 0 -5,0v4h-4.5l2,-12l-2,-2z"
        }
        Charge::Anchor => {
            "M-1.2,-10h2.4v3h4v2h-4v11q4,-0.5 5,-3l-2,-0.5l5,-3v6l-1,-1q-2,4.5 -8.2,6q-6.2,-1.5 -8.2,-6l-1,1v-6l5,3l-2,0.5q1,2.5 5,3v-11h-4v-2h4z"
        }
        Charge::Fish => "M-10,0q7,-9 15,-1.5l5,-4l-1.5,5.5l1.5,5.5l-5,-4q-8,7.5 -15,-1.5z",
        Charge::Bridge => "M-10,-6h20v12h-2v-3a3.5,4 0 0 0 -7,0v3h-2v-3a3.5,4 0 0 0 -7,0v3h-2z",
        Charge::Garb => {
            "M-2.5,2l-7,-6l3,-1l-1,-3l4,1l1,-3l2.5,2l2.5,-2l1,3l4,-1l-1,3l3,1l-7,6l4,8h-13z"
        }
        Charge::Tree => "M0,-11l5,7h-2l5,6h-3l4,4h-7.5v4h-3v-4h-7.5l4,-4h-3l5,-6h-2z",
        Charge::Hammer => "M-8,-9h12l5,4h-7.5v15h-3v-13h-6.5z",
        Charge::Horseshoe => "M-7,9l1,-3a9,9.5 0 1 1 12,0l1,3h-5v-4a5,6.5 0 1 0 -4,0v4z",
        Charge::Cup => "M-7,-9h14q0,9 -5.5,11v5l4.5,3h-12l4.5,-3v-5q-5.5,-2 -5.5,-11z",
    }
}

fn band(ordinary: Ordinary) -> &'static str {
    match ordinary {
        Ordinary::Fess => "M0,42h100v13q0,6 -1,11h-98q-1,-5 -1,-11z",
        Ordinary::Wavy => {
            "M0,44q12.5,-9 25,0t25,0t25,0t25,0v11l-1,9q-11.5,9 -24,0t-25,0t-25,0t-24,0l-1,-9z"
        }
        Ordinary::Chevron => "M50,36l46,41q-3,10 -9,16l-37,-33l-37,33q-6,-6 -9,-16z",
        Ordinary::Pale => "M37,0h26v114l-13,6l-13,-6z",
        Ordinary::Bend => "M0,0h16l77,85q-6,12 -15,18l-78,-86z",
        Ordinary::Cross => "M41,0h18v42h41v18h-41v56l-9,4l-9,-4v-56h-41v-18h41z",
        Ordinary::Chief => "M0,0h100v32h-100z",
        Ordinary::Bordure => {
            "M0,0h100v55q0,45 -50,65q-50,-20 -50,-65zM11,11v44q0,36 39,53q39,-17 39,-53v-44z"
        }
    }
}

pub fn svg(arms: &Arms) -> String {
    let (places, scale): (&[[u8; 2]], f64) = match (arms.ordinary.map(|own| own.0), arms.count) {
        (Some(Ordinary::Pale), _) => (&[[19, 48], [81, 48]], 1.5),
        (Some(Ordinary::Bend), _) => (&[[76, 26], [27, 77]], 1.5),
        (Some(Ordinary::Cross), _) => (&[[21, 21], [79, 21], [25, 77], [75, 77]], 1.2),
        (Some(Ordinary::Chief), _) => (&[[50, 70]], 2.7),
        (Some(_), 3) => (&[[23, 21], [77, 21], [50, 92]], 1.5),
        (_, 3) => (&[[27, 28], [73, 28], [50, 80]], 1.9),
        _ => (&[[50, 53]], 2.9),
    };
    let path = |outline: &str, tincture: Tincture, more: String| {
        format!(r#"<path d="{outline}" fill="{}"{more}/>"#, colour(tincture))
    };
    let charge = |[x, y]: &[u8; 2]| {
        path(
            outline(arms.charge.0),
            arms.charge.1,
            format!(r#" transform="translate({x} {y}) scale({scale})" stroke-width="0.4""#),
        )
    };
    format!(
        r##"<svg class="arms" viewBox="-2 -2 104 124" role="img" aria-label="{}" stroke="#26221f" stroke-linejoin="round">{}{}{}</svg>"##,
        arms.blazon(),
        path(SHIELD, arms.field, r#" stroke-width="2.5""#.into()),
        arms.ordinary
            .map(|(ordinary, tincture)| path(band(ordinary), tincture, String::new()))
            .unwrap_or_default(),
        places.iter().map(charge).collect::<String>()
    )
}
