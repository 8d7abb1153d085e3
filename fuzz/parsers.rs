//! Gives any bytes to the parser that `PARSER` names, as a user's file would reach it.
//! The result must be a world or an error about the input. Without the fuzzer, it replays the files that are named.

#![cfg_attr(fuzzing, no_main)]

use landwright::{ErrorKind, Options, Recipe, Request, Result, World};
use std::sync::LazyLock;

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").expect("PARSER"));

/// Builds one small file of a recipe whose only node has these keys. A `path` among them finds `bytes`.
fn build(keys: &str, file: &str, (path, bytes): (&str, &[u8]), beside: &[u8]) -> Result<()> {
    let output = file.split('.').next().unwrap_or_default();
    let text = format!(
        "format = 1\nworld = {{ extent = 8192, tiles = 24 }}\noutputs.{output} = 'it'\nnodes.it = {{ {keys} }}"
    );
    let mut recipe = Recipe::parse(&text)?.file(path, bytes);
    if !beside.is_empty() {
        let ends = ["prj", "json", "hdr", "wld", "tif.aux.xml", "png.msk"];
        let is_xml = |end: &&str| end.ends_with("xml") == beside.starts_with(b"<");
        let is_world = |end: &&str| (*end == "wld") == beside[0].is_ascii_digit();
        for end in ends.into_iter().filter(is_xml).filter(is_world) {
            recipe = recipe.file(&format!("N42E001.{end}"), beside);
        }
    }
    World::new(&recipe)?.file(file, &Request::new().size(8)).map(drop)
}

/// The first byte chooses among a parser's formats.
fn feed(parser: &str, choice: usize, bytes: &[u8]) -> Result<()> {
    let quoted = serde_json::Value::from(String::from_utf8_lossy(bytes));
    let typed = |keys: &str, file| build(&format!("{keys} = {quoted}"), file, ("", b""), b"");
    let saved = |keys: &str, file, path| {
        build(&format!("{keys}, path = '{path}'"), file, (path, bytes), b"")
    };
    match (parser, choice % 4) {
        ("formula", _) => typed("op = 'expr', expr", "height.r32"),
        ("lsystem", 0 | 1) => saved("op = 'lsystem', steps = 3", "model.glb", "rules.txt"),
        ("lsystem", _) => saved("op = 'lsystem'", "word.txt", "rules.txt"),
        ("rules", 0) => typed("op = 'automaton', steps = 1, rule", "value.r32"),
        ("rules", 1) => typed("op = 'ant', steps = 50, rule", "level.txt"),
        ("rules", 2) => saved("op = 'pieces'", "level.txt", "rooms.txt"),
        ("rules", _) if bytes.starts_with(b"<") => saved("op = 'pieces'", "level.txt", "rooms.tmx"),
        ("rules", _) => saved("op = 'pieces'", "level.txt", "rooms.tmj"),
        ("drawing", 0) => saved("op = 'draw', resolution = 32", "height.r32", "it.png"),
        ("drawing", 1) => saved(
            "op = 'draw', resolution = 32, smooth = true, roughness = 0.5",
            "height.r32",
            "it.geojson",
        ),
        ("drawing", _) => saved("op = 'draw', resolution = 32", "height.r32", "it.geojson"),
        ("names", _) => {
            let towns = "op = 'settlements', height = 9, count = 3, resolution = 8";
            let text = format!(
                "format = 1\noutputs.it = 'it'\nnodes.towns = {{ {towns} }}\nnodes.it = {{ op = 'names', atlas = 'towns', path = 'it.txt' }}"
            );
            World::new(&Recipe::parse(&text)?.file("it.txt", bytes)).map(drop)
        }
        ("vectors", 0 | 1) => saved("op = 'draw', resolution = 32", "height.r32", "it.svg"),
        ("vectors", _) => {
            saved("op = 'draw', resolution = 32, smooth = true", "height.r32", "it.json")
        }
        ("elevation" | "grids" | "pictures", _) => {
            let extensions = match parser {
                "elevation" => ["tif", "asc", "png", "exr", "raw", "hgt", "hgt.gz", "hgt.zip"],
                "grids" => ["bil", "flt", "xyz", "lerc", "tif", "zip", "asc.gz", "dem"],
                _ => ["jpg", "webp", "bmp", "tga", "gif", "pgm", "png", "tif"],
            };
            let extension = extensions[choice % 8];
            let path = format!("N42E001.{extension}");
            // What follows this mark is the file beside it.
            let cut = bytes.windows(4).position(|four| four == b"@@@@").unwrap_or(bytes.len());
            let beside = bytes.get(cut + 4..).unwrap_or_default();
            build(
                &format!("op = 'import', path = '{path}'"),
                "height.r32",
                (&path, &bytes[..cut]),
                beside,
            )
        }
        // A recipe may name any file on this machine, so those that could are left out.
        ("recipe", _) if bytes.windows(4).any(|four| four == b"path") || bytes.contains(&b'\\') => {
            Ok(())
        }
        ("recipe", _) => {
            let recipe = Recipe::parse(&String::from_utf8_lossy(bytes))?;
            World::with_options(&recipe, &Options::new())?.check(&Request::new())
        }
        _ => panic!("there is no parser `{parser}`"),
    }
}

fn check(bytes: &[u8]) {
    if let [choice, bytes @ ..] = bytes
        && let Err(error) = feed(&PARSER, usize::from(*choice), bytes)
    {
        assert!(
            error.kind() == ErrorKind::Input && error.to_string().contains("help: "),
            "{error}"
        );
    }
}

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| check(bytes));

#[cfg(not(fuzzing))]
fn main() -> std::io::Result<()> {
    std::env::args().skip(1).try_for_each(|path| std::fs::read(path).map(|bytes| check(&bytes)))
}
