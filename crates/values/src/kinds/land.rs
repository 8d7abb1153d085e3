//! Water, which recipes see as the `field` of its depth, and the `land` that brings it with its ground and cover.

use super::*;
use crate::Params;
use landwright_graph::{Arg, Args, Frame, Param, ParamKind, Type, Value};
use landwright_sketch::sculpt::Sculpted;
use landwright_water::Water;

impl Kind for Water {
    const NAME: &str = Type::FIELD;
    const FILES: Files<Self> = Files::Numbers;
    const VIEWS: Views<Self> = &[
        (View::Raster, |water, look| field::ramped(water.depth(), look)),
        (View::Readout, |water, look| Ok(json!(look.number(water.depth())?).into())),
    ];
    const FIELDS: Fields<Self> = Some(|water| Vec::from_iter(&mut water.0));
}

impl Kind for Sculpted {
    const NAME: &str = Type::FIELD;
    const FILES: Files<Self> = Files::Numbers;
    const VIEWS: Views<Self> = &[
        (View::Raster, |ground, look| field::shown(&ground.fields[0], look)),
        (View::Readout, |ground, look| Ok(json!(look.number(&ground.fields[0])?).into())),
    ];
    const FIELDS: Fields<Self> = Some(|ground| Vec::from_iter(&mut ground.fields));

    /// Any other field is ground that has had no stroke.
    fn from_value(value: &Value) -> Option<Self> {
        match value.rest.downcast_ref::<Self>() {
            Some(own) => {
                Some(Self { fields: value.fields.clone().try_into().ok()?, ..own.clone() })
            }
            None => Field::from_value(value).map(Self::from),
        }
    }
}

/// An optional input of water: that of a node, or any other field of depths.
#[derive(Clone)]
pub struct GivenWater(pub Option<Value>);

impl GivenWater {
    pub fn on(&self, height: &Field, frame: &Frame) -> Water {
        let value = self.0.as_ref();
        value
            .and_then(Water::from_value)
            .unwrap_or_else(|| Water::of_depth(height, value.and_then(Field::from_value), frame))
    }
}

impl Params for GivenWater {
    fn declare(all: &mut Vec<Param>, name: &'static str, describe: impl FnOnce(Param) -> Param) {
        Option::<Field>::declare(all, name, describe);
    }

    fn take(args: &mut Args, name: &'static str) -> Option<Self> {
        Some(Self(if let Some(Arg::Value(value)) = args.remove(name) { Some(value) } else { None }))
    }
}

/// The parameter `land`. The check hands its parts to the node's other inputs.
pub struct Land;

impl Params for Land {
    fn declare(all: &mut Vec<Param>, _: &'static str, _: impl FnOnce(Param) -> Param) {
        let parts = &[
            "height",
            "water",
            "lake_depth",
            "rivers",
            "biomes",
            "snow",
            "wear",
            "deposit",
            "flow",
            "soil",
            "scree",
            "materials",
        ];
        let doc =
            "The ground, water, rivers and cover of this node, for those inputs that are left out.";
        all.push(Param { doc, is_optional: true, ..Param::new("land", ParamKind::Bundle(parts)) });
    }

    fn take(_: &mut Args, _: &'static str) -> Option<Self> {
        Some(Self)
    }
}
