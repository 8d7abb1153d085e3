//! What each colour of a painting or a vector drawing stands for.

use landwright_core::{Error, Result};
use landwright_formats::FeatureKind;
use landwright_terrain::distance::to_marked;
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Paint {
    Sea,
    Land,
    Of(FeatureKind),
    /// Pencil, or the blend along an edge.
    Neutral,
}

type Colour = [u8; 3];

const BLUE: Colour = [0, 0, 255];
const GREEN: Colour = [0, 200, 0];
const WHITE: Colour = [255; 3];
const BLACK: Colour = [0; 3];

const PALETTE: [(Colour, Paint); 9] = [
    (BLUE, Paint::Sea),
    (GREEN, Paint::Land),
    (WHITE, Paint::Land),
    ([255, 0, 0], Paint::Of(FeatureKind::Ridge)),
    ([255, 255, 0], Paint::Of(FeatureKind::Valley)),
    ([0, 255, 255], Paint::Of(FeatureKind::River)),
    ([255, 0, 255], Paint::Of(FeatureKind::Site)),
    ([255, 128, 0], Paint::Of(FeatureKind::Brush)),
    (BLACK, Paint::Neutral),
];

pub(crate) const LEGEND: &str = "paint sea any blue, land green or white, ridges #ff0000, valleys #ffff00, rivers #00ffff, \
                                 sites #ff00ff and hills #ff8000; black lines are ignored";

/// A colour this near one of the palette's is that one. Even blends of two lie further from any third.
const TOLERANCE: i32 = 120;

/// A paint is an area, and no stroke, if somewhere it lies this share of the picture's side from any other.
const AREA_DEPTH: f32 = 0.03;

/// The commonest colours, of which each may be an area's.
const MOST_SHADES: usize = 12;

/// Shades this near each other belong to one area, as in a gradient or a JPEG.
const SAME_AREA: i32 = 48;

fn squared_distance(a: Colour, b: Colour) -> i32 {
    a.into_iter().zip(b).map(|(a, b)| i32::from(a.abs_diff(b)).pow(2)).sum()
}

/// From teal to navy, however pale.
pub(crate) fn is_blue(colour: Colour) -> bool {
    let [red, green, blue] = colour.map(i32::from);
    blue >= red + 20 && blue + 25 >= green && 3 * (red - green) <= blue - green.min(red)
}

fn is_green([red, green, blue]: Colour) -> bool {
    green >= red.max(blue).saturating_add(20)
}

fn nearest(palette: &[(Colour, Paint)], colour: Colour) -> Option<Paint> {
    let &(known, paint) =
        palette.iter().min_by_key(|(known, _)| squared_distance(*known, colour))?;
    (squared_distance(known, colour) <= TOLERANCE * TOLERANCE).then_some(paint)
}

/// That of one flat colour. Any blue is sea.
pub(crate) fn paint_of(colour: Colour) -> Option<Paint> {
    if is_blue(colour) {
        Some(Paint::Sea)
    } else {
        nearest(&PALETTE, colour).or(is_green(colour).then_some(Paint::Land))
    }
}

/// The pixels of a picture, in rows.
pub(crate) struct Pixels<'a> {
    pub width: usize,
    pub pixels: &'a [[u8; 4]],
}

/// `None` where it is clear.
fn colour_of([red, green, blue, opacity]: [u8; 4]) -> Option<Colour> {
    (opacity >= 128).then_some([red, green, blue])
}

impl Pixels<'_> {
    fn colours(&self) -> impl Iterator<Item = Option<Colour>> {
        self.pixels.iter().map(|&pixel| colour_of(pixel))
    }

    fn is_area(&self, is_in: impl Fn(Option<Colour>) -> bool) -> bool {
        let is_out = Vec::from_iter(self.colours().map(|colour| !is_in(colour)));
        let height = self.pixels.len() / self.width;
        let least = (AREA_DEPTH * self.width.min(height) as f32).max(2.5);
        is_out.contains(&false)
            && to_marked(self.width, height, &is_out).values.iter().any(|&depth| depth >= least)
    }

    fn is_area_of(&self, shade: Colour) -> bool {
        self.is_area(|colour| {
            colour.is_some_and(|colour| squared_distance(colour, shade) <= SAME_AREA * SAME_AREA)
        })
    }

    fn lines_the_border(&self, is_in: impl Fn(Option<Colour>) -> bool) -> bool {
        let rows = self.pixels.chunks(self.width);
        let sides = rows.clone().flat_map(|row| [&row[0], &row[self.width - 1]]);
        let border = Vec::from_iter(
            sides.chain(rows.clone().next().into_iter().chain(rows.last()).flatten()),
        );
        2 * border.iter().filter(|&&&pixel| is_in(colour_of(pixel))).count() > border.len()
    }

    /// One colour for each bin that holds a hundredth of the picture, commonest first.
    fn shades(&self) -> Vec<Colour> {
        let mut bins = vec![(0, [0usize; 3]); 512];
        for colour in self.colours().flatten() {
            let (count, sums) =
                &mut bins[colour.iter().fold(0, |bin, &level| 8 * bin + usize::from(level >> 5))];
            (*count, *sums) =
                (*count + 1, [0, 1, 2].map(|channel| sums[channel] + usize::from(colour[channel])));
        }
        bins.retain(|&(count, _)| 100 * count >= self.pixels.len());
        bins.sort_by_key(|&(count, _)| std::cmp::Reverse(count));
        bins.into_iter()
            .take(MOST_SHADES)
            .map(|(count, sums)| sums.map(|sum| (sum / count) as u8))
            .collect()
    }

    /// The paints of a mask that has two greys, even if those are 0 and 1.
    fn of_mask(&self) -> Option<Vec<Paint>> {
        let grey = |colour: Option<Colour>| {
            colour
                .filter(|&[red, green, blue]| red.abs_diff(green).max(green.abs_diff(blue)) <= 8)
                .map(|colour| u16::from(colour[1]))
        };
        let greys: Vec<u16> = self.colours().map(grey).collect::<Option<_>>()?;
        let (dark, light) = (*greys.iter().min()?, *greys.iter().max()?);
        let is_between = |&&grey: &&u16| 4 * (grey - dark).min(light - grey) > light - dark;
        let is_dark = |grey: u16| 2 * grey < dark + light;
        let is_mask = 10 * greys.iter().filter(is_between).count() < greys.len()
            && self.is_area(|colour| grey(colour).is_some_and(is_dark));
        is_mask.then(|| {
            greys.iter().map(|&grey| if is_dark(grey) { Paint::Sea } else { Paint::Land }).collect()
        })
    }

    /// This picture's own palette, and what its clear parts are. Where no blue is the sea, the ground around the land is.
    fn palette(&self, notes: &mut Vec<String>) -> (Vec<(Colour, Paint)>, Paint) {
        let (shades, mut palette) = (self.shades(), Vec::from(PALETTE));
        for &shade in &shades {
            match nearest(&PALETTE, shade) {
                Some(Paint::Sea) => {}
                _ if is_blue(shade) && self.is_area_of(shade) => {
                    palette.insert(0, (shade, Paint::Sea))
                }
                None if is_green(shade) => palette.insert(0, (shade, Paint::Land)),
                _ => {}
            }
        }
        let has =
            |paint: Paint| shades.iter().any(|&shade| nearest(&palette, shade) == Some(paint));
        let is = |shade: Colour| {
            move |colour: Option<Colour>| {
                colour
                    .is_some_and(|colour| squared_distance(colour, shade) <= SAME_AREA * SAME_AREA)
            }
        };
        let has_land = has(Paint::Land);
        let has_black = has(Paint::Neutral) && self.is_area_of(BLACK);
        let (name, sea) = match () {
            () if has(Paint::Sea) => return (palette, Paint::Land),
            () if (has_land || has_black) && self.is_area(|colour| colour.is_none()) => {
                notes.push("took the clear part of the painting for sea".into());
                palette.splice(..0, (!has_land).then_some((BLACK, Paint::Land)));
                return (palette, Paint::Sea);
            }
            () if has_land && has_black => ("black", BLACK),
            () if shades.iter().any(|&shade| is_green(shade))
                && self.lines_the_border(is(WHITE)) =>
            {
                ("white", WHITE)
            }
            () => return (palette, Paint::Land),
        };
        notes.push(format!("took the {name} of the painting for sea"));
        palette.insert(0, (sea, Paint::Sea));
        (palette, Paint::Land)
    }

    pub fn paints(&self, notes: &mut Vec<String>) -> Result<Vec<Paint>> {
        if let Some(paints) = self.of_mask() {
            notes.push("took the picture for a mask, with light land and dark sea".into());
            return Ok(paints);
        }
        let (palette, clear) = self.palette(notes);
        let mut strange = BTreeMap::<Colour, usize>::new();
        let paint = |colour: Option<Colour>| {
            let Some(colour) = colour else { return clear };
            nearest(&palette, colour).unwrap_or_else(|| {
                *strange.entry(colour).or_default() += 1;
                Paint::Neutral
            })
        };
        let paints: Vec<Paint> = self.colours().map(paint).collect();
        let total: usize = strange.values().sum();
        match strange.into_iter().max_by_key(|&(_, count)| count) {
            Some(([red, green, blue], count))
                if 100 * count > paints.len() || 5 * total > paints.len() =>
            {
                let message = format!(
                    "this painting uses #{red:02x}{green:02x}{blue:02x}, which stands for nothing"
                );
                Err(Error::input(message, LEGEND))
            }
            _ => Ok(paints),
        }
    }
}
