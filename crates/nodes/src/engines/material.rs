//! `material`: adds, changes or removes one layer of the ground.

use crate::prelude::*;
use landwright_core::suggest;
use landwright_formats::read_colours;
use landwright_shading::materials::{DIRT, MATERIALS};
use landwright_shading::{Layer, MOST_LAYERS, Texture};

const MOST_PIXELS: usize = 8192 * 8192;
const LONGEST_NAME: usize = 60;

node! {
    /// Adds a layer of your own to the materials, or paints, recolours, retextures or removes one that is there.
    ///
    /// Chain one for each layer, and name the last as `materials` under `[export]`. See docs/materials.md.
    pub struct Material("material", Local) {
        /// From `splat`, or an earlier `material`.
        materials: Materials,
        /// The layer to add or change. Left out, it is this node's name.
        layer: Option<String>,
        /// Where it is laid over all others. Any formula can be its rule.
        mask: Field = 0 => hard(0, 1),
        /// Its colour. Left out, it is its texture's mean, or that of the layer that it is `like`.
        color: Option<[u8; 4]>,
        /// A picture that tiles, for the engines.
        texture: Option<Arc<InputFile>>,
        /// The layer whose pattern a new one has. Left out, it is dirt.
        like: Option<String>,
        /// The width that its texture shows.
        tile_size: Option<f32> => unit("m") usual(1, 10) hard(0.01, 10_000),
        /// From 0 for a mirror to 1 for chalk.
        roughness: Option<f32> => hard(0, 1),
        /// Removes it, and gives its ground to the layer of this name.
        replace_with: Option<String>,
    }
    outputs {
        /// With this change.
        materials: Materials,
        /// The ground's colour with its water, and no sunlight.
        color: Image,
        /// The share of this layer.
        share: Field,
    }
    memory { |node| Need::passing(node, 32.0) }
    example r##"
        [nodes.hills]
        op = "simplex"
        wavelength = 5000
        amplitude = 800
        gain = 0.45

        [nodes.surface]
        op = "splat"
        height = "hills + 500"

        [nodes.heather]
        op = "material"
        materials = "surface"
        like = "grass"
        color = "#8a6480"
        mask = "surface.grass * smoothstep(100, 250, hills)"

        [export]
        materials = "heather"

        [outputs]
        color = "heather"
    "##
}

impl Material {
    /// It goes into the names of files.
    fn name(&self, cx: &Context) -> Result<String> {
        let name =
            self.layer.clone().unwrap_or_else(|| cx.name().replace('/', "_")).trim().to_lowercase();
        let is_plain = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
        if name.is_empty() || name.len() > LONGEST_NAME || !name.chars().all(is_plain) {
            let help = format!("write 1 to {LONGEST_NAME} letters, digits, `_` and `-` as `layer`");
            return Err(cx.invalid(
                "layer",
                format!("`{}` cannot name a layer", name.escape_debug()),
                help,
            ));
        }
        Ok(name)
    }

    fn known(&self, param: &str, name: &str, cx: &Context) -> Result<usize> {
        self.materials.find(name.trim()).ok_or_else(|| {
            let names = self.materials.layers.iter().map(|layer| layer.name.as_str());
            cx.invalid(
                param,
                format!("there is no layer `{}`", name.trim()),
                suggest(name.trim(), names),
            )
        })
    }

    fn texture(&self) -> Result<Option<Arc<Texture>>> {
        let read = |name: &str, bytes: &[u8]| read_colours(name, bytes, MOST_PIXELS);
        let picture = self.texture.as_ref().map(|file| file.read(read)).transpose()?;
        Ok(picture.map(|(width, pixels)| Arc::new(Texture { width, pixels })))
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        self.name(cx).and(self.texture()).map(drop)
    }

    fn build(self, cx: &Context) -> Result<Outputs> {
        let (name, mut materials) = (self.name(cx)?, self.materials.clone());
        let share = if let Some(heir) = &self.replace_with {
            let [layer, heir] =
                [self.known("layer", &name, cx)?, self.known("replace_with", heir, cx)?];
            if layer == heir {
                return Err(cx.invalid(
                    "replace_with",
                    format!("`{name}` cannot replace itself"),
                    "name another layer",
                ));
            }
            materials.recolour(layer, materials.layers[heir].colour);
            materials.remove(layer, heir);
            0.0.into()
        } else {
            let layer = self.change(name, &mut materials, cx)?;
            materials.shares()[layer].clone()
        };
        let color = Image([0, 1, 2, 3].map(|channel| {
            // It is clear where the colour is unknown.
            let known = || materials.colour()[0].binary(Binary::LessOrEqual, 1.0);
            materials.colour().get(channel).cloned().unwrap_or_else(known)
        }));
        Ok(Outputs { materials, color, share })
    }

    fn change(&self, name: String, materials: &mut Materials, cx: &Context) -> Result<usize> {
        let like = self.like.as_ref().map(|like| self.known("like", like, cx)).transpose()?;
        let index = materials.find(&name).unwrap_or_else(|| {
            let like = like.map_or(Layer::built_in(DIRT), |like| materials.layers[like].clone());
            let base = MATERIALS.iter().position(|own| own.name == name).unwrap_or(like.base);
            materials.add(Layer { name, base, ..like })
        });
        if materials.layers.len() > MOST_LAYERS {
            let help = "remove one with `replace_with`";
            return Err(cx.invalid(
                "layer",
                format!("there are more than {MOST_LAYERS} layers"),
                help,
            ));
        }
        let texture = self.texture()?;
        let given = self
            .color
            .map(|[red, green, blue, _]| [red, green, blue].map(|part| f32::from(part) / 255.0));
        if let Some(colour) = given.or(texture.as_deref().map(Texture::mean)) {
            materials.recolour(index, colour);
        }
        cx.holds(texture.iter().map(|texture| 4 * texture.pixels.len()).sum());
        let layer = &mut materials.layers[index];
        layer.texture = texture.or(layer.texture.take());
        layer.tile_m = self.tile_size.unwrap_or(layer.tile_m);
        layer.roughness = self.roughness.unwrap_or(layer.roughness);
        layer.is_optional = false;
        materials.paint(index, &self.mask);
        Ok(index)
    }
}
