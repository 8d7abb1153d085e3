//! A level drawn in ink on a grid. The picture has no margin, so that its pixels lie on the tiles.

use super::signs::{self, FLOOR, GRID, INK, PAPER, RED, TILE};
use super::{FloorPlan, furniture, hatching};
use crate::fonts::{Cut, Fonts};
use crate::map::Style;
use crate::print::Picture;
use crate::svg::{Trace, add, escaped, hex, layer};
use landwright_core::{Error, Point, Result};
use landwright_formats::png_of;
use landwright_levels::areas::Areas;
use landwright_levels::stock::lettered;
use landwright_levels::{Kind, Tile};
use std::ops::Range;

/// Tiles along a side of a drawn picture.
pub const MOST_DRAWN: usize = 256;

/// Pixels along a picture's longer side, unless its tiles would then be too large or too small.
const PIXELS: usize = 4096;

/// A smaller room or cave has no number.
const LEAST_NUMBERED: usize = 6;

/// Players see no keys, treasure or numbers, and cannot tell which doors are locked.
#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Audience {
    Players,
    Master,
}

fn traced(rings: Vec<Vec<Point>>) -> Trace {
    Trace::of_rings(
        &rings
            .into_iter()
            .map(|ring| ring.into_iter().map(|at| at.map(|at| at * TILE)).collect())
            .collect::<Vec<_>>(),
    )
}

struct Pen<'a> {
    fonts: &'a Fonts<'a>,
    out: String,
}

impl Pen<'_> {
    /// Around a place in tiles, with a size in tiles.
    fn write(
        &mut self,
        text: &str,
        [x, y]: Point,
        (cut, size): (Cut, f64),
        [colour, halo]: [&str; 2],
    ) {
        let setting = self.fonts.set(text, cut, size * TILE, 0.0);
        let [x, y] = [x * TILE - 0.5 * setting.width, y * TILE + 0.28 * setting.size];
        add!(
            &mut self.out,
            "<text x=\"{x:.1}\" y=\"{y:.1}\" {} fill=\"{colour}\" stroke=\"{halo}\" stroke-width=\"5\" paint-order=\"stroke\">{}</text>\n",
            self.fonts.attributes(&setting),
            escaped(text)
        );
    }
}

/// Players must find locks, keys and treasure for themselves.
fn is_shown(kind: Kind, is_master: bool) -> bool {
    is_master || ![Kind::Lock, Kind::Key, Kind::Treasure].contains(&kind)
}

impl FloorPlan<'_> {
    /// Floors side by side on a sheet, and its size in tiles.
    fn sheet(&self, floors: usize) -> (usize, [usize; 2]) {
        let size = |columns: usize| {
            [columns * self.rect.width, floors.div_ceil(columns) * self.rect.height]
        };
        let columns =
            (1..=floors).min_by_key(|&columns| size(columns)[0].max(size(columns)[1])).unwrap_or(1);
        (columns, size(columns))
    }

    pub fn fonts() -> Fonts<'static> {
        Fonts::new(Style::Political, None)
    }

    pub fn picture<'a>(
        &self,
        floors: Range<usize>,
        audience: Audience,
        fonts: &'a Fonts<'a>,
    ) -> Result<Picture<'a>> {
        let (columns, [width, height]) = self.sheet(floors.len());
        if width.max(height) > MOST_DRAWN {
            let message = format!("{width} by {height} tiles are too many to draw");
            let help = format!("ask for a --window of at most {MOST_DRAWN} a side");
            return Err(Error::input(message, help));
        }
        let size = [width, height].map(|side| side as f64 * TILE);
        let areas = (audience == Audience::Master).then(|| Areas::new(self.level));
        let [across, down] = [self.rect.width, self.rect.height].map(|side| side as f64 * TILE);
        let mut content = format!(
            "<defs>{}\n<clipPath id=\"floor\"><rect width=\"{across}\" height=\"{down}\"/></clipPath></defs>\n<rect width=\"{}\" height=\"{}\" fill=\"{PAPER}\"/>\n",
            signs::definitions() + &furniture::definitions(self.level.props()),
            size[0],
            size[1]
        );
        for (index, floor) in floors.enumerate() {
            let mut pen = Pen { fonts, out: self.draw_ground(floor, audience) };
            self.draw_things(floor, areas.as_ref(), &mut pen);
            let place = format!(
                r#"transform="translate({} {})" clip-path="url(#floor)""#,
                (index % columns) as f64 * across,
                (index / columns) as f64 * down
            );
            content += &layer(&format!("floor-{}", floor + 1), &place, &pen.out);
        }
        Ok(Picture::new([0.0; 2], size, [content, String::new()], fonts))
    }

    /// One floor for the game master, which the picture covers exactly.
    pub fn floor_png(&self, floor: usize) -> Result<Vec<u8>> {
        let side = (PIXELS / self.rect.width.max(self.rect.height)).clamp(1, TILE as usize);
        self.picture(floor..floor + 1, Audience::Master, &Self::fonts())?.png(side as f64 / TILE)
    }

    fn draw_ground(&self, floor: usize, audience: Audience) -> String {
        let (level, walls, mut out) = (self.level, traced(self.walls(floor)), String::new());
        let tint = |out: &mut String, is_open: bool| {
            for (number, class) in (1..=u8::MAX).zip(&level.legend) {
                // A region on the floor runs on under the walls, so that it leaves no gap along them.
                let is_own = |cell: usize| {
                    level.classes[cell] == number && level.tiles[cell].is_open() == is_open
                };
                let is_beside = |cell: usize| {
                    is_open
                        && !level.tiles[cell].is_open()
                        && level.shape.is_inner(cell)
                        && level.shape.flat().sides(cell).any(is_own)
                };
                let outline = traced(
                    self.rings(floor, |cell| (is_own(cell) || is_beside(cell)).then_some(true)),
                );
                let colour = hex(class.colour);
                outline.paint(out, format_args!(r#"fill="{colour}" fill-opacity="0.55" fill-rule="evenodd" stroke="{colour}" stroke-width="2.5""#));
            }
        };
        walls.stroke(&mut out, "#dccfb2", 1.25 * TILE, "");
        tint(&mut out, false);
        hatching::strokes(self, floor).stroke(&mut out, INK, 1.15, r#"stroke-opacity="0.8""#);
        walls.paint(&mut out, format_args!(r#"fill="{FLOOR}" fill-rule="evenodd""#));
        add!(
            &mut out,
            "<clipPath id=\"within-{floor}\"><path clip-rule=\"evenodd\" d=\"{}\"/></clipPath><g clip-path=\"url(#within-{floor})\">\n",
            walls.0
        );
        tint(&mut out, true);
        let [across, down] = [self.rect.width, self.rect.height].map(|side| side as f64 * TILE);
        let columns = (0..=self.rect.width).map(|x| format!("M{},0v{down}", x as f64 * TILE));
        let rows = (0..=self.rect.height).map(|y| format!("M0,{}h{across}", y as f64 * TILE));
        Trace(columns.chain(rows).collect()).stroke(&mut out, GRID, 1.2, "");
        walls.stroke(&mut out, INK, 9.0, r#"stroke-opacity="0.16" transform="translate(4 4)""#);
        // A natural wall cuts the corners of tiles, and must not be hidden by what stands on them.
        self.props(floor).for_each(|prop| furniture::place(&mut out, prop, self.middle(prop.cell)));
        let is_master = audience == Audience::Master;
        for thing in
            self.things(floor).filter(|it| it.kind != Kind::Lock && is_shown(it.kind, is_master))
        {
            signs::place(&mut out, thing.kind, self.middle(thing.cell), false);
        }
        out += "</g>\n";
        walls.stroke(&mut out, INK, 5.0, "");
        out
    }

    /// Doors and numbers. Only a master's picture has `areas`.
    fn draw_things(&self, floor: usize, areas: Option<&Areas>, pen: &mut Pen) {
        self.doors(floor).for_each(|(cell, is_turned)| {
            signs::place(
                &mut pen.out,
                if self.level.is_secret(cell) { "secret" } else { "door" },
                self.middle(cell),
                is_turned,
            )
        });
        for thing in self.things(floor).filter(|thing| is_shown(thing.kind, areas.is_some())) {
            let [x, y] = self.middle(thing.cell);
            let is_turned =
                thing.kind == Kind::Lock && self.level.narrows(thing.cell) == Some(true);
            if thing.kind == Kind::Lock {
                signs::place(&mut pen.out, thing.kind, [x, y], is_turned);
            }
            if let Some(number) = thing.number {
                let at = match (thing.kind, is_turned) {
                    (Kind::Lock, true) => [x + 0.45, y],
                    (Kind::Lock, false) => [x, y + 0.45],
                    _ => [x + 0.36, y + 0.32],
                };
                pen.write(&lettered(number), at, (Cut::Capitals, 0.56), [RED, FLOOR]);
            }
        }
        let Some(areas) = areas.filter(|_| !self.level.is_solid) else { return };
        let numbered = areas.all.iter().enumerate().filter(|(_, area)| {
            area.kind != Tile::Corridor
                && (area.tiles >= LEAST_NUMBERED || self.level.story.is_some())
                && self.holds(floor, area.heart)
        });
        let numbered: Vec<_> = numbered.collect();
        for &(index, area) in
            numbered.iter().filter(|(_, area)| area.kind == Tile::Room || numbered.len() > 1)
        {
            let is_vacant = |&cell: &usize| {
                areas.at(cell) == Some(index)
                    && self.things(floor).all(|thing| thing.cell != cell)
                    && self.props(floor).all(|prop| prop.cell != cell)
            };
            if let Some(cell) = [area.heart]
                .into_iter()
                .chain(self.level.shape.flat().sides(area.heart))
                .chain(self.level.shape.within(
                    area.bounds[0],
                    [0, 1, 2].map(|axis| area.bounds[1][axis] + 1 - area.bounds[0][axis]),
                ))
                .find(is_vacant)
            {
                pen.write(
                    &(index + 1).to_string(),
                    self.middle(cell),
                    (Cut::Capitals, if self.level.story.is_some() { 1.15 } else { 0.72 }),
                    if self.level.story.is_some() { [RED, FLOOR] } else { ["#5d5143", "none"] },
                );
            }
        }
        let storey = (self.floors() > 1).then(|| format!("Floor {}", floor + 1));
        self.draw_title(
            floor,
            &self.level.title.iter().cloned().chain(storey).collect::<Vec<_>>().join(", "),
            pen,
        );
    }

    /// In the rock nearest to the top that has room, at the largest size that any has.
    fn draw_title(&self, floor: usize, title: &str, pen: &mut Pen) {
        let is_rock: Vec<bool> =
            self.cells(floor).map(|cell| !self.level.tiles[cell].is_open()).collect();
        let (width, height) = (self.rect.width, self.rect.height);
        for size in [1.6_f64, 1.2, 0.9, 0.6].into_iter().filter(|_| !title.is_empty()) {
            let [across, down] =
                [pen.fonts.set(title, Cut::Capitals, size, 0.0).width + 2.0, size + 1.4]
                    .map(|side| side.ceil() as usize);
            let mut corners = (0..(height + 1).saturating_sub(down))
                .flat_map(|y| (0..(width + 1).saturating_sub(across)).map(move |x| (x, y)));
            if let Some((x, y)) = corners.find(|&(x, y)| {
                (y..y + down)
                    .all(|row| is_rock[row * width + x..][..across].iter().all(|&is_rock| is_rock))
            }) {
                return pen.write(
                    title,
                    [x as f64 + 0.5 * across as f64, y as f64 + 0.5 * down as f64],
                    (Cut::Capitals, size),
                    [INK, PAPER],
                );
            }
        }
    }

    /// All its floors. Past [`MOST_DRAWN`], each tile is a plain square.
    pub fn png(&self) -> Result<Vec<u8>> {
        let (columns, [width, height]) = self.sheet(self.floors());
        let side = (PIXELS / width.max(height)).clamp(1, TILE as usize);
        if width.max(height) <= MOST_DRAWN {
            return self
                .picture(0..self.floors(), Audience::Master, &Self::fonts())?
                .png(side as f64 / TILE);
        }
        let (level, mut pixels) = (self.level, vec![[42, 34, 27]; width * height * side * side]);
        for floor in 0..self.floors() {
            for (cell, [red, green, blue, _]) in self
                .cells(floor)
                .map(|cell| (cell, level.colour(cell)))
                .chain(self.things(floor).map(|thing| (thing.cell, [200, 50, 30, 0])))
            {
                let [x, y] = self.place(cell).map(|at| at as usize);
                let first = ((floor / columns * self.rect.height + y) * width * side
                    + floor % columns * self.rect.width
                    + x)
                    * side;
                for (row, column) in
                    (0..side).flat_map(|row| (0..side).map(move |column| (row, column)))
                {
                    let is_line = side >= 5 && row.min(column) == 0 && level.tiles[cell].is_open();
                    pixels[first + row * width * side + column] = [red, green, blue]
                        .map(|channel| if is_line { channel - channel / 6 } else { channel });
                }
            }
        }
        png_of(&pixels, width * side, |pixel| pixel)
    }
}
