use landwright_formats::{Blueprint, read_blueprints};

const ROOMS: &str = "Hall\n##+##\n#...2\n#...#\n#####\n\nCell\n###\n+.#\n###\n";

fn tidy(mut rooms: Vec<Blueprint>) -> Vec<Blueprint> {
    for room in &mut rooms {
        room.floor.sort_unstable();
        room.doors.sort_by_key(|door| door.at);
    }
    rooms
}

fn read(name: &str, text: &str) -> Vec<Blueprint> {
    tidy(read_blueprints(name, text).unwrap())
}

#[test]
fn rooms_have_their_floors_doors_and_titles() {
    let rooms = read("rooms.txt", ROOMS);
    assert_eq!(Vec::from_iter(rooms.iter().map(|room| room.floor.len())), [6, 1]);
    assert_eq!(rooms[1].name.as_deref(), Some("Cell"));
    let doors = Vec::from_iter(rooms[0].doors.iter().map(|door| (door.at, door.facing, door.kind)));
    assert_eq!(doors, [([1, -1], [0, -1], 0), ([3, 0], [1, 0], 2)]);
}

#[test]
fn text_is_read_as_it_is_really_saved() {
    let cells = |line: &str| match line.starts_with(['#', '+']) {
        true => Vec::from_iter(line.chars().map(String::from)).join(",") + "\n",
        false => format!("{line},,\n"),
    };
    let saved = [
        ROOMS.replace('\n', "\r\n"),
        ROOMS.replace('\n', "\n\n"),
        ROOMS.replace('\n', "  \n"),
        ROOMS.replace('+', "d"),
        ROOMS.lines().map(cells).collect(),
    ];
    saved.iter().for_each(|text| assert_eq!(read("rooms.txt", text), read("rooms.txt", ROOMS)));
}

#[test]
fn a_tiled_map_gives_the_same_room_as_text() {
    let (floor, doors) = ("0,0,0,0, 0,1,1,0, 0,0,0,0", "0,0,0,0, 0,0,0,1, 0,0,0,0");
    let layer = |name, data| {
        format!(r#"{{"type":"tilelayer","name":"{name}","width":4,"height":3,"data":[{data}]}}"#)
    };
    let json = format!(
        r#"{{"orientation":"orthogonal","width":4,"height":3,"layers":[{},{}]}}"#,
        layer("Floor", floor),
        layer("doors", doors)
    );
    let layer = |name, data| {
        format!(
            r#"<layer name="{name}" width="4" height="3"><data encoding="csv">{data}</data></layer>"#
        )
    };
    let xml = format!(
        r#"<map orientation="orthogonal" width="4" height="3">{}{}</map>"#,
        layer("floor", floor),
        layer("Doors", doors)
    );
    let typed = &read("room.txt", "####\n#..+\n####")[0];
    for room in [&read("room.tmj", &json)[0], &read("room.TMX", &xml)[0]] {
        assert_eq!((&room.floor, room.doors[0].at), (&typed.floor, typed.doors[0].at));
    }
}

#[test]
fn a_fault_is_shown_where_it_is() {
    for (text, place, words) in [
        ("###\n+.?\n###", "2:3", "no tile"),
        ("###\n+.\n###", "2:2", "no wall"),
        ("###\n#.#\n###", "2:2", "no door"),
        ("+##\n#.+\n###", "1:1", "no floor"),
    ] {
        let error = read_blueprints("rooms.txt", text).unwrap_err().to_string();
        assert!(error.contains(place) && error.contains(words), "{error}");
    }
}
