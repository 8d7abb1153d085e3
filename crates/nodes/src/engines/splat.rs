//! `splat`: the shares of eight materials, and their baked colour.

use crate::pictures::scenery::Scenery;
use crate::prelude::*;
use landwright_shading::materials::Rules;
use landwright_shading::{Sun, cover};

node! {
    /// The materials of the ground, for an engine's terrain, and a colour texture with ambient occlusion.
    ///
    /// The biome gives the cover of level ground, or else the height does. Worn slopes turn to dirt, gullies
    /// and fans to gravel, shores to sand, steep ground to rock, and snow lies over all. Exports make one of
    /// their own unless `[export]` names yours as `materials`. See docs/exports.md.
    pub struct Splat("splat", Local) {
        scenery: Scenery,
        /// How deep erosion has cut.
        wear: Field = 0 => unit("m"),
        /// The depth of sediment.
        deposit: Field = 0 => unit("m"),
        /// The area that drains through each cell.
        flow: Field = 0 => unit("m²"),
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
        /// The share of dirt.
        dirt: Field,
        /// The share of sand.
        sand: Field,
        /// The share of gravel.
        gravel: Field,
        /// The share of rock.
        rock: Field,
        /// The share of mud.
        mud: Field,
        /// The share of snow.
        snow: Field,
    }
    memory { |node| Need::passing(node, 76.0) }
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
        let mut shares =
            landscape.shares(rules, [self.wear, self.deposit, self.flow, wide, fine], cx);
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
        for (painted, paint) in paints.iter().enumerate() {
            shares = std::array::from_fn(|material| {
                shares[material].mix(&f32::from(material == painted).into(), paint)
            });
        }
        let sky = landscape.sky(cx);
        let colour =
            landscape.baked(&shares, Field::from(1.0).mix(&sky, &self.occlusion.into()), cx);
        let materials = Materials([&shares[..], &colour[..3]].concat());
        let [grass, forest, dirt, sand, gravel, rock, mud, snow] = shares;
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
