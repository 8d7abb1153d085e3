use super::{apart, country, try_country};
use serde_json::json;

#[test]
fn renaming_a_town_changes_nothing_else() {
    let before = country(1, &[]);
    let town = before.towns().remove(5);
    let (id, name) = (&town["id"], town["name"].as_str().unwrap());
    let after = country(1, &[&format!("towns.edits={{ {id} = {{ name = 'Ys' }} }}")]);
    for file in ["settlements.geojson", "roads.geojson", "realms.geojson", "hexes.json"] {
        assert!(
            before.text(file).replace(&format!("\"{name}\""), "\"Ys\"") == after.text(file),
            "{file}"
        );
    }
    let own = format!("id=\"label-settlement-{id}\"");
    let [old, new] = [&before, &after].map(|country| country.text("map.svg"));
    assert!(new.lines().any(|line| line.contains(&own) && line.contains(">Ys<")));
    // The head holds the letters of the fonts that are used.
    let others = |map: &str| {
        map.lines()
            .filter(|line| !line.contains(&own) && !line.contains("@font-face"))
            .map(String::from)
            .collect::<Vec<_>>()
    };
    assert!(others(&old) == others(&new));
}

#[test]
fn towns_can_be_moved_added_and_removed() {
    let towns = country(1, &[]).towns();
    let (moved, removed) = (&towns[12], &towns[13]);
    let edits = format!(
        "towns.edits={{ {} = {{ at = {} }}, {} = {{ remove = true }}, abbey = {{ add = true, name = 'Whitecross', at = [30100, 29700], kind = 'town' }} }}",
        moved["id"],
        json!([removed["at"][0], removed["at"][1]]),
        removed["id"]
    );
    let edited = country(1, &[&edits]);
    let (after, roads) = (edited.towns(), edited.features("roads"));
    let find = |key: &str, value| after.iter().find(|town| town[key] == value);
    let arrived = find("id", moved["id"].clone()).unwrap();
    assert!(arrived["name"] == moved["name"] && apart(&arrived["at"], &removed["at"]) < 1.0);
    assert!(find("id", removed["id"].clone()).is_none());
    let abbey = find("name", json!("Whitecross")).unwrap();
    assert!(abbey["kind"] == "town" && apart(&abbey["at"], &json!([30100, 29700])) < 1.0);
    assert!(roads.iter().any(|road| road["from"] == abbey["id"] || road["to"] == abbey["id"]));
    let stays = |town: &&serde_json::Value| {
        find("id", town["id"].clone())
            .is_some_and(|same| same["name"] == town["name"] && same["at"] == town["at"])
    };
    assert_eq!(towns.iter().filter(stays).count(), 28);
}

#[test]
fn a_mistyped_id_is_reported_with_what_its_edit_does() {
    let renamed = |id: u64| country(2, &[&format!("towns.edits={{ {id} = {{ name = 'Foo' }} }}")]);
    for town in country(2, &[]).towns().iter().step_by(8) {
        let id = town["id"].as_u64().unwrap();
        let mistyped = renamed(id + 1);
        let stays = mistyped.towns().iter().any(|town| town["id"] == id);
        let outcome = if stays { "adds one".into() } else { format!("takes over {id}") };
        assert!(mistyped.has_note(&outcome) && !renamed(id).has_note("no settlement"), "{id}");
    }
}

#[test]
fn an_edit_of_no_place_is_kept_and_reported() {
    let country = country(2, &["towns.edits={ 9999999 = { name = 'Atlantis' } }"]);
    assert!(country.has_note("the edit `9999999` is kept but does nothing"));
    assert!(country.text("recipe.toml").contains("Atlantis"));
}

#[test]
fn roads_realms_and_labels_take_edits() {
    let plain = country(1, &[]);
    let (towns, road) = (plain.towns(), plain.features("roads").remove(0));
    let [first, second, town] = [0, 1, 4].map(|index| &towns[index]["id"]);
    let edited = country(
        1,
        &[
            &format!(
                "roads.edits={{ {} = {{ remove = true }}, {}-{} = {{ add = true, name = 'Salt Way', via = [[30000, 30000]] }} }}",
                road["id"], towns[28]["id"], towns[29]["id"]
            ),
            &format!(
                "realms.edits={{ {first} = {{ name = 'Lyonesse', color = '#102030' }}, {second} = {{ remove = true }}, {town} = {{ add = true }} }}"
            ),
            &format!(
                "map.edits={{ settlement-{first} = {{ remove = true }}, note = {{ add = true, name = 'Here be wolves', at = [8000, 8000] }}, lake-1 = {{ name = 'Gone' }} }}"
            ),
        ],
    );
    let (roads, realms, map) =
        (edited.features("roads"), edited.features("realms"), edited.text("map.svg"));
    assert!(roads.iter().all(|other| other["id"] != road["id"]));
    let way = roads.iter().find(|road| road["name"] == "Salt Way").unwrap();
    assert!(
        way["at"].as_array().unwrap().iter().any(|at| apart(at, &json!([30000, 30000])) < 1000.0)
    );
    assert!(realms.iter().any(|realm| realm["name"] == "Lyonesse" && realm["color"] == "#102030"));
    assert!(
        realms.iter().all(|realm| realm["realm"] != *second)
            && realms.iter().any(|realm| realm["realm"] == *town)
    );
    assert!(
        map.contains(">Here be wolves<") && !map.contains(&format!("label-settlement-{first}\""))
    );
    assert!(edited.has_note("`lake-1` is kept but does nothing"));
}

#[test]
fn marks_in_a_name_stay_text() {
    let id = country(1, &[]).towns()[0]["id"].clone();
    let country =
        country(1, &[&format!(r#"towns.edits={{ {id} = {{ name = "=A1 <b> & \"q\"|" }} }}"#)]);
    assert_eq!(country.names()[0], "=A1 <b> & \"q\"|");
    for file in ["map.svg", "hexes.svg"] {
        assert!(country.text(file).contains(">=A1 &lt;b&gt; &amp; &quot;q&quot;|<"), "{file}");
    }
    assert!(country.text("gazetteer.csv").contains(r#","'=A1 <b> & ""q""|","#));
    assert!(country.text("gazetteer.md").contains(r#"| =A1 &lt;b&gt; &amp; "q"\| |"#));
}

#[test]
fn a_faulty_edit_names_its_fault() {
    for (edit, words) in [
        ("towns.edits={ abbey = { name = 'A' } }", "is not the id of a settlement"),
        ("towns.edits={ abbey = { add = true } }", "does not say where"),
        ("towns.edits={ abbey = { add = true, at = [-5, 9] } }", "lies outside the world"),
        (
            "towns.edits={ abbey = { add = true, at = [9, 9], kind = 'twon' } }",
            "did you mean `town`",
        ),
        ("towns.edits={ 10001 = { nmae = 'A' } }", "did you mean `name`"),
        ("roads.edits={ north = { remove = true } }", "does not name a road"),
    ] {
        let text = try_country(1, &[edit], b"").err().unwrap().to_string();
        assert!(text.contains(words), "{text}");
    }
}
