//! A heightmap for the Image Converter of Azgaar's Fantasy Map Generator.
//!
//! Its heights are whole numbers, with land from 20. It takes them from a grey's CIE lightness L: as
//! L itself from 13 up, and as 20 L / 13 below.

use super::{Job, Settings};
use crate::Sources;
use crate::manifest::{Account, values};
use crate::session::Session;
use crate::targets::AnySize;
use crate::texels::each_block;
use crate::tiling::{Planned, refuse};
use landwright_core::{Grid, Result};
use landwright_field::StretchedGrid;
use landwright_graph::Frame;
use landwright_values::params;
use serde_json::json;

const LAND: usize = 20;
const HIGHEST: usize = 100;

const FILE: &str = "heightmap.png";

/// Its finest grid has 100,000 cells, so more samples than this add nothing.
const USUAL_SIZE: usize = 2048;
const WIDEST: usize = 8192;

params! {
    /// `[export.azgaar]`
    pub struct Azgaar {
        sized: AnySize,
    }
}

struct Heightmap(Grid);

impl Settings for Azgaar {
    fn plan(self, view: &Grid, _: &Frame) -> Planned<Box<dyn Job>> {
        let longer = view.rect.width.max(view.rect.height);
        let within = |most: usize| (view.rect.width * most / longer).max(1);
        if self.sized.size.is_some_and(|size| size > within(WIDEST)) {
            let help = format!("the nearest size that works is {}", within(WIDEST));
            return refuse("size", "this picture is too large for a browser".into(), help);
        }
        let size = self.sized.size.or((longer > USUAL_SIZE).then(|| within(USUAL_SIZE)));
        Ok(Box::new(Heightmap(AnySize { size }.grid(view))))
    }
}

/// The sRGB grey that is read as each height.
fn greys() -> [u8; HIGHEST + 1] {
    std::array::from_fn(|height| {
        let lightness = (height as f64 + 0.5) * if height < LAND { 13.0 / 20.0 } else { 1.0 };
        let light = if lightness > 8.0 {
            libm::pow((lightness + 16.0) / 116.0, 3.0)
        } else {
            lightness * 27.0 / 24389.0
        };
        let grey = if light > 0.003_130_8 {
            1.055 * libm::pow(light, 1.0 / 2.4) - 0.055
        } else {
            12.92 * light
        };
        (255.0 * grey + 0.5) as u8
    })
}

/// It takes land to be (h − 18)² m high, and the sea 50 (20 − h) / h m deep.
fn height(ground_m: f32, depth_m: f32, sea: f32) -> usize {
    if ground_m.is_nan() || sea > 0.0 {
        ((1000.0 / (50.0 - ground_m) + 0.5) as usize).min(LAND - 1)
    } else {
        ((18.5 + (ground_m + depth_m).sqrt()) as usize).clamp(LAND, HIGHEST)
    }
}

impl Job for Heightmap {
    fn samples(&self) -> u64 {
        self.0.rect.area() as u64
    }

    fn files(&self, _: &Sources) -> Vec<String> {
        vec![FILE.into()]
    }

    fn write(&self, session: &Session) -> Result<Account> {
        let (sheet, greys) = (StretchedGrid::of(self.0), greys());
        let water = session.land.water()?;
        let (rect, fields) =
            (sheet.rect(), [session.land.height()?, water.depth().clone(), water.sea()]);
        let mut pixels = vec![0; rect.area()];
        each_block(session, (&sheet, rect), &fields, |block| {
            block.fill(&mut pixels, |x, y| {
                greys[height(block.at(0, x, y), block.at(1, x, y), block.at(2, x, y))]
            })
        })?;
        session.png(FILE, rect.width, &pixels, |grey| [grey])?;
        Ok(Account {
            facts: json!({ "samples": [rect.width, rect.height], "spacing_m": self.0.spacing_m(), "least_land_grey": greys[LAND], "height_exponent": 2 }),
            dialog: "Azgaar: Tools > Heightmap > Erase > Image Converter",
            values: values![
                "Options > Canvas size" => format!("{} x {}", rect.width, rect.height),
                "Image" => FILE,
                "Auto-assign" => "by luminosity",
                "Units > Height exponent" => 2,
                "Units > Distance scale" => format!("{:.4} km", self.0.spacing_m() / 1000.0),
            ],
            notes: vec!["Set the canvas first: the converter stretches the picture to it. More points give a finer coast. \
                Lakes above the sea are level land here, and heights stop at 6724 m.".into()],
        })
    }
}
