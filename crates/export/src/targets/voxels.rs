//! A level, a volume or plain terrain as voxels, for MagicaVoxel and Minecraft.

use super::{Job, Settings};
use crate::blocks::{
    Limits, VoxelRelief, {self},
};
use crate::manifest::{Account, typed, values};
use crate::session::Session;
use crate::targets::AnySize;
use crate::tiling::Planned;
use crate::{Sources, solids};
use landwright_core::{Grid, Result};
use landwright_formats::voxels::{DATA_VERSION, write_schem, write_vox};
use landwright_graph::Frame;
use landwright_values::{Choice, params};
use serde_json::{Value, json};

const VOX: Limits = Limits { holder: "MagicaVoxel", sides: [2000, 2000, 1000] };

/// Sides are shorts, which some readers take as signed.
const SCHEM: Limits = Limits { holder: "a schematic", sides: [32_767; 3] };

/// The blocks from the bottom of Minecraft's overworld to its top.
const OVERWORLD: usize = 384;

#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::IntoStaticStr, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Source {
    Volume,
    Terrain,
    Level,
}

params! {
    /// `[export.vox]`
    pub struct Vox {
        /// Left out, it is the first of these that the recipe has, and any terrain around a volume.
        of: Option<Choice<Source>>,
        sized: AnySize,
        /// For terrain: multiplies its heights.
        exaggeration: f32 = 1 => usual(1, 8) hard(0.001, 1000),
    }
}

params! {
    /// `[export.schem]`
    pub struct Schem {
        voxels: Vox,
        /// WorldEdit 7.2 reads only 2.
        version: usize = 2 => hard(2, 3),
        /// Other blocks for any kinds, such as `grass=moss_block; water=minecraft:ice`.
        blocks: Option<String>,
    }
}

struct Blocks {
    settings: Vox,
    view: Grid,
    /// The version of a schematic, and the blocks that its user has chosen.
    schem: Option<(i32, Vec<(String, String)>)>,
}

impl Settings for Vox {
    fn plan(self, view: &Grid, _: &Frame) -> Planned<Box<dyn Job>> {
        Ok(Box::new(Blocks { settings: self, view: *view, schem: None }))
    }
}

impl Settings for Schem {
    fn plan(self, view: &Grid, _: &Frame) -> Planned<Box<dyn Job>> {
        let chosen = blocks::read_choices(&self.blocks.unwrap_or_default())
            .map_err(|error| ("blocks", error))?;
        Ok(Box::new(Blocks {
            settings: self.voxels,
            view: *view,
            schem: Some((self.version as i32, chosen)),
        }))
    }
}

impl Blocks {
    fn source(&self, sources: &Sources) -> Source {
        let usual =
            [("surface", Source::Volume), ("height", Source::Terrain), ("level", Source::Level)]
                .into_iter()
                .find(|(role, _)| sources.get(role).is_some());
        self.settings
            .of
            .map_or(usual.map_or(Source::Terrain, |(_, source)| source), |choice| choice.0)
    }

    /// Whether it writes the terrain too, if the volume turns out to cover only a part of it.
    fn may_add_terrain(&self, sources: &Sources) -> bool {
        self.settings.of.is_none() && sources.get("surface").and(sources.get("height")).is_some()
    }

    fn file(&self, source: Source) -> String {
        format!("{}.{}", <&str>::from(source), if self.schem.is_some() { "schem" } else { "vox" })
    }

    fn limits(&self) -> &'static Limits {
        if self.schem.is_some() { &SCHEM } else { &VOX }
    }

    fn grid(&self) -> Grid {
        self.settings.sized.grid(&self.view)
    }
}

impl Job for Blocks {
    fn check(&self, sources: &Sources) -> Result<()> {
        match self.source(sources) {
            Source::Volume => {
                sources.require("surface", "volume", "add an `isosurface` node under [outputs]")
            }
            Source::Level => sources.require_level(),
            Source::Terrain => sources.require_height().and_then(|()| {
                self.limits().check([
                    self.grid().rect.width,
                    self.grid().rect.height,
                    VoxelRelief::BASE,
                ])
            }),
        }
    }

    fn samples(&self) -> u64 {
        self.grid().rect.area() as u64
    }

    fn files(&self, sources: &Sources) -> Vec<String> {
        let beside = self.may_add_terrain(sources).then_some(Source::Terrain);
        [self.source(sources)].into_iter().chain(beside).map(|source| self.file(source)).collect()
    }

    fn write(&self, session: &Session) -> Result<Account> {
        let (land, source) = (session.land, self.source(session.land.sources));
        let surface = if self.may_add_terrain(land.sources) { land.surface()? } else { None };
        let Some(surface) = surface.filter(|it| !solids::is_all_the_land(session, it, &self.view))
        else {
            return self.write_one(session, source);
        };
        let terrain = self.write_one(session, Source::Terrain)?;
        if surface.volume.grid.under(&self.view).area() == 0 {
            return Ok(terrain);
        }
        let mut account = self.write_one(session, source)?;
        account.notes.push(format!(
            "The volume is only a part of the land. All of that is in {}, in voxels of {} m.",
            self.file(Source::Terrain),
            typed(&[self.grid().spacing_m()])
        ));
        account.values.push(("Land around it".into(), self.file(Source::Terrain)));
        account.facts["terrain"] = terrain.facts;
        account.facts["bounds_m"] = json!(surface.volume.grid.bounds_m());
        Ok(account)
    }
}

impl Blocks {
    fn write_one(&self, session: &Session, source: Source) -> Result<Account> {
        let limits = self.limits();
        let (mut voxels, placing) = match source {
            Source::Volume => blocks::of_volume(session, &self.view, limits)?,
            Source::Terrain => {
                VoxelRelief::sample(session, &self.grid(), self.settings.exaggeration)?
                    .voxels(limits)?
            }
            Source::Level => blocks::of_level(session, &self.view, limits)?,
        };
        let ([width, length, height], stem) = (voxels.size, <&str>::from(source));
        let file = self.file(source);
        let mut notes = vec![format!(
            "A voxel is {} m wide. Its kinds are listed in manifest.json.",
            typed(&[placing.voxel_m[0]])
        )];
        notes.extend(
            placing
                .sea_level
                .map(|layers| format!("Sea level lies {layers} voxels above the bottom.")),
        );
        let (dialog, values, axes) = match &self.schem {
            Some((version, chosen)) => {
                blocks::choose(&mut voxels.blocks, chosen)?;
                session.write(&file, |out| write_schem(out, &voxels, *version))?;
                notes.push(format!("It is a Sponge schematic of version {version}, for data version {DATA_VERSION} (Minecraft 1.18) or later. It is pasted east, south and up from where you stand."));
                notes.extend((height > OVERWORLD).then(|| {
                    format!("It is higher than the {OVERWORLD} blocks of the overworld.")
                }));
                (
                    "WorldEdit: copy the file into its folder `schematics`",
                    values!["Load" => format!("//schem load {stem}"), "Paste" => "//paste"],
                    ["east", "up", "south"],
                )
            }
            None => {
                session.write(&file, |out| write_vox(out, &voxels))?;
                ("MagicaVoxel: Open", values!["File" => file], ["east", "north", "up"])
            }
        };
        let blocks = (1..).zip(&voxels.blocks).map(|(index, block)| json!({ "index": index, "name": block.name, "color": block.colour[..3], "block": block.state }));
        let size = json!({ "east": width, "south": length, "up": height });
        let facts = json!({ "file": file, "axes": axes, "size": size, "voxel_m": placing.voxel_m, "sea_level": placing.sea_level, "blocks": blocks.collect::<Value>() });
        Ok(Account { facts, dialog, values, notes })
    }
}
