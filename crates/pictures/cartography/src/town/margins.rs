//! What surrounds a plan: its frame, title, scale, north and key.

use super::labels::{DISC, Pen};
use super::{KEY, SIDE, Wording};
use crate::fonts::Cut;
use crate::svg::Trace;
use landwright_core::Point;
use landwright_core::lengths::units;

/// The longest scale bar, and where it starts.
const BAR: [f64; 2] = [220.0, 700.0];

impl Pen<'_> {
    /// From a point rightward, and made smaller if it is wider than the `room`.
    fn write_from(
        &mut self,
        out: &mut String,
        text: &str,
        (cut, size): (Cut, f64),
        [x, y]: Point,
        room: f64,
    ) {
        let size = size * (room / self.fonts.set(text, cut, size, 0.02).width).min(1.0);
        let setting = self.fonts.set(text, cut, size, 0.02);
        self.write(
            out,
            &setting,
            [x + 0.5 * setting.width, y],
            &format!(r#"fill="{}""#, self.sheet.inks.ink),
        );
    }

    fn scale(&mut self, out: &mut String, uses_miles: bool) {
        let (inks, [_, (unit_m, unit)], [longest, left]) =
            (&self.sheet.inks, units(uses_miles), BAR);
        let lengths = [5000.0, 2000.0, 1000.0, 500.0, 200.0, 100.0, 50.0];
        let length = lengths
            .into_iter()
            .find(|length| length * unit_m * self.sheet.scale < longest)
            .unwrap_or(20.0);
        let (width, y) = (length * unit_m * self.sheet.scale, SIDE + 50.0);
        for part in 0..4 {
            let [from, to] = [part, part + 1].map(|end| left + 0.25 * width * f64::from(end));
            let paint = format!(
                r#"fill="{}" stroke="{}" stroke-width="0.7""#,
                if part % 2 == 0 { inks.ink } else { &inks.paper },
                inks.ink
            );
            Trace::default()
                .ring(&[[from, y], [to, y], [to, y + 5.0], [from, y + 5.0]])
                .paint(out, paint);
        }
        for (text, x) in [("0".into(), left), (format!("{length} {unit}"), left + width)] {
            self.write(
                out,
                &self.fonts.set(&text, Cut::Roman, 14.0, 0.0),
                [x, y + 24.0],
                &format!(r#"fill="{}""#, inks.ink),
            );
        }
    }

    fn key(&mut self, out: &mut String) {
        let (places, left) = (&self.sheet.town.places, SIDE + 30.0);
        self.write_from(out, "Key", (Cut::Capitals, 22.0), [left, 22.0], KEY);
        let pitch = ((SIDE - 50.0) / places.len() as f64).min(27.0);
        for (index, place) in places.iter().enumerate() {
            let y = 50.0 + pitch * index as f64;
            self.number(out, index + 1, [left + DISC, y]);
            self.write_from(
                out,
                &place.name,
                (Cut::Roman, 16.0),
                [left + 2.0 * DISC + 8.0, y + 5.0],
                KEY - 40.0,
            );
        }
    }

    pub fn margins(&mut self, wording: &Wording, has_key: bool) -> String {
        let (mut out, town, inks) = (String::new(), self.sheet.town, &self.sheet.inks);
        self.write_from(&mut out, wording.title, (Cut::Capitals, 38.0), [0.0, SIDE + 54.0], 620.0);
        self.write_from(
            &mut out,
            &format!("{} people", town.population),
            (Cut::Italic, 17.0),
            [0.0, SIDE + 82.0],
            620.0,
        );
        self.scale(&mut out, wording.uses_miles);
        self.write_from(&mut out, "N", (Cut::Roman, 15.0), [980.0, SIDE + 34.0], KEY);
        Trace::default()
            .ring(
                &[[985.0, 40.0], [993.0, 80.0], [985.0, 71.0], [977.0, 80.0]]
                    .map(|[x, y]| [x, SIDE + y]),
            )
            .fill(&mut out, inks.ink);
        for (off, width) in [(0.0, 0.8), (5.0, 2.0)] {
            Trace::default()
                .ring(&[
                    [-off, -off],
                    [SIDE + off, -off],
                    [SIDE + off, SIDE + off],
                    [-off, SIDE + off],
                ])
                .stroke(&mut out, inks.ink, width, "");
        }
        if has_key {
            self.key(&mut out);
        }
        out
    }
}
