//! A ray-traced picture of any recipe.

use super::{Job, Settings};
use crate::Sources;
use crate::manifest::{Account, typed, values};
use crate::session::Session;
use crate::tiling::Planned;
use landwright_core::{Grid, Result};
use landwright_graph::Frame;
use landwright_scene::{SceneContents, Shot};
use serde_json::json;

const FILE: &str = "render.png";

struct Picture(Shot, Grid);

impl Settings for Shot {
    fn plan(self, view: &Grid, frame: &Frame) -> Planned<Box<dyn Job>> {
        self.suits(frame).map_err(|error| ("pixels", error))?;
        Ok(Box::new(Picture(self, *view)))
    }
}

impl Job for Picture {
    fn samples(&self) -> u64 {
        1
    }

    fn files(&self, _: &Sources) -> Vec<String> {
        vec![FILE.into()]
    }

    fn write(&self, session: &Session) -> Result<Account> {
        let (Self(shot, view), land) = (self, session.land);
        let setting = SceneContents {
            frame: land.evaluator.frame().clone(),
            height: land.height()?,
            water: land.water()?,
            materials: land.materials()?,
            plants: land.plants()?,
            roads: land.roads()?,
            town: land.town()?,
            volume: land.surface()?.map(|surface| surface.volume),
            seed: land.evaluator.graph().seed,
        };
        let (png, stance) = shot.take(&setting, view, land.engine, session.name)?;
        session.write(FILE, |out| out.write_all(&png))?;
        let [heading, pitch] = stance.angles();
        let tenths = |value: f64| (10.0 * value).round() / 10.0;
        Ok(Account {
            facts: json!({ "eye": stance.eye_m, "eye_height": stance.eye_height_m, "eye_level": stance.eye_level_m, "ahead": stance.ahead, "azimuth": stance.azimuth }),
            dialog: "Render: the camera and the sun",
            values: values![
                "File" => FILE,
                "eye" => typed(&stance.eye_m.map(tenths)),
                "eye_height" => tenths(stance.eye_height_m.into()),
                "heading" => tenths(heading.into()),
                "pitch" => tenths(pitch.into()),
                "azimuth" => stance.azimuth.round(),
            ],
            notes: vec!["For another view, add --set export.render.view=1, or set `eye` and `target` there.".into()],
        })
    }
}
