//! The built-in species, and the models of any.

use crate::forms::{AGES, Crown, Habit, LEVELS};
use landwright_core::hash;
use landwright_core::maths::smoothstep;
use landwright_models::Model;
use std::sync::OnceLock;

#[derive(Clone, Copy, Debug)]
pub struct Needs {
    /// The range of the year's mean temperature.
    pub warmth_c: [f32; 2],
    pub rain_mm: [f32; 2],
    pub steepest_degrees: f32,
    pub least_soil_m: f32,
    /// The least share of daylight.
    pub light: f32,
    /// From 0 for no liking, to 1 for a plant that grows only by water.
    pub riverside: f32,
}

/// What a place offers.
#[derive(Clone, Copy)]
pub(crate) struct GrowingSite {
    pub warmth_c: f32,
    pub rain_mm: f32,
    pub slope_degrees: f32,
    /// For each metre east and north.
    pub rise: [f32; 2],
    pub soil_m: f32,
    pub light: f32,
    /// 1 at the water's edge, and 0 far from it.
    pub wetness: f32,
}

impl Needs {
    /// From 0 where any need is not met, to 1 well within them all.
    pub(crate) fn fitness(&self, site: &GrowingSite) -> f32 {
        let above = |least: f32, ease: f32, value: f32| smoothstep(least, least + ease, value);
        let ([coldest, warmest], [driest, wettest]) = (self.warmth_c, self.rain_mm);
        let watered = above(driest, 0.3 * driest + 1.0, site.rain_mm).max(site.wetness);
        above(coldest, 2.5, site.warmth_c)
            * above(site.warmth_c, 2.5, warmest)
            * watered
            * above(site.rain_mm, 0.2 * wettest + 1.0, wettest)
            * above(site.slope_degrees, 8.0, self.steepest_degrees)
            * above(self.least_soil_m - 0.01, self.least_soil_m + 0.01, site.soil_m)
            * above(self.light - 0.15, 0.15, site.light)
            * (1.0 - self.riverside * (1.0 - site.wetness))
    }
}

#[derive(Clone, Debug)]
pub struct Traits {
    pub name: String,
    pub shape: Habit,
    /// That of an old one.
    pub height_m: f32,
    /// Its crown's radius over its height.
    pub spread: f32,
    /// In sRGB.
    pub leaf: u32,
    pub bark: u32,
    pub needs: Needs,
    pub variants: usize,
    /// The name of a model in the user's engine, and the height that it has there.
    pub asset: Option<(String, f32)>,
}

const ANY: f32 = 30_000.0;

const fn crown(bare: f32, taper: f32, flatness: f32, hang: f32) -> Habit {
    Habit::Crown(Crown { bare, taper, flatness, hang })
}

/// A name and a shape; height and spread; leaves and bark; warmth; rain; and slope, soil, light and riverside.
type Row = (&'static str, Habit, [f32; 2], [u32; 2], [f32; 2], [f32; 2], [f32; 4]);

#[rustfmt::skip]
static BUILT_IN: [Row; 18] = [
    ("spruce", Habit::Spire, [27.0, 0.16], [0x3b5a36, 0x54443a], [0.0, 10.0], [500.0, ANY], [48.0, 0.1, 0.15, 0.0]),
    ("pine", crown(0.45, 0.35, 0.45, 0.0), [22.0, 0.2], [0x48633f, 0x765a47], [1.0, 17.0], [300.0, 1800.0], [50.0, 0.03, 0.6, 0.0]),
    ("oak", crown(0.24, 0.0, 0.7, 0.0), [19.0, 0.36], [0x566b35, 0x594c3e], [7.0, 19.0], [450.0, 2500.0], [36.0, 0.3, 0.5, 0.0]),
    ("beech", crown(0.22, 0.25, 0.55, 0.0), [24.0, 0.26], [0x62793e, 0x7d786d], [5.5, 15.0], [650.0, ANY], [40.0, 0.25, 0.1, 0.0]),
    ("birch", crown(0.28, 0.45, 1.1, 0.7), [17.0, 0.19], [0x788c47, 0xbdb9ad], [-1.0, 12.0], [350.0, ANY], [42.0, 0.05, 0.7, 0.2]),
    ("willow", crown(0.18, 0.0, 1.0, 1.6), [13.0, 0.42], [0x74875a, 0x63573f], [3.0, 22.0], [600.0, ANY], [32.0, 0.05, 0.6, 1.0]),
    ("poplar", crown(0.1, 0.4, 1.5, 0.0), [26.0, 0.11], [0x617a40, 0x77705e], [6.0, 24.0], [600.0, ANY], [25.0, 0.2, 0.7, 0.9]),
    ("acacia", crown(0.68, -0.3, 0.3, 0.0), [9.0, 0.6], [0x6f7f3a, 0x6a5642], [17.0, 34.0], [200.0, 1300.0], [30.0, 0.1, 0.7, 0.0]),
    ("palm", Habit::Palm, [14.0, 0.28], [0x55792f, 0x8a7a62], [18.0, 36.0], [1000.0, ANY], [30.0, 0.05, 0.6, 0.4]),
    ("cactus", Habit::Cactus, [7.0, 0.15], [0x66834f, 0x66834f], [14.0, 38.0], [30.0, 400.0], [40.0, 0.0, 0.8, 0.0]),
    ("hazel", crown(0.06, 0.0, 0.8, 0.0), [3.6, 0.55], [0x5f773a, 0x6b5a48], [4.0, 24.0], [450.0, ANY], [42.0, 0.15, 0.35, 0.3]),
    ("juniper", crown(0.02, 0.4, 0.9, 0.0), [1.8, 0.6], [0x506a48, 0x5c4c3c], [-3.0, 24.0], [150.0, 2000.0], [52.0, 0.02, 0.8, 0.0]),
    ("fern", Habit::Fern, [0.9, 1.1], [0x587838, 0x55642f], [2.0, 30.0], [700.0, ANY], [50.0, 0.05, 0.05, 0.3]),
    ("grass", Habit::Tuft { has_heads: false }, [0.55, 1.1], [0x768748, 0x768748], [-5.0, 34.0], [150.0, ANY], [42.0, 0.02, 0.55, 0.0]),
    ("flowers", Habit::Tuft { has_heads: true }, [0.6, 0.9], [0x6f8446, 0xeee4a8], [-2.0, 26.0], [400.0, ANY], [35.0, 0.1, 0.85, 0.0]),
    ("reed", Habit::Tuft { has_heads: true }, [1.7, 0.35], [0x859553, 0x806445], [2.0, 34.0], [600.0, ANY], [18.0, 0.02, 0.7, 1.0]),
    ("rock", Habit::Rock, [1.3, 0.9], [0x5d6b3e, 0x8b867d], [-100.0, 100.0], [-1.0, ANY], [48.0, 0.0, 0.0, 0.0]),
    ("log", Habit::Log, [0.45, 2.0], [0x55663a, 0x6e6152], [-2.0, 36.0], [400.0, ANY], [35.0, 0.0, 0.0, 0.0]),
];

impl Traits {
    /// Those of the built-in species.
    pub fn names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|row| row.0)
    }

    pub fn built_in(name: &str) -> Option<Self> {
        let (_, shape, [height_m, spread], [leaf, bark], warmth_c, rain_mm, rest) =
            BUILT_IN.iter().find(|row| row.0 == name)?.clone();
        let [steepest_degrees, least_soil_m, light, riverside] = rest;
        let needs = Needs { warmth_c, rain_mm, steepest_degrees, least_soil_m, light, riverside };
        Some(Self {
            name: name.into(),
            shape,
            height_m,
            spread,
            leaf,
            bark,
            needs,
            variants: 3,
            asset: None,
        })
    }

    /// That of one age.
    pub fn height_at(&self, age: usize) -> f32 {
        self.height_m * AGES[age].1
    }
}

/// A species with its models, each of which is made when it is first needed.
pub struct Species {
    pub traits: Traits,
    seed: u64,
    models: Vec<OnceLock<[Model; LEVELS]>>,
}

impl Species {
    pub fn new(traits: Traits, seed: u64) -> Self {
        let models = vec![OnceLock::new(); traits.variants * AGES.len()];
        Self { seed: hash::salted(seed, &traits.name), traits, models }
    }

    /// Whether the two differ, yet would have the same files.
    pub fn clashes_with(&self, other: &Self) -> bool {
        self.traits.name.to_lowercase() == other.traits.name.to_lowercase()
            && (self.seed, self.forms()) != (other.seed, other.forms())
    }

    /// Each variant has one of each age.
    pub fn forms(&self) -> usize {
        self.models.len()
    }

    /// Such as `oak_2_old`.
    pub fn form_name(&self, form: usize) -> String {
        format!("{}_{}_{}", self.traits.name, 1 + form / AGES.len(), AGES[form % AGES.len()].0)
    }

    /// What a list calls a form, and what multiplies its scale there.
    pub fn listed(&self, form: usize) -> (String, f32) {
        match &self.traits.asset {
            Some((name, height_m)) => {
                (name.clone(), self.traits.height_at(form % AGES.len()) / height_m)
            }
            None => (self.form_name(form), 1.0),
        }
    }

    /// It stands on the origin, and reaches a little below.
    pub fn model(&self, form: usize, level: usize) -> &Model {
        let grow = || {
            crate::forms::grow(
                &self.traits,
                form % AGES.len(),
                hash::derive(self.seed, form as u64),
            )
        };
        &self.models[form].get_or_init(grow)[level]
    }
}
