//! Writes the labels that have found room.

use super::page::Page;
use super::placing::{Label, Layout, Spot};
use crate::fonts::{Fonts, Typesetting};
use crate::lines::{across, shifted};
use crate::svg::{Trace, add, escaped};
use landwright_core::Point;
use landwright_society::SurfaceKind;

/// The size of a curved label in the transcript, where it must not run into its neighbours.
const WHISPER: f64 = 3.0;

/// Level text with the middle of its baseline at a point. `more` are further attributes.
pub fn level(out: &mut String, fonts: &Fonts, setting: &Typesetting, [x, y]: Point, more: &str) {
    let (face, text) = (fonts.attributes(setting), escaped(&setting.text));
    add!(
        out,
        "<text {more} x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"middle\" {face}>{text}</text>\n"
    );
}

/// Adds text to a transcript, unspaced.
pub fn transcribe(transcript: &mut String, fonts: &Fonts, setting: &Typesetting, at: Point) {
    level(transcript, fonts, &Typesetting { spacing: 0.0, ..setting.clone() }, at, "");
}

/// The labels, and their transcript.
pub fn draw(page: &Page, layout: &Layout) -> (String, String) {
    let (fonts, mut out, mut transcript) = (page.design.fonts, String::new(), String::new());
    for Label { id, spot: spot @ Spot { setting, line, .. }, colour, .. } in
        layout.labels.iter().flatten()
    {
        let (id, baseline) = (escaped(id), spot.baseline());
        let [first, last] = [baseline[0], baseline[baseline.len() - 1]];
        let middle = if line.len() == 2 {
            [0.5 * (first[0] + last[0]), first[1]]
        } else {
            baseline[line.len() / 2]
        };
        // On open water a halo would show as a patch.
        let is_ashore =
            [first, middle, last].iter().any(|&at| page.surface(at) == SurfaceKind::Land);
        let halo = format!(
            r#" stroke="{}" stroke-width="{:.1}" stroke-opacity="0.62" paint-order="stroke""#,
            page.theme.ground,
            1.6 + 0.09 * setting.size
        );
        let paint =
            format!(r#"id="label-{id}" fill="{colour}"{}"#, if is_ashore { &halo } else { "" });
        if line.len() == 2 {
            level(&mut out, fonts, setting, middle, &paint);
            transcribe(&mut transcript, fonts, setting, middle);
            continue;
        }
        // A letter that ran off the end of its path would be dropped.
        let beyond = |at: Point, index: usize, by: f64| {
            shifted(at, [across(&baseline, index)[1], -across(&baseline, index)[0]], by)
        };
        let path =
            [&[beyond(first, 0, -20.0)], &baseline[..], &[beyond(last, line.len() - 1, 20.0)]]
                .concat();
        let (face, text) = (fonts.attributes(setting), escaped(&setting.text));
        add!(&mut out, "<defs><path id=\"line-{id}\" d=\"{}\"/></defs>", Trace::smooth(&path).0);
        add!(
            &mut out,
            "<text {paint} text-anchor=\"middle\" {face}><textPath xlink:href=\"#line-{id}\" startOffset=\"50%\">{text}</textPath></text>\n"
        );
        transcribe(
            &mut transcript,
            fonts,
            &Typesetting { size: WHISPER, ..setting.clone() },
            middle,
        );
    }
    (out, transcript)
}
