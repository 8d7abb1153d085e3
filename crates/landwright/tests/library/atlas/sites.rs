//! Edits of ruins and caves, and the recipes of sites and towns.

use super::{apart, country, try_country};
use landwright::{Recipe, Request, World};
use serde_json::{Value, json};
use std::fs;

fn level(world: &World, id: &str) -> String {
    let recipe = world.site(id).unwrap().set("formats.level=json").unwrap();
    let folder = tempfile::TempDir::new().unwrap();
    World::new(&recipe).unwrap().write(&Request::new(), &folder).unwrap();
    fs::read_to_string(folder.path().join("level.json")).unwrap()
}

#[test]
fn sites_can_be_renamed_moved_added_and_removed() {
    let plain = country(1, &[]);
    let sites = plain.features("sites");
    let ruins: Vec<&Value> = sites.iter().filter(|site| site["kind"] == "ruin").collect();
    let [moved, changed, removed] = [0, 1, 2].map(|index| ruins[index]["key"].as_str().unwrap());
    let edited = country(
        1,
        &[&format!(
            "sites.edits={{ {moved} = {{ name = 'Black Keep', at = [30100, 29700] }}, {changed} = {{ kind = 'cave' }}, \
             {removed} = {{ remove = true }}, lair = {{ add = true, kind = 'cave', name = 'Wyrmhole', at = [25000, 33000] }} }}"
        )],
    );
    let after = edited.features("sites");
    let find = |key: &str| after.iter().find(|site| site["key"] == key);
    let keep = find(moved).unwrap();
    assert!(keep["id"] == ruins[0]["id"] && keep["seed"] == ruins[0]["seed"]);
    assert!(keep["name"] == "Black Keep" && apart(&keep["at"], &json!([30100, 29700])) < 1.0);
    let cave = find(changed).unwrap();
    assert!(cave["preset"] == "cavern" && cave["seed"] == ruins[1]["seed"]);
    assert!(find(removed).is_none() && find("lair").unwrap()["kind"] == "cave");
    assert_eq!(sites.iter().filter(|site| after.contains(site)).count(), sites.len() - 3);

    let old = level(&plain.world, moved).replace(ruins[0]["name"].as_str().unwrap(), "Black Keep");
    assert_eq!(level(&edited.world, moved), old);
    assert!(level(&edited.world, "lair").contains("Wyrmhole"));
    assert!(edited.text("map.svg").contains(">Black Keep<"));
    assert!(edited.text("gazetteer.md").contains("| Wyrmhole | cave |"));
}

#[test]
fn an_edited_site_stays_when_the_land_would_lose_it() {
    let site = country(1, &[]).features("sites").remove(0);
    for node in ["sites", "names"] {
        let edit = format!("{node}.edits={{ {} = {{ name = 'Black Keep' }} }}", site["key"]);
        let after = country(1, &[&edit, "sites.ruins=0", "sites.caves=0"]).features("sites");
        let mut expected = site.clone();
        expected["name"] = json!("Black Keep");
        assert_eq!(after, [expected]);
    }
}

#[test]
fn a_faulty_edit_of_a_site_names_its_fault() {
    for (edit, words) in [
        ("sites.edits={ lair = { name = 'A' } }", "is not the id of a site"),
        ("sites.edits={ lair = { add = true } }", "does not say where"),
        ("sites.edits={ ruin-10001 = { kind = 'cove' } }", "did you mean `cave`"),
    ] {
        let error = try_country(1, &[edit], b"").and_then(|country| country.world.site("lair"));
        let text = error.err().unwrap().to_string();
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn a_size_and_a_window_count_in_a_town() {
    let country = country(1, &[]);
    let id = country.towns().pop().unwrap()["id"].to_string();
    let town = World::new(&country.world.site(&id).unwrap()).unwrap();
    let heights = |world: &World, request: &Request| world.layer("height", request).unwrap();
    let (usual, small) =
        (heights(&town, &Request::new()), heights(&town, &Request::new().size(50)));
    let width_m = usual.cell_size_m * usual.width as f64;
    assert!(small.width == 50 && width_m < 2000.0);
    assert!((50.0 * small.cell_size_m - width_m).abs() < 1e-6);
    let middle =
        |layer: &landwright::Layer| layer.values[layer.height / 2 * layer.width + layer.width / 2];
    assert!((middle(&small) - middle(&usual)).abs() < 2.0);

    let part = Request::new().size(50).window(10, 20, 30, 1);
    assert_eq!(heights(&town, &part).values, small.values[20 * 50 + 10..][..30]);
    assert_eq!(town.window(&part).unwrap(), (10, 20, 30, 1));
    assert!(town.layer("height", &Request::new().size(50).window(40, 0, 11, 1)).is_err());

    let folder = country.folder.path().join("town");
    town.write(&part.clone().only(["height"]), &folder).unwrap();
    let rebuilt = World::new(&Recipe::open(folder.join("recipe.toml")).unwrap()).unwrap();
    assert_eq!(heights(&rebuilt, &Request::new()), heights(&town, &part));

    // The same town, bounded by a window of the world.
    let text = fs::read_to_string(folder.join("recipe.toml")).unwrap();
    let (nodes, build) = text.split_once("[build]").unwrap();
    let area = build.lines().find_map(|line| line.strip_prefix("area = ")).unwrap();
    let [[west, _], [_, north]]: [[f64; 2]; 2] = serde_json::from_str(area).unwrap();
    let [size, x, y] = [60000.0, west, 60000.0 - north].map(|m| (m / usual.cell_size_m).round());
    let (width, height) = (usual.width, usual.height);
    let text = format!("{nodes}[build]\nsize = {size}\nwindow = [{x}, {y}, {width}, {height}]\n");
    let windowed = World::new(&Recipe::parse(&text).unwrap()).unwrap();
    assert_eq!(heights(&windowed, &Request::new()), usual);
    assert_eq!(heights(&windowed, &Request::new().size(50)), small);
}

#[test]
fn a_site_takes_the_changes_that_stand_under_any_of_its_ids() {
    let world = |keys: &[&str]| {
        let tables = String::from_iter(
            keys.iter().map(|key| format!("\n[sites.{key}]\nnodes.level.title = 'Moth Hall'")),
        );
        let recipe = Recipe::parse(&format!("{}{tables}", include_str!("country.toml"))).unwrap();
        World::new(
            &recipe.set("sites.edits={ lair = { add = true, at = [25000, 33000] } }").unwrap(),
        )
        .unwrap()
    };
    let key = world(&[]).site_text("lair").unwrap().key;
    assert!(level(&world(&["lair"]), &key).contains("Moth Hall"));
    assert!(level(&world(&[&key]), "lair").contains("Moth Hall"));
    let twice = world(&["lair", &key]).site("lair").unwrap_err().to_string();
    assert!(twice.contains("the same place"), "{twice}");
}
