//! A text file gives the same world however an editor saved it, or a message that names the cause.

use crate::Desk;

const RECIPE: &str = r#"format = 1

[nodes]
valley = { op = "import", path = "valley.asc" }
sketch = { op = "draw", height = "valley", path = "drawing.geojson", resolution = 45 }
towns = { op = "settlements", height = "valley", count = 4, capitals = 1, towns = 1, resolution = 45 }
names = { op = "names", atlas = "towns", path = "names.txt", languages = ["elvish"], order = 2 }
weed = { op = "lsystem", path = "weed.txt" }
keep = { op = "pieces", path = "rooms.txt" }

[outputs]
height = "sketch"
settlements = "names"
word = "weed"
level = "keep"

[formats]
level = "txt"
"#;

const DRAWING: &str = r#"{"type": "FeatureCollection", "features": [
{"type": "Feature", "properties": {"kind": "ridge", "height": 900},
 "geometry": {"type": "LineString", "coordinates": [[400500, 5000500], [401700, 5001200]]}}]}
"#;

const NAMES: &str = "[elvish]\nAelinor\nCaladhir\nEryndal\nFaelorn\nGalinde\nIthrilas\nLorandel\n\
                     Mirendil\nNaerith\nSilvaren\nThalorin\nValinde\n";

const WRITTEN: [&str; 4] = ["height.tif", "settlements.geojson", "word.txt", "level.txt"];

/// A desk with each kind of text file, and their names.
fn desk() -> (Desk, [&'static str; 6]) {
    let desk = Desk::new();
    desk.write("world.toml", RECIPE);
    desk.write_valley("valley.asc");
    desk.write("drawing.geojson", DRAWING);
    desk.write("names.txt", NAMES);
    desk.write("weed.txt", "n=3\naxiom: X\nX -> F[+X][-X]\nF -> FF\n");
    desk.write("rooms.txt", "##+##\n+...+\n##+##\n");
    (desk, ["world.toml", "valley.asc", "drawing.geojson", "names.txt", "weed.txt", "rooms.txt"])
}

fn world(desk: &Desk) -> [Vec<u8>; 4] {
    desk.run("generate world.toml");
    WRITTEN.map(|name| desk.read(&format!("out/{name}")))
}

#[test]
fn a_mark_line_ends_and_blank_lines_change_nothing() {
    let (desk, names) = desk();
    let clean = world(&desk);
    for name in names {
        let text = String::from_utf8(desk.read(name)).unwrap();
        // Among rooms, a blank line parts one from the next.
        let gap = if name == "rooms.txt" { "\n" } else { "\n \n" };
        let spaced = format!("\n\n{}\n\n", text.replace('\n', gap));
        let all = format!("\u{feff}{}", spaced.replace('\n', "\r\n"));
        for saved in [format!("\u{feff}{text}"), text.replace('\n', "\r\n"), spaced, all] {
            desk.write(name, &saved);
            assert!(world(&desk) == clean, "{name}: {saved:.80?}");
        }
    }
}

#[test]
fn utf_16_changes_nothing_or_is_named() {
    let (desk, names) = desk();
    let clean = world(&desk);
    for name in names {
        let text = String::from_utf8(desk.read(name)).unwrap();
        let marked = format!("\u{feff}{text}");
        desk.write(name, Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes)));
        if desk.command("check world.toml").output().unwrap().status.success() {
            assert!(world(&desk) == clean, "{name}");
        } else {
            desk.assert_refuses("generate world.toml", &[name, "UTF-"]);
        }
        desk.write(name, text);
    }
}
