//! A program that uses all of the public API, with its types spelt out. It must always build and pass.
//! Add to it, and change nothing.

use landwright::{
    Error, ErrorKind, Exported, Fit, Layer, Measured, Options, Recipe, Report, Request, Result,
    World,
};
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::path::PathBuf;

const RECIPE: &str = "format = 1
nodes.land = { op = 'expr', expr = 0 }
nodes.lift = { op = 'expr', expr = 1 }
nodes.file = { op = 'import', path = 'given.r32' }
nodes.sum = { op = 'expr', expr = 'land + lift + file' }
outputs.height = 'sum'";

fn shared<T: Debug + Send + Sync + 'static>(value: T) -> T {
    value
}

fn plain<T: Clone + Debug + Send + Sync + 'static>(value: T) -> T {
    value
}

#[test]
fn a_program_of_the_first_release_still_works() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let recipe: Recipe = plain(Recipe::parse(RECIPE)?)
        .seed(7_u64)
        .set("lift.expr=2")?
        .file("given.r32", 4_f32.to_le_bytes().repeat(16))
        .layer("land", 4_usize, 30_f64, &[1_f32; 16])?;
    let options: Options = shared(Options::default().clone())
        .threads(1_usize)
        .simd("scalar")
        .progress(|_task: &str, _done: f32| true)
        .timings()
        .device("cpu")
        .cache(1_usize << 20);
    let world: World = shared(World::with_options(&recipe, &options)?);
    let request: Request =
        plain(Request::default()).size(8_usize).window(1_i64, 2_i64, 4_usize, 3_usize);

    let Layer { width, height, cell_size_m, values, .. } = plain(world.layer("height", &request)?);
    assert_eq!((width, height, cell_size_m, values), (4_usize, 3_usize, 15_f64, vec![7_f32; 12]));
    assert_eq!(world.window(&request)?, (1_i64, 2_i64, 4_usize, 3_usize));
    assert_eq!(
        (world.extent_m(), world.size(), world.outputs()),
        ([120_f64; 2], 4_usize, vec!["height"])
    );
    let _: (Vec<String>, BTreeMap<String, f64>) = (world.notes(), world.timings());
    let pack: Vec<u8> = world.pack(&["height"])?;
    let file: Vec<u8> = World::unpack(&pack, &Options::new())?.file("height.r32", &request)?;
    assert_eq!(file, 7_f32.to_le_bytes().repeat(12));

    let request = Request::new().only(["height"]).export("stl");
    let () = world.check(&request)?;
    let Report { files, exports, width, height, cell_size_m, resumed, .. } =
        plain(world.write(&request, &folder)?);
    assert_eq!((width, height, cell_size_m, resumed), (4_usize, 4_usize, 30_f64, 0_f64));
    let Exported { target, files: exported, instructions, .. } = plain(exports[0].clone());
    let _: [String; 4] = [target, files[0].clone(), exported[0].clone(), instructions];

    let (built, goals) = (folder.path().join("recipe.toml"), folder.path().join("goals.toml"));
    std::fs::write(&goals, "goals.land.at_least = 1").unwrap();
    let Fit { file, seed, settings, trials, goals, .. } =
        plain(Recipe::open(built)?.fit(goals, &folder, &options)?);
    let Measured { name, value, wanted, is_met, .. } = plain(goals[0].clone());
    assert_eq!((name, value, is_met, seed), ("land".to_string(), 1_f64, true, 7_u64));
    let _: (PathBuf, Vec<String>, usize, String) = (file, settings, trials, wanted);

    let refused: [Result<Recipe>; 3] =
        [Recipe::preset("iland"), Recipe::find("iland"), World::new(&recipe)?.site("1")];
    for error in refused.map(Result::unwrap_err) {
        assert_eq!(plain::<Error>(error.clone()).kind(), ErrorKind::Input);
        assert!(Box::<dyn std::error::Error>::from(error).to_string().contains("help: "));
    }
    assert_ne!(ErrorKind::Cancelled, ErrorKind::Failure);
    assert!(World::with_options(&recipe, &options.inexact()).is_err());
    Ok(())
}
