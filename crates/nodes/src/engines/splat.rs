//! `splat`: the shares of the materials, and their baked colour.

use crate::pictures::scenery::Scenery;
use crate::prelude::*;
use landwright_flora::Plants;
use landwright_landforms::ROCKS;
use landwright_shading::materials::{DIRT, GRAVEL, MATERIALS, ROCK, Rules, SNOW};
use landwright_shading::{Landscape, Layer, Sun, cover};

/// The colours of the layers that follow the eight, in sRGB.
const SCREE: [f32; 3] = [0.62, 0.6, 0.57];
const ROAD: [f32; 3] = [0.69, 0.62, 0.5];
const RIVER_BED: [f32; 3] = [0.66, 0.63, 0.57];

node! {
    /// The materials of the ground, for an engine's terrain, and a colour texture with ambient occlusion.
    ///
    /// The biome gives the cover of level ground, or else the height does. Worn slopes turn to dirt, gullies
    /// and fans to gravel, shores to sand, steep ground to rock, and snow lies over all. Exports make one of
    /// their own unless `[export]` names yours as `materials`. After the eight, there are layers for scree, road, river bed
    /// and each kind of rock, where those are given. See docs/materials.md.
    pub struct Splat("splat", Local) {
        scenery: Scenery,
        /// How deep erosion has cut.
        wear: Field = 0 => unit("m"),
        /// The depth of sediment.
        deposit: Field = 0 => unit("m"),
        /// The area that drains through each cell.
        flow: Field = 0 => unit("m²"),
        /// The share of loose stones, from `amplify`.
        scree: Field = 0 => hard(0, 1),
        /// The depth of soil. On fine cells, rock shows where there is none.
        soil: Option<Field> => unit("m"),
        /// The trees, under which the forest floor then lies.
        plants: Option<Plants>,
        /// Roads to pave.
        roads: Option<Lines>,
        /// The slope at which half the ground is bare rock.
        rock_slope: f32 = 40 => unit("°") usual(25, 55) hard(1, 89),
        /// The height that sand reaches above the sea.
        beach_height: f32 = 2 => unit("m") usual(0.5, 10) hard(0.01, 1000),
        /// The width of the largest patches of wood and meadow.
        patch_size: f64 = 1500 => unit("m") usual(100, 5000) hard(0.1, 1e7),
        /// How strongly hollows darken the colour.
        occlusion: f32 = 0.8 => hard(0, 1),
        /// Where to paint grass over the rules.
        paint_grass: Field = 0 => hard(0, 1),
        /// Where to paint forest over the rules.
        paint_forest: Field = 0 => hard(0, 1),
        /// Where to paint dirt over the rules.
        paint_dirt: Field = 0 => hard(0, 1),
        /// Where to paint sand over the rules.
        paint_sand: Field = 0 => hard(0, 1),
        /// Where to paint gravel over the rules.
        paint_gravel: Field = 0 => hard(0, 1),
        /// Where to paint rock over the rules.
        paint_rock: Field = 0 => hard(0, 1),
        /// Where to paint mud over the rules.
        paint_mud: Field = 0 => hard(0, 1),
        /// Where to paint snow over the rules.
        paint_snow: Field = 0 => hard(0, 1),
        salt: Seed,
    }
    outputs {
        /// All the shares and the colour, for `[export]`.
        materials: Materials,
        /// The ground's colour with its water, and no sunlight.
        color: Image,
        /// The share of the sky that each place sees, from 0 to 1.
        sky: Field,
        /// The share of grass.
        grass: Field,
        /// The share of forest floor.
        forest: Field,
        /// The share of dirt, with roads.
        dirt: Field,
        /// The share of sand.
        sand: Field,
        /// The share of gravel, with scree and river beds.
        gravel: Field,
        /// The share of rock, of all kinds.
        rock: Field,
        /// The share of mud.
        mud: Field,
        /// The share of snow.
        snow: Field,
    }
    memory { |node| Need::passing(node, 120.0) }
    example r#"
        [nodes.hills]
        op = "simplex"
        wavelength = 5000
        amplitude = 800
        gain = 0.45

        [nodes.surface]
        op = "splat"
        height = "hills + 500"
        snow_line = 1300

        [export]
        materials = "surface"

        [outputs]
        color = "surface"
        rock = "surface"
    "#
}

impl Splat {
    /// The layers that are kinds of the eight.
    fn add_kinds(&self, materials: &mut Materials, landscape: &Landscape, cx: &Context) {
        if self.scree.as_constant() != Some(0.0) {
            let scree = materials.add(Layer::kind_of(GRAVEL, "scree", SCREE));
            materials.hand_over([GRAVEL, scree], &self.scree.smoothstep(0.0, 0.5).max(0.0));
        }
        let bare = Field::from(1.0) - &materials.shares()[SNOW];
        let road = self.roads.clone().map(|roads| {
            (landscape.road_surfaces(roads, cx), materials.add(Layer::kind_of(DIRT, "road", ROAD)))
        });
        let bed = landscape
            .river_beds(cx)
            .map(|beds| (beds, materials.add(Layer::kind_of(GRAVEL, "river_bed", RIVER_BED))));
        for (mask, layer) in bed.into_iter().chain(road) {
            materials.paint(layer, &(mask * &bare));
        }
        let mut left = Field::from(1.0);
        for (kind, share) in self.scenery.strata.iter().flat_map(|rock| &rock.kinds) {
            let colour = [0, 1, 2].map(|channel| {
                MATERIALS[ROCK].colour[channel] * ROCKS[*kind].lithology.tint[channel]
            });
            let layer = materials.add(Layer::kind_of(ROCK, ROCKS[*kind].name, colour));
            materials.hand_over([ROCK, layer], &(share / left.max(1e-6)).clamp(0.0, 1.0));
            left = left - share;
        }
    }

    fn build(self, cx: &Context) -> Result<Outputs> {
        let landscape = self.scenery.landscape(Some(0.0), Sun::new(0.0, 90.0), cx)?;
        let rules = Rules {
            covers: self
                .scenery
                .biomes
                .iter()
                .flat_map(|biomes| biomes.legend.iter().map(cover))
                .collect(),
            range_m: landscape.look.range_m,
            dryness: self.scenery.dryness,
            rock_slope: libm::tanf(self.rock_slope.to_radians()),
            beach_m: cx.frame.has_sea.then_some(self.beach_height),
        };
        let [wide, fine] = [(0, 1.0), (1, 0.2)]
            .map(|(draw, width)| cx.raggedness((self.salt.0, draw), width * self.patch_size));
        let soil = self.soil.clone().unwrap_or(f32::NAN.into());
        let [wear, deposit, flow, scree] =
            [&self.wear, &self.deposit, &self.flow, &self.scree].map(Field::clone);
        let mut materials = Materials::new(landscape.shares(
            rules,
            [wear, deposit, flow, scree, soil, wide, fine],
            cx,
        ));
        self.add_kinds(&mut materials, &landscape, cx);
        if let Some(cover) = self.plants.as_ref().and_then(Plants::tree_cover) {
            materials.follow_trees(cover);
        }
        let paints = [
            self.paint_grass,
            self.paint_forest,
            self.paint_dirt,
            self.paint_sand,
            self.paint_gravel,
            self.paint_rock,
            self.paint_mud,
            self.paint_snow,
        ];
        paints.iter().enumerate().for_each(|(layer, mask)| materials.paint(layer, mask));
        let sky = landscape.sky(cx);
        let colour =
            landscape.bake(&mut materials, &Field::from(1.0).mix(&sky, &self.occlusion.into()), cx);
        let [grass, forest, dirt, sand, gravel, rock, mud, snow] = materials.basic_shares();
        Ok(Outputs {
            materials,
            color: Image(colour),
            sky,
            grass,
            forest,
            dirt,
            sand,
            gravel,
            rock,
            mud,
            snow,
        })
    }
}
