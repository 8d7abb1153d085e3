//! The targets. Each is one file, and one line in the list below.

mod azgaar;
mod godot;
mod guide;
mod model;
mod render;
mod stl;
mod tabletop;
mod tiles;
mod unity;
mod unreal;
mod voxels;

use crate::importers::Importer;
use crate::manifest::{Account, MANIFEST, README};
use crate::session::Session;
use crate::tiling::Planned;
use crate::{Exportable, Sources, Store};
use landwright_core::limits::MAX_SIDE;
use landwright_core::{Error, Grid, Lattice, Location, Result, suggest};
use landwright_graph::{Frame, Recipe};
use landwright_values::{Params, params};
use strum::VariantNames;

/// The files that an engine may get beside its terrain. `models` are the extensions of a mesh's files.
fn files_beside(sources: &Sources, models: &[&str]) -> Vec<String> {
    let has = |role: &str| sources.get(role).is_some();
    let meshes = ["water"].into_iter().chain(has("surface").then_some("caves"));
    let places = (has("roads") || has("settlements")).then_some(crate::shapes::PLACES);
    meshes
        .flat_map(|mesh| models.iter().map(move |extension| format!("{mesh}.{extension}")))
        .chain(places.into_iter().chain(["water.json"]).map(String::from))
        .chain(crate::plants::standing_files(sources))
        .collect()
}

/// A target's settings.
trait Settings: Params {
    /// Settles every size for the samples of a request, with no work.
    fn plan(self, view: &Grid, frame: &Frame) -> Planned<Box<dyn Job>>;
}

/// An export that is ready to run.
trait Job: Sync {
    /// Refuses a recipe that lacks what it exports.
    fn check(&self, sources: &Sources) -> Result<()> {
        sources.require_height()
    }

    /// Those that it takes in all, for its progress.
    fn samples(&self) -> u64;

    /// Those that it may write. The land decides on some, such as whether there is water to mesh.
    fn files(&self, sources: &Sources) -> Vec<String>;

    fn write(&self, session: &Session) -> Result<Account>;

    fn importer(&self) -> Option<&'static Importer> {
        None
    }
}

macro_rules! targets {
    ($($variant:ident: $settings:ty,)*) => {
        /// What `--export` can name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr, VariantNames)]
        #[strum(serialize_all = "lowercase", ascii_case_insensitive)]
        pub enum Target { $($variant),* }

        impl Target {
            fn check(self, recipe: &Recipe) -> Result<()> {
                match self { $(Self::$variant => recipe.target_settings(self.into(), &<$settings>::declared()).map(drop)),* }
            }

            fn job(self, recipe: &Recipe, view: &Grid, frame: &Frame) -> Result<Box<dyn Job>> {
                match self { $(Self::$variant => plan::<$settings>(self.into(), recipe, view, frame)),* }
            }
        }
    };
}

targets! {
    Unreal: unreal::Unreal,
    Unity: unity::Unity,
    Godot: godot::Godot,
    Gltf: model::Gltf,
    Obj: model::Obj,
    Stl: stl::Stl,
    Tiles: tiles::Tiles,
    Azgaar: azgaar::Azgaar,
    Tmx: tabletop::Tmx,
    Uvtt: tabletop::Uvtt,
    Guide: guide::Guide,
    Vox: voxels::Vox,
    Schem: voxels::Schem,
    Render: landwright_scene::Shot,
}

fn plan<T: Settings>(
    name: &str,
    recipe: &Recipe,
    view: &Grid,
    frame: &Frame,
) -> Result<Box<dyn Job>> {
    let (mut args, places) = recipe.target_settings(name, &T::declared())?;
    let settings = T::take(&mut args, "").expect("no setting is required");
    let flag = Location::named(format!("--export {name}"));
    settings.plan(view, frame).map_err(|(key, error)| places.blame(key, error).at(flag))
}

impl Target {
    pub fn named(name: &str) -> Result<Self> {
        name.trim().parse().map_err(|_| {
            let help = match name.trim().to_lowercase().as_str() {
                "blender" | "glb" => "did you mean `gltf`?".into(),
                "minecraft" | "schematic" => "did you mean `schem`?".into(),
                "foundry" | "dd2vtt" => "did you mean `uvtt`?".into(),
                "tiled" => "did you mean `tmx`?".into(),
                _ => suggest(name, Self::VARIANTS.iter().copied()),
            };
            Error::input(format!("there is no target `{name}`"), help)
        })
    }
}

/// Checks each table under a recipe's `[export]`.
pub(crate) fn check_settings(recipe: &Recipe) -> Result<()> {
    recipe.configured_targets()?.into_iter().try_for_each(|(name, at)| match Target::named(&name) {
        Ok(target) if <&str>::from(target) == name => target.check(recipe),
        _ => Err(Error::input(
            format!("there is no target `{name}`"),
            suggest(&name, Target::VARIANTS.iter().copied()),
        )
        .at(at)),
    })
}

/// A target with its sizes settled.
pub struct Export {
    pub name: &'static str,
    job: Box<dyn Job>,
}

/// What an export wrote.
pub struct Written {
    /// Within its folder. The manifest is among them.
    pub files: Vec<String>,
    /// The values to type into the target's dialog.
    pub instructions: String,
}

impl Export {
    /// `view` holds the samples of the request.
    pub fn plan(
        target: Target,
        recipe: &Recipe,
        (view, frame): (&Grid, &Frame),
        sources: &Sources,
    ) -> Result<Self> {
        let (name, job) = (target.into(), target.job(recipe, view, frame)?);
        job.check(sources)
            .map_err(|error| error.at(Location::named(format!("--export {name}"))))?;
        Ok(Self { name, job })
    }

    /// All that it may write within its folder, but for the files of species that the recipe defines.
    pub fn possible_files(&self, sources: &Sources) -> Vec<String> {
        let own =
            [README, MANIFEST].into_iter().chain(self.job.importer().map(|importer| importer.file));
        self.job.files(sources).into_iter().chain(own.map(String::from)).collect()
    }

    /// Before the outputs are sampled on `view`: lets them do the work that they share with it.
    pub fn expect(&self, land: &Exportable, view: &Grid) -> Result<()> {
        let has_materials = self.job.importer().is_some() && land.sources.get("height").is_some();
        if has_materials { land.engine.expect(land.materials()?.shares(), view) } else { Ok(()) }
    }

    pub fn write(&self, land: &Exportable, store: &dyn Store) -> Result<Written> {
        let session = Session::new(self.name, land, store, self.job.samples());
        let instructions = self.job.write(&session)?.write(&session, self.job.importer())?;
        Ok(Written { files: session.names(), instructions })
    }
}

params! {
    /// The samples of a target that takes any number.
    pub struct AnySize {
        /// Samples across. Left out, they are the request's own.
        size: Option<usize> => hard(1, MAX_SIDE as u32),
    }
}

impl AnySize {
    /// Cells that cover the same land as `view`.
    fn grid(&self, view: &Grid) -> Grid {
        let Some(width) = self.size.filter(|&size| size != view.rect.width) else { return *view };
        let [low, high] = view.bounds_m();
        let Grid { lattice, rect } = Grid::covering([high[0] - low[0], high[1] - low[1]], width);
        Grid { lattice: Lattice { origin_m: [low[0], high[1]], ..lattice }, rect }
    }
}
