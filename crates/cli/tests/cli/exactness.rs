//! The same recipe gives the same bytes.

use crate::{Desk, succeed};

/// Builds `source` plainly, then with other threads and vectors, then from the recipe that it wrote.
fn assert_same_bytes(desk: &Desk, source: &str) {
    succeed(
        desk.command(&format!("generate {source} --threads 2 --out a"))
            .env("LANDWRIGHT_SIMD", "best"),
    );
    desk.run(&format!("generate {source} --threads 1 --out b"));
    succeed(desk.command(&format!("generate {source} --out c")).env("LANDWRIGHT_SIMD", "scalar"));
    desk.run("generate a/recipe.toml --out d");
    assert!(desk.list("a").contains(&"height.tif".into()));
    for other in ["b", "c", "d"] {
        assert_eq!(desk.list(other), desk.list("a"));
        for name in desk.list("a").iter().filter(|name| *name != "world.json") {
            assert!(
                desk.read(&format!("{other}/{name}")) == desk.read(&format!("a/{name}")),
                "{other}/{name}"
            );
        }
    }
}

#[test]
fn the_island() {
    assert_same_bytes(&Desk::new(), "island --seed 11 --size 200");
}

#[test]
fn a_recipe_with_overrides() {
    let flags = "--seed 18446744073709551615 --set hills.fractal=ridged --set world.extent=7000 --only height";
    assert_same_bytes(&Desk::new(), &format!("coast.toml {flags}"));
}

#[test]
fn a_window_of_an_import_at_another_size() {
    let desk = Desk::new();
    desk.write_valley("data/valley.asc");
    assert_same_bytes(&desk, "data/valley.asc --size 333 --window 70,41,130,99");
}

#[test]
fn a_build_can_be_moved_with_its_input_but_notices_a_changed_one() {
    let desk = Desk::new();
    desk.write_valley("old/valley.asc");
    desk.run("generate old/valley.asc --out old/out");
    std::fs::rename(desk.path("old"), desk.path("new")).unwrap();
    let before = desk.read("new/out/height.tif");
    desk.run("generate new/out/recipe.toml --out new/out");
    assert!(desk.read("new/out/height.tif") == before);

    desk.write("new/valley.asc", [desk.read("new/valley.asc"), b"\n".into()].concat());
    desk.assert_refuses(
        "generate new/out/recipe.toml",
        &["has changed", "recipe.toml:", "delete this line"],
    );
}
