//! The layers of a terrain, with their shares and the colour that they give together.

use crate::materials::{COUNT, FOREST, GRASS, MATERIALS, SNOW};
use landwright_field::Field;
use std::sync::Arc;

/// Terrain3D's control map can number no more.
pub const MOST_LAYERS: usize = 32;

/// Ground is forest floor where trees take the first of these shares of their places, and wholly so at the second.
const WOODED: [f32; 2] = [0.01, 0.15];

/// So much of it still shows the stones or the grass that would lie there.
const UNDERLAY: f32 = 0.2;

/// A picture of the user's own, which tiles.
pub struct Texture {
    pub width: usize,
    pub pixels: Vec<[u8; 4]>,
}

impl Texture {
    /// In sRGB.
    pub fn mean(&self) -> [f32; 3] {
        let sum =
            |channel: usize| self.pixels.iter().map(|pixel| u64::from(pixel[channel])).sum::<u64>();
        [0, 1, 2].map(|channel| sum(channel) as f32 / (255 * self.pixels.len()) as f32)
    }

    /// The mean of the pixels under a pixel of a square picture of any size.
    pub fn shrunk(&self, size: usize, [x, y]: [usize; 2]) -> [f32; 3] {
        let span = |at: usize, length: usize| {
            at * length / size..((at + 1) * length / size).max(at * length / size + 1)
        };
        let (columns, rows) = (span(x, self.width), span(y, self.pixels.len() / self.width));
        let under =
            || rows.clone().flat_map(|row| &self.pixels[row * self.width..][columns.clone()]);
        [0, 1, 2].map(|channel| {
            under().map(|pixel| f32::from(pixel[channel])).sum::<f32>()
                / (255 * columns.len() * rows.len()) as f32
        })
    }
}

/// Something that an engine paints its terrain with.
#[derive(Clone)]
pub struct Layer {
    pub name: String,
    /// The one of [`MATERIALS`] whose pattern it has, and which stands for it where there is no room.
    pub base: usize,
    /// In sRGB.
    pub colour: [f32; 3],
    pub roughness: f32,
    /// The width that its texture shows.
    pub tile_m: f32,
    pub texture: Option<Arc<Texture>>,
    /// Whether a target that is short of room may leave it out.
    pub is_optional: bool,
}

impl Layer {
    pub fn built_in(base: usize) -> Self {
        let own = &MATERIALS[base];
        Self {
            name: own.name.into(),
            base,
            colour: own.colour,
            roughness: own.roughness,
            tile_m: own.tile_m,
            texture: None,
            is_optional: false,
        }
    }

    /// An optional kind of a built-in one.
    pub fn kind_of(base: usize, name: &str, colour: [f32; 3]) -> Self {
        Self { name: name.into(), colour, is_optional: true, ..Self::built_in(base) }
    }
}

// Where each part starts among the fields.
const COLOUR: usize = 0;
const ALBEDO: usize = 3;
const LIGHT: usize = 6;
const SHARES: usize = 7;

/// What covers the ground.
#[derive(Clone)]
pub struct Materials {
    pub layers: Vec<Layer>,
    /// The baked colour, the ground's own colour, the light between the two, and the share of each layer.
    pub fields: Vec<Field>,
    follows_trees: bool,
}

impl Materials {
    /// The built-in ones. They are black until they are [baked](Self::bake).
    pub fn new(shares: [Field; COUNT]) -> Self {
        let fields = std::iter::repeat_n(Field::from(0.0), SHARES).chain(shares).collect();
        Self { layers: (0..COUNT).map(Layer::built_in).collect(), fields, follows_trees: false }
    }

    /// `light` is what multiplies a change of the albedo in the colour. It is 0 under water.
    pub fn bake(&mut self, colour: &[Field], albedo: &[Field], light: Field) {
        self.fields.splice(..SHARES, [&colour[..3], &albedo[..3], &[light]].concat());
    }

    /// They add up to 1.
    pub fn shares(&self) -> &[Field] {
        &self.fields[SHARES..]
    }

    /// Red, green and blue with the water and the shade of hollows.
    pub fn colour(&self) -> &[Field] {
        &self.fields[COLOUR..ALBEDO]
    }

    /// The same without those.
    pub fn albedo(&self) -> &[Field] {
        &self.fields[ALBEDO..LIGHT]
    }

    /// The share of each of [`MATERIALS`], with those of all the layers that it is the base of.
    pub fn basic_shares(&self) -> [Field; COUNT] {
        std::array::from_fn(|base| {
            let own = self.layers.iter().zip(self.shares()).filter(|(layer, _)| layer.base == base);
            own.map(|(_, share)| share.clone())
                .reduce(|sum, share| sum + share)
                .unwrap_or(0.0.into())
        })
    }

    /// Those shares, and then the colour.
    pub fn basic(&self) -> Vec<Field> {
        [&self.basic_shares(), self.colour()].concat()
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.layers.iter().position(|layer| layer.name.eq_ignore_ascii_case(name))
    }

    /// Adds a layer that covers nothing yet.
    pub fn add(&mut self, layer: Layer) -> usize {
        self.layers.push(layer);
        self.fields.push(0.0.into());
        self.layers.len() - 1
    }

    /// Hands this part of one layer's share to another. The colours stay.
    pub fn hand_over(&mut self, [from, to]: [usize; 2], part: &Field) {
        let moved = &self.fields[SHARES + from] * part;
        self.fields[SHARES + from] = &self.fields[SHARES + from] - &moved;
        self.fields[SHARES + to] = &self.fields[SHARES + to] + moved;
    }

    /// Lays a layer over all others, where `mask` is 1.
    pub fn paint(&mut self, layer: usize, mask: &Field) {
        if mask.as_constant() == Some(0.0) {
            return;
        }
        for (index, share) in self.fields[SHARES..].iter_mut().enumerate() {
            *share = share.mix(&f32::from(index == layer).into(), mask);
        }
        let colour = self.layers[layer].colour;
        self.tint(|channel, albedo| (Field::from(colour[channel]) - albedo) * mask);
    }

    /// Gives a layer another colour.
    pub fn recolour(&mut self, layer: usize, colour: [f32; 3]) {
        let share = self.shares()[layer].clone();
        self.layers[layer].colour = colour;
        self.tint(|channel, albedo| (Field::from(colour[channel]) - albedo) * &share);
    }

    /// Takes a layer out, and gives its ground to another.
    pub fn remove(&mut self, layer: usize, heir: usize) {
        self.hand_over([layer, heir], &1.0.into());
        self.layers.remove(layer);
        self.fields.remove(SHARES + layer);
    }

    fn tint(&mut self, change: impl Fn(usize, &Field) -> Field) {
        for channel in 0..3 {
            let change = change(channel, &self.fields[ALBEDO + channel]);
            self.fields[COLOUR + channel] =
                (&self.fields[COLOUR + channel] + &change * &self.fields[LIGHT]).clamp(0.0, 1.0);
            self.fields[ALBEDO + channel] = &self.fields[ALBEDO + channel] + change;
        }
    }

    /// Puts the forest floor where trees stand, from the share of their places that they take. It does so only once.
    pub fn follow_trees(&mut self, cover: &Field) {
        let [Some(forest), Some(grass)] =
            [FOREST, GRASS].map(|base| self.find(MATERIALS[base].name))
        else {
            return;
        };
        if std::mem::replace(&mut self.follows_trees, true) {
            return;
        }
        // Snow, and what the user has laid, stay on top.
        let is_on_top = |layer: &Layer| {
            layer.base == SNOW
                || layer.name == "road"
                || !(layer.is_optional || MATERIALS[layer.base].name == layer.name)
        };
        let wooded = cover.smoothstep(WOODED[0], WOODED[1]) * (1.0 - UNDERLAY);
        let before = self.shares()[forest].clone();
        self.hand_over([forest, grass], &1.0.into());
        for index in (0..self.layers.len()).filter(|&index| index != forest) {
            if !is_on_top(&self.layers[index]) {
                self.hand_over([index, forest], &wooded);
            }
        }
        let gain = &self.shares()[forest] - before;
        let [dark, light] = [forest, grass].map(|layer| self.layers[layer].colour);
        self.tint(|channel, _| &gain * (0.5 * (dark[channel] - light[channel])));
    }

    /// With no more than so many layers, as far as optional ones can make room. The last go first.
    #[must_use]
    pub fn within(mut self, room: usize) -> Self {
        for layer in (0..self.layers.len()).rev() {
            let heir = self.find(MATERIALS[self.layers[layer].base].name);
            if let Some(heir) =
                heir.filter(|_| self.layers.len() > room && self.layers[layer].is_optional)
            {
                self.remove(layer, heir);
            }
        }
        self
    }
}
