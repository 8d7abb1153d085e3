//! Builds of several blocks, through the public API. A long, thin window keeps them quick.

use landwright::{ErrorKind, Options, Recipe, Request, World};
use landwright_formats::{ReadOptions, read_elevation};
use std::fs;
use std::path::Path;
use tempfile::tempdir;

const RECIPE: &str = r#"
    format = 1
    world = { extent = 60000, endless = true }
    nodes.hills = { op = "simplex", wavelength = 4000, amplitude = 400 }
    outputs.height = "hills"
"#;
const FILES: [&str; 4] = ["height.tif", "height.png", "recipe.toml", "world.json"];
const STAGING: &str = ".landwright-staging";

fn world(seed: u64, options: &Options) -> World {
    World::with_options(&Recipe::parse(RECIPE).unwrap().seed(seed), options).unwrap()
}

/// Four blocks across.
fn strip() -> Request {
    Request::new().size(4096).window(-3001, -17, 7003, 41)
}

fn files(folder: &Path) -> [Vec<u8>; 4] {
    FILES.map(|name| fs::read(folder.join(name)).unwrap())
}

fn cancel_halfway(seed: u64, folder: &Path) {
    let options = Options::new().threads(1).progress(|_, done| done < 0.4);
    let error = world(seed, &options).write(&strip(), folder).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cancelled);
}

#[test]
fn the_files_hold_the_layer() {
    let (world, folder) = (world(1, &Options::new()), tempdir().unwrap());
    world.write(&strip(), &folder).unwrap();
    let layer = world.layer("height", &strip()).unwrap();
    let [tiff, png, _, manifest] = files(folder.path());
    let read = |name, bytes| {
        read_elevation(name, bytes, &ReadOptions::default(), &mut |_| Ok(None)).unwrap().samples
    };
    let heights = read("height.tif", &tiff);
    assert!(heights.width == layer.width && heights.values == layer.values);

    let manifest: serde_json::Value = serde_json::from_slice(&manifest).unwrap();
    let (low, high) = heights.range().unwrap();
    assert_eq!(manifest["height_min_m"].as_f64().unwrap() as f32, low);
    assert_eq!(manifest["height_max_m"].as_f64().unwrap() as f32, high);
    let levels = read("height.png", &png).values;
    assert_eq!(levels.len(), layer.values.len());
    for (level, height) in levels.iter().zip(&layer.values) {
        assert!((level - (height - low) / (high - low) * 65535.0).abs() < 0.52);
    }
}

#[test]
fn a_resumed_build_gives_the_same_bytes_on_other_threads() {
    let (straight, resumed) = (tempdir().unwrap(), tempdir().unwrap());
    let report = world(1, &Options::new().threads(1)).write(&strip(), &straight).unwrap();
    assert_eq!(report.resumed, 0.0);
    cancel_halfway(1, resumed.path());
    let report = world(1, &Options::new().threads(3)).write(&strip(), &resumed).unwrap();
    assert!((0.4..0.7).contains(&report.resumed), "{}", report.resumed);
    assert!(files(resumed.path()) == files(straight.path()));
    assert!(!resumed.path().join(STAGING).exists());
}

#[test]
fn a_cancelled_build_leaves_the_last_output_whole() {
    let folder = tempdir().unwrap();
    world(1, &Options::new()).write(&strip(), &folder).unwrap();
    let before = files(folder.path());
    cancel_halfway(2, folder.path());
    assert!(files(folder.path()) == before);
}

#[test]
fn an_interrupted_build_outlasts_others_into_its_folder() {
    let folder = tempdir().unwrap();
    cancel_halfway(1, folder.path());
    cancel_halfway(2, folder.path());
    let preview = world(1, &Options::new()).write(&Request::new().size(16), &folder).unwrap();
    assert_eq!(preview.remarks.iter().filter(|it| it.contains("an interrupted build")).count(), 2);
    for seed in [1, 2] {
        let report = world(seed, &Options::new()).write(&strip(), &folder).unwrap();
        assert!((0.4..0.7).contains(&report.resumed), "{}", report.resumed);
    }
    assert!(!folder.path().join(STAGING).exists());
}

#[test]
fn no_file_of_the_users_is_deleted() {
    let folder = tempdir().unwrap();
    cancel_halfway(1, folder.path());
    let own = [folder.path().join("mine.tif"), folder.path().join(STAGING).join("mine.tif")];
    own.iter().for_each(|path| fs::write(path, "mine").unwrap());
    world(2, &Options::new()).write(&strip(), &folder).unwrap();
    assert!(own.iter().all(|path| fs::read(path).unwrap() == b"mine"));
    world(1, &Options::new()).write(&strip(), &folder).unwrap();
    assert_eq!(fs::read_dir(folder.path().join(STAGING)).unwrap().count(), 1);

    let folder = tempdir().unwrap();
    fs::write(folder.path().join(STAGING), "mine").unwrap();
    let error = world(1, &Options::new()).write(&strip(), &folder).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Input);
    assert_eq!(fs::read(folder.path().join(STAGING)).unwrap(), b"mine");
}

#[test]
fn files_may_be_larger_than_layers_but_not_without_limit() {
    let (world, root) = (world(1, &Options::new()), tempdir().unwrap());
    let (size, window) = (|size| Request::new().size(size), |w, h| strip().window(0, 0, w, h));
    assert_eq!(world.check(&size(65536)), Ok(()));
    assert_eq!(world.check(&window(131_072, 32768)), Ok(()));
    let error = world.layer("height", &size(16385)).unwrap_err();
    assert!(error.kind() == ErrorKind::Input && error.to_string().contains("16384²"), "{error}");
    for request in [size(65537), size(100_000), window(131_073, 1), window(usize::MAX, usize::MAX)]
    {
        let error = world.write(&request, root.path().join("out")).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Input && error.to_string().contains("65536²"),
            "{error}"
        );
    }
    assert!(!root.path().join("out").exists());
}
