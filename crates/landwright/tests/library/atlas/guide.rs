//! Each statement of the guide, against the world's own files.

use super::*;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

fn between<'a>(text: &'a str, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(start).skip(1).map(move |rest| rest.split(end).next().unwrap())
}

fn links(text: &str) -> Vec<&str> {
    between(text, "href=\"#", "\"").collect()
}

fn write(world: &World, folder: &Path) -> String {
    world.write(&Request::new().size(48).only(["sites"]).export("guide"), folder).unwrap();
    fs::read_to_string(folder.join("guide/index.html")).unwrap()
}

fn check_arms(html: &str) {
    let blazons = Vec::from_iter(between(html, "class=\"blazon\">", "<").map(str::to_lowercase));
    assert_eq!(BTreeSet::from_iter(&blazons).len(), blazons.len());
    let is_metal = |word: &str| {
        ["or", "argent", "gules", "azure", "vert", "sable", "purpure"]
            .iter()
            .position(|own| *own == word)
            .map(|index| index < 2)
    };
    for blazon in blazons {
        let metals = Vec::from_iter(blazon.split([' ', ',']).filter_map(is_metal));
        assert!(metals.len() > 1 && metals[1..].iter().all(|&own| own != metals[0]), "{blazon}");
    }
}

/// Nothing is told of before it is founded, and each conquered town ends with its last conqueror.
fn check_history(pages: &BTreeMap<&str, &str>, towns: &BTreeMap<String, &Value>) {
    for (key, page) in pages.iter().filter(|(key, _)| **key != "world") {
        let events = Vec::from_iter(
            between(page, "class=\"history\"", "</ul>")
                .flat_map(|list| between(list, "<li>", "</li>")),
        );
        assert!(
            events.is_sorted_by_key(|event| event
                .split(':')
                .next()
                .unwrap()
                .parse::<u32>()
                .unwrap())
        );
        if key.starts_with("settlement") || key.starts_with("ruin") {
            assert_eq!(links(events[0]), [*key], "{page}");
        } else if key.starts_with("realm") {
            assert!(events[0].contains("make themselves rulers"), "{page}");
        }
        if let Some((town, last)) =
            towns.get(*key).zip(events.iter().rfind(|event| event.contains("passes from")))
        {
            assert_eq!(links(last)[2], format!("realm-{}", town["realm"]));
        }
    }
}

fn check(world: &World) {
    let (folder, all) = (TempDir::new().unwrap(), Request::new());
    let (html, [settlements, roads, sites]) = (
        write(world, folder.path()),
        ["settlements", "roads", "sites"].map(|name| features(world, name, &all)),
    );
    let pages = BTreeMap::from_iter(
        between(&html, "<section id=\"", "</section>").map(|page| page.split_once('"').unwrap()),
    );
    assert!(
        links(html.split("<script").next().unwrap()).iter().all(|link| pages.contains_key(link))
    );
    let markdown = fs::read_to_string(folder.path().join("guide/guide.md")).unwrap();
    assert!(
        between(&markdown, "](#", ")").all(|link| markdown.contains(&format!("<a id=\"{link}\">")))
    );
    assert!(sites.iter().all(|site| {
        pages.contains_key(format!("{}-{}", site["kind"].as_str().unwrap(), site["id"]).as_str())
    }));
    let towns = BTreeMap::from_iter(
        settlements.iter().map(|town| (format!("settlement-{}", town["id"]), town)),
    );
    for (key, town) in &towns {
        let (page, kind) = (pages[key.as_str()], town["kind"].as_str().unwrap());
        assert!(
            page.contains(&format!(
                "A {kind} of {} people in <a href=\"#realm-{}\"",
                town["population"], town["realm"]
            )),
            "{page}"
        );
        assert_eq!(page.contains("It is a port"), town["port"] == 1);
        assert_eq!(
            page.contains("Fishers settle") || page.contains("harbour of"),
            town["reason"] == "harbor",
            "{page}"
        );
        let ways =
            Vec::from_iter(between(page, "class=\"roads-and-trade\"", "</ul>").flat_map(links));
        let own =
            roads.iter().filter(|road| road["from"] == town["id"] || road["to"] == town["id"]);
        let others = own.map(|road| {
            format!(
                "settlement-{}",
                if road["to"] == town["id"] { &road["from"] } else { &road["to"] }
            )
        });
        assert_eq!(BTreeSet::from_iter(ways.into_iter().map(String::from)), others.collect());
    }
    check_history(&pages, &towns);
    check_arms(&html);

    let data: Value =
        serde_json::from_str(between(&html, "application/json\">", "</script>").next().unwrap())
            .unwrap();
    for road in &roads {
        let is_it = |way: &&Value| {
            let key = |end: usize| {
                data["places"][way["ends"][end].as_u64().unwrap() as usize]["key"].as_str().unwrap()
            };
            [key(0), key(1)] == ["from", "to"].map(|end| format!("settlement-{}", road[end]))
                && way["kind"] == road["kind"]
        };
        let (days, length_km) = (
            &data["ways"].as_array().unwrap().iter().find(is_it).unwrap()["days"],
            road["length_m"].as_f64().unwrap() / 1e3,
        );
        let paces = [0, 1, 2].map(|mode| days[mode].as_f64().map(|days| length_km / days));
        match paces {
            [None, None, Some(ship)] => {
                assert!(road["kind"] == "sea" && (ship - 120.0).abs() < 1.0)
            }
            [Some(foot), Some(horse), _] => {
                assert!((10.0..30.1).contains(&foot) && (horse / foot - 5.0 / 3.0).abs() < 0.02)
            }
            _ => panic!("{road}"),
        }
    }
    let kinds = BTreeSet::from_iter(pages.keys().map(|key| key.split('-').next()));
    println!(
        "{} pages of {} kinds, and {} battles",
        pages.len(),
        kinds.len(),
        pages.keys().filter(|key| key.starts_with("battlefield")).count()
    );
}

#[test]
fn the_guide_agrees_with_its_world() {
    check(&country(3, &["export.guide.plans=none"]).world);
}

#[test]
#[ignore = "it builds twenty atlases"]
fn and_so_do_those_of_twenty_atlases() {
    (1..=20).for_each(|seed| {
        check(
            &World::new(
                &Recipe::preset("atlas")
                    .unwrap()
                    .seed(seed)
                    .set("export.guide.plans=none")
                    .unwrap(),
            )
            .unwrap(),
        )
    });
}

#[test]
fn the_players_edition_holds_no_secret_even_over_the_masters() {
    let plain = country(1, &["sites.ruins=1", "sites.caves=1", "towns.capitals=1"]);
    let (town, sites) = (plain.towns()[0]["id"].clone(), plain.features("sites"));
    let ruin = sites.iter().find(|site| site["kind"] == "ruin").unwrap();
    let notes = format!(
        "history.edits={{ {town} = {{ note = 'Fine <b>ale</b>', secret = 'Xyzzy' }}, ruin-{} = {{ hidden = true, note = 'Plugh' }} }}",
        ruin["id"]
    );
    let (name, folder) = (
        format!("towns.edits={{ {town} = {{ name = '</script><i>' }} }}"),
        TempDir::new().unwrap(),
    );
    let edition = |audience: &str| {
        let settings = [
            "sites.ruins=1",
            "sites.caves=1",
            "towns.capitals=1",
            "towns.largest=900",
            "export.guide.plans=capitals",
            &notes,
            &name,
            audience,
        ];
        write(&country(1, &settings).world, folder.path())
    };
    let secrets = ["Xyzzy", "Plugh", ruin["name"].as_str().unwrap(), &ruin["id"].to_string()]
        .map(String::from);
    let masters = edition("export.guide.audience=master");
    assert!(secrets.iter().all(|secret| masters.contains(secret)));
    assert_eq!(fs::read_dir(folder.path().join("guide/plans")).unwrap().count(), 3);
    let players = edition("export.guide.audience=players");
    assert!(players.contains("Fine &lt;b&gt;ale") && !players.contains("</script><i>"));
    assert_eq!(fs::read_dir(folder.path().join("guide/plans")).unwrap().count(), 1);
    for file in ["index.html", "guide.md", "manifest.json", "README.txt"] {
        let text = fs::read_to_string(folder.path().join("guide").join(file)).unwrap();
        assert!(secrets.iter().all(|secret| !text.contains(secret)), "{file}");
    }
}
