//! A level on one page: its hook, its map, a legend and the key.

use super::signs::{INK, PAPER, RED};
use super::{Audience, FloorPlan, furniture};
use crate::fonts::{Cut, Fonts};
use crate::gazetteer::plain;
use crate::print::Picture;
use crate::svg::{add, escaped, layer};
use landwright_core::Point;
use landwright_levels::Level;
use landwright_levels::stock::{Room, Story};

/// The width of the print, the margin around it, and the least height, which makes a sheet of the A series.
const WIDTH: f64 = 1000.0;
const MARGIN: f64 = 40.0;
const LEAST_HEIGHT: f64 = 1447.0;

const MAP_HEIGHT: f64 = 700.0;
const COLUMNS: usize = 3;
const GUTTER: f64 = 20.0;

/// The key is set in the first of these sizes at which it fits the sheet. With the last, the sheet grows.
const TEXT_SIZES: [f64; 5] = [15.0, 14.0, 13.0, 12.2, 11.5];

/// From one line to the next, over the size of its letters.
const LEADING: f64 = 1.17;

/// The page holds no more rooms. The Markdown has them all.
const MOST_ROOMS: usize = 150;

const SIGNS: [(&str, &str); 8] = [
    ("entrance", "way in"),
    ("exit", "way out"),
    ("door", "door"),
    ("lock", "locked"),
    ("secret", "secret door"),
    ("key", "key"),
    ("treasure", "treasure"),
    ("stairs_down", "stairs"),
];

const WANDERERS: &str = "On the move";

struct Printer<'a> {
    fonts: &'a Fonts<'a>,
    text: String,
}

impl Printer<'_> {
    /// Returns its width.
    fn write(&mut self, text: &str, (cut, size): (Cut, f64), [x, y]: Point, colour: &str) -> f64 {
        let setting = self.fonts.set(text, cut, size, 0.0);
        add!(
            &mut self.text,
            "<text x=\"{x:.1}\" y=\"{y:.1}\" {} fill=\"{colour}\">{}</text>\n",
            self.fonts.attributes(&setting),
            escaped(text)
        );
        setting.width
    }

    fn wrapped(&self, text: &str, (cut, size): (Cut, f64), width: f64) -> Vec<String> {
        let mut lines = Vec::<String>::new();
        for (number, word) in text.lines().flat_map(|line| line.split_whitespace().enumerate()) {
            match lines.last_mut().filter(|line| {
                number > 0
                    && self.fonts.set(&format!("{line} {word}"), cut, size, 0.0).width <= width
            }) {
                Some(line) => *line += &format!(" {word}"),
                None => lines.push(word.into()),
            }
        }
        lines
    }

    /// Each of these returns where it ends, down the page.
    fn legend(
        &mut self,
        FloorPlan { level, tile_m, .. }: &FloorPlan,
        out: &mut String,
        top: f64,
    ) -> f64 {
        let signs = SIGNS[..SIGNS.len() - usize::from(level.shape.0[2] == 1)]
            .iter()
            .map(|&(sign, word)| [sign, word].map(String::from));
        let [mut x, mut y] = [0.0, top + 18.0];
        for [sign, word] in signs.chain(
            furniture::kinds(level.props())
                .into_iter()
                .map(|kind| [kind.to_string(), kind.to_string()]),
        ) {
            [x, y] = if x > WIDTH - 80.0 { [0.0, y + 20.0] } else { [x, y] };
            add!(
                out,
                "<use xlink:href=\"#sign-{sign}\" transform=\"translate({:.1} {:.1}) scale(0.42)\"/>\n",
                x + 8.0,
                y - 4.0
            );
            x += 33.0 + self.write(&word, (Cut::Italic, 11.5), [x + 20.0, y], INK);
        }
        let scale = format!(
            "A square is {tile_m:.1} m, or {:.0} feet.",
            tile_m / landwright_core::lengths::FOOT_M
        );
        self.write(&scale, (Cut::Italic, 11.5), [0.0, y + 17.0], INK);
        y + 25.0
    }

    fn key(&mut self, story: &Story, top: f64) -> f64 {
        let (start, mut end) = (self.text.len(), top);
        for size in TEXT_SIZES {
            self.text.truncate(start);
            end = self.columns(story, top, size);
            if end <= LEAST_HEIGHT {
                break;
            }
        }
        end
    }

    fn columns(&mut self, story: &Story, top: f64, text_size: f64) -> f64 {
        let (width, line) = ((WIDTH + GUTTER) / COLUMNS as f64 - GUTTER, LEADING * text_size);
        let rooms = (1..)
            .zip(&story.rooms)
            .take(MOST_ROOMS)
            .map(|(number, room)| (format!("{number}. {}", room.name), room.description.clone()));
        let wanderers =
            (format!("{WANDERERS} (d{})", story.wanderers.len()), numbered(&story.wanderers, "\n"));
        let entries = Vec::from_iter(
            rooms
                .chain([wanderers])
                .map(|(head, text)| (head, self.wrapped(&text, (Cut::Roman, text_size), width))),
        );
        let height = |lines: &[String]| (lines.len() as f64 + 1.5) * line;
        let share = entries.iter().map(|(_, lines)| height(lines)).sum::<f64>() / COLUMNS as f64;
        let (mut done, mut ends) = (0.0, [top; COLUMNS]);
        for (head, lines) in entries {
            let column = (((done + 0.5 * height(&lines)) / share) as usize).min(COLUMNS - 1);
            let [x, y] = [column as f64 * (width + GUTTER), ends[column] + 1.3 * line];
            let size = (text_size + 1.0)
                * (width / self.fonts.set(&head, Cut::Capitals, text_size + 1.0, 0.0).width)
                    .min(1.0);
            self.write(&head, (Cut::Capitals, size), [x, y], RED);
            (1..).zip(&lines).for_each(|(row, text)| {
                _ = self.write(text, (Cut::Roman, text_size), [x, y + f64::from(row) * line], INK)
            });
            (done, ends[column]) = (done + height(&lines), ends[column] + height(&lines));
        }
        ends.into_iter().fold(top, f64::max)
    }
}

fn numbered(items: &[String], between: &str) -> String {
    Vec::from_iter((1..).zip(items).map(|(number, item)| format!("{number}. {item}"))).join(between)
}

impl FloorPlan<'_> {
    fn title(&self) -> &str {
        self.level.title.as_deref().unwrap_or("A level with no key")
    }

    /// As Markdown.
    pub fn key(&self) -> String {
        let mut out = format!("# {}\n", plain(self.title()));
        if let Some(Story { hook, rooms, wanderers, .. }) = &self.level.story {
            add!(&mut out, "\n{}\n", plain(hook));
            for (number, Room { name, description }) in (1..).zip(rooms) {
                add!(
                    &mut out,
                    "\n## {number}. {}\n\n{}\n",
                    plain(name),
                    plain(description).replace('\n', "\n\n")
                );
            }
            add!(
                &mut out,
                "\n## {WANDERERS}\n\n{}\n",
                numbered(&Vec::from_iter(wanderers.iter().map(|text| plain(text))), "\n")
            );
        }
        out
    }

    /// One that is too large to draw has no map.
    pub fn page<'a>(&self, fonts: &'a Fonts<'a>) -> Picture<'a> {
        let (mut printer, mut drawn, story) = (
            Printer { fonts, text: String::new() },
            String::new(),
            self.level.story.clone().unwrap_or_default(),
        );
        let size =
            38.0 * (WIDTH / fonts.set(self.title(), Cut::Capitals, 38.0, 0.0).width).min(1.0);
        printer.write(self.title(), (Cut::Capitals, size), [0.0, 28.0], INK);
        let mut y = 34.0;
        for line in printer.wrapped(&story.hook, (Cut::Italic, 16.0), WIDTH) {
            y += 19.0;
            printer.write(&line, (Cut::Italic, 16.0), [0.0, y], INK);
        }
        let level = Level { title: None, ..self.level.clone() };
        let plan = FloorPlan { level: &level, ..*self }.cropped(2);
        if let Ok(map) = plan.picture(0..self.floors(), Audience::Master, fonts) {
            let scale =
                (WIDTH / map.size[0]).min(MAP_HEIGHT * (self.floors() as f64).sqrt() / map.size[1]);
            let place = format!(
                r#"transform="translate({:.1} {:.1}) scale({scale:.5})""#,
                0.5 * (WIDTH - scale * map.size[0]),
                y + 10.0
            );
            drawn += &layer("map", &place, &map.content);
            y = printer.legend(&plan, &mut drawn, y + 10.0 + scale * map.size[1]);
            add!(
                &mut drawn,
                "<path d=\"M0,{y:.1}h{WIDTH}\" stroke=\"{INK}\" stroke-width=\"0.8\"/>\n"
            );
        }
        let size = [
            WIDTH,
            if story.rooms.is_empty() { y } else { printer.key(&story, y) }.max(LEAST_HEIGHT),
        ]
        .map(|side| side + 2.0 * MARGIN);
        let paper = format!(
            "<title>{}</title>\n<rect x=\"-{MARGIN}\" y=\"-{MARGIN}\" width=\"{}\" height=\"{}\" fill=\"{PAPER}\"/>\n",
            escaped(self.title()),
            size[0],
            size[1]
        );
        Picture::new(
            [-MARGIN; 2],
            size,
            [paper + &drawn + &layer("key", "", &printer.text), printer.text],
            fonts,
        )
    }
}
