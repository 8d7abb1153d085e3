//! Builds in tiny blocks, so that small worlds have many.

use crate::folder::JOURNAL;
use crate::{ErrorKind, Options, Recipe, Request, World};
use landwright_core::hash;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use tempfile::{TempDir, tempdir};

const SIDE: usize = 32;

/// It has a halo, a second field, an opaque picture, and one that is clear in one corner only.
const ENDLESS: &str = r#"
    format = 1
    world = { extent = 6000, endless = true }
    [nodes]
    hills = { op = "simplex", wavelength = 900, amplitude = 400 }
    soft = { op = "blur", input = "hills", radius = 60 }
    shade = { op = "hillshade", height = "soft" }
    tints = { op = "colorize", input = "hills / 400", mask = "if(x + y < 3000, 0, 1)" }
    [outputs]
    height = "soft"
    rough = "hills"
    shade = "shade"
    tints = "tints"
"#;

fn recipe() -> Recipe {
    Recipe::parse(ENDLESS).unwrap()
}

/// 16 blocks of 32², or 1 at the usual side.
fn request() -> Request {
    Request::new().size(129)
}

/// Every entry, so that a staging folder left behind shows too.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Option<blake3::Hash>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let hash = |path| fs::read(path).ok().map(|bytes| blake3::hash(&bytes));
    entries.map(|entry| (entry.file_name().into(), hash(entry.path()))).collect()
}

fn staged(folder: &Path, name: &str) -> PathBuf {
    let work = fs::read_dir(folder.join(".landwright-staging")).unwrap().next().unwrap();
    work.unwrap().path().join(format!("{name}.landwright-part"))
}

/// Finishes a build in `folder`, checks it against one made in one block, and returns the share
/// that it resumed.
fn finish(recipe: &Recipe, request: &Request, folder: &Path) -> f64 {
    let (world, whole) = (World::new(recipe).unwrap(), tempdir().unwrap());
    let report = world.write_in_blocks(request, folder, SIDE).unwrap();
    world.write(request, &whole).unwrap();
    assert_eq!(contents(folder), contents(whole.path()), "{request:?}");
    report.resumed
}

fn cancel(folder: &Path, stop: impl Fn(&str, f32) -> bool + Send + Sync + 'static) {
    let options = Options::new().threads(1).progress(move |task, done| !stop(task, done));
    let built =
        World::with_options(&recipe(), &options).unwrap().write_in_blocks(&request(), folder, SIDE);
    assert_eq!(built.unwrap_err().kind(), ErrorKind::Cancelled);
}

fn cancelled_at(share: f32) -> TempDir {
    let folder = tempdir().unwrap();
    cancel(folder.path(), move |_, done| done >= share);
    folder
}

#[test]
fn any_window_in_blocks_gives_the_bytes_of_one_block() {
    for seed in 0..8u64 {
        let draw = |salt, below| hash::mix(4 * seed + salt) % below;
        let [x, y] = [0, 1].map(|salt| draw(salt, 200) as i64 - 150);
        let request = request().window(x, y, 65 + draw(2, 90) as usize, 1 + draw(3, 130) as usize);
        assert_eq!(finish(&recipe().seed(seed), &request, tempdir().unwrap().path()), 0.0);
    }
}

#[cfg(feature = "gpu")]
#[test]
fn blocks_that_share_a_device_give_the_cpus_bytes_and_can_be_resumed() {
    let (folder, whole) = (tempdir().unwrap(), tempdir().unwrap());
    let build = |last: f32| {
        let options = Options::new().threads(5).device("gpu").progress(move |_, done| done <= last);
        let world = World::with_options(&recipe(), &options).unwrap();
        world.write_in_blocks(&request(), folder.path(), SIDE)
    };
    assert_eq!(build(0.3).unwrap_err().kind(), ErrorKind::Cancelled);
    assert!((0.3..0.7).contains(&build(1.0).unwrap().resumed));
    World::new(&recipe()).unwrap().write(&request(), &whole).unwrap();
    assert_eq!(contents(folder.path()), contents(whole.path()));
}

#[test]
fn an_import_with_nodata_and_rivers_is_the_same_in_blocks() {
    let root = tempdir().unwrap();
    let height = |index: i32| match (index % 100, index / 100) {
        (90.., 70..) => "-9999 ".into(),
        (x, y) => format!("{} ", 10 + 3 * (x - 50).abs() + y),
    };
    let header =
        "ncols 100\nnrows 80\nxllcorner 0\nyllcorner 0\ncellsize 200\nnodata_value -9999\n";
    let text = header.to_owned() + &(0..8000).map(height).collect::<String>();
    fs::write(root.path().join("a.asc"), text).unwrap();
    let world = World::new(&Recipe::open(root.path().join("a.asc")).unwrap()).unwrap();
    assert!(world.layer("height", &Request::new()).unwrap().values[7999].is_nan());
    let [blocks, whole] = ["blocks", "whole"].map(|name| root.path().join(name));
    world.write_in_blocks(&Request::new(), &blocks, SIDE).unwrap();
    world.write(&Request::new(), &whole).unwrap();
    assert_eq!(contents(&blocks), contents(&whole));
}

#[test]
fn a_cancelled_build_carries_on() {
    // The last share falls while the pictures are written.
    for (share, least) in [(0.01, 0.06), (0.4, 0.5), (0.9, 1.0)] {
        let resumed = finish(&recipe(), &request(), cancelled_at(share).path());
        assert!((least..least + 0.1).contains(&resumed), "{share} gave {resumed}");
    }
}

#[test]
fn progress_outlasts_further_interruptions() {
    let folder = cancelled_at(0.2);
    cancel(folder.path(), |_, done| done >= 0.4);
    cancel(folder.path(), |_, _| true);
    cancel(folder.path(), |task, _| task == "resuming");
    assert!(finish(&recipe(), &request(), folder.path()) > 0.5);
}

#[test]
fn another_build_starts_afresh_and_leaves_the_work_of_the_first() {
    for (recipe, request) in [
        (recipe().seed(99), request()),
        (recipe().set("soft.radius=61").unwrap(), request()),
        (recipe(), request().window(32, 0, 129, 129)),
        (recipe(), request().only(["height"])),
        (recipe(), request().size(20)),
    ] {
        let (folder, world) = (cancelled_at(0.4), World::new(&recipe).unwrap());
        assert_eq!(world.write_in_blocks(&request, folder.path(), SIDE).unwrap().resumed, 0.0);
        assert!(finish(&self::recipe(), &self::request(), folder.path()) >= 0.5);
    }
}

#[test]
fn what_is_damaged_is_made_again() {
    let resumed = |name: &str, damage: fn(&mut Vec<u8>)| {
        let folder = cancelled_at(0.9);
        let mut bytes = fs::read(staged(folder.path(), name)).unwrap();
        damage(&mut bytes);
        fs::write(staged(folder.path(), name), bytes).unwrap();
        finish(&recipe(), &request(), folder.path())
    };
    let one_block_lost = 0.9..0.95;
    assert_eq!(resumed(JOURNAL, |bytes| bytes[3] ^= 1), 0.0);
    assert_eq!(resumed(JOURNAL, |bytes| bytes.truncate(5)), 0.0);
    assert_eq!(resumed("rough.tif", Vec::clear), 0.0);
    assert!(one_block_lost.contains(&resumed(JOURNAL, |bytes| bytes[100] ^= 1)));
    assert!(one_block_lost.contains(&resumed(JOURNAL, |bytes| bytes.truncate(bytes.len() - 5))));
    assert!(one_block_lost.contains(&resumed("height.tif", |bytes| bytes[9000] ^= 1)));
    assert!(one_block_lost.contains(&resumed("tints.rgba", |bytes| bytes[9000] ^= 1)));
    // These are padding, the room for the head, and bytes past the end.
    assert!(one_block_lost.contains(&resumed("height.tif", |b| *b.last_mut().unwrap() = 1)));
    assert_eq!(resumed("height.tif", |bytes| bytes[4000] = 1), 1.0);
    assert_eq!(resumed("height.tif", |bytes| bytes.push(1)), 1.0);
}

#[test]
fn progress_runs_once_from_nothing_to_all() {
    for folder in [tempdir().unwrap(), cancelled_at(0.4)] {
        let shares = Arc::new(Mutex::new(Vec::new()));
        let heard = shares.clone();
        let options = Options::new().threads(3).progress(move |_, done| {
            heard.lock().unwrap().push(done);
            true
        });
        let world = World::with_options(&recipe(), &options).unwrap();
        world.write_in_blocks(&request(), folder.path(), SIDE).unwrap();
        let shares = shares.lock().unwrap();
        assert_eq!((shares[0], shares[shares.len() - 1]), (0.0, 1.0));
        assert!(shares.windows(2).all(|pair| (0.0..0.1).contains(&(pair[1] - pair[0]))));
    }
}

#[test]
fn each_format_is_the_same_from_blocks() {
    let recipe = recipe().set("formats.rough=exr,raw,r32,png").unwrap();
    let folder = tempdir().unwrap();
    assert_eq!(finish(&recipe, &request(), folder.path()), 0.0);
    assert!(folder.path().join("rough.exr").exists() && !folder.path().join("rough.tif").exists());
}
