//! `landwright fit`.

use crate::Desk;

const LAND: &str = r#"format = 1
world.extent = 8000
nodes.hills = { op = "simplex", amplitude = 60, octaves = 3 }   # stays
nodes.lift = { op = "expr", expr = 0 }
nodes.land = { op = "expr", expr = "hills + lift" }
outputs.height = "land"
"#;

const GOALS: &str = r#"size = 200
search_size = 50

[vary]
lift.expr = [-50, 50]
"hills.amplitude" = [10, 300]
hills.octaves = [1, 5]

[goals.land]
at_least = 0.69
at_most = 0.71

[goals.camp]
measure = "range"
area = [[1000, 1000], [2000, 3000]]
at_least = 150

[goals.road]
measure = "joined"
sites = [[500, 500], [7000, 6500]]
"#;

fn desk(goals: &str) -> Desk {
    let desk = Desk::new();
    desk.write("land.toml", LAND);
    desk.write("goals.toml", goals);
    desk
}

#[test]
fn the_fitted_recipe_meets_its_goals_on_any_threads_however_the_file_is_saved() {
    let desk = desk(GOALS);
    desk.write("saved.toml", format!("\u{feff}{}", GOALS.replace('\n', "\r\n\r\n")));
    let said = desk.run("fit land.toml --goals goals.toml --threads 1");
    assert_eq!(said.matches("  met ").count(), 3, "{said}");
    desk.run("fit land.toml --goals saved.toml --threads 5 --out again");
    assert_eq!(desk.list("out"), ["fit.json", "fitted.toml"]);
    assert_eq!(desk.read("out/fitted.toml"), desk.read("again/fitted.toml"));
    assert!(String::from_utf8(desk.read("out/fitted.toml")).unwrap().contains("# stays"));

    desk.run("generate out/fitted.toml --out built");
    let heights = desk.raster("built/height.tif");
    let land = heights.values.iter().filter(|&&z| z > 0.0).count() as f64 / 40_000.0;
    assert!((0.69..=0.71).contains(&land));
    assert_eq!(desk.json("out/fit.json")["goals"][0]["value"], land);
    let camp = heights.crop(landwright_core::Rect::spanning(25..50, 125..175)).range().unwrap();
    assert!(camp.1 - camp.0 >= 150.0);
}

#[test]
fn a_goal_out_of_reach_exits_1_with_the_nearest_kept() {
    let desk = desk(
        "trials = 60\nsize = 64\nvary.lift.expr = [-50, 50]\n[goals]\nland.at_least = 0.5\npeaks = { measure = 'range', at_least = 9000 }",
    );
    let output = desk.command("fit land.toml --goals goals.toml").output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.code() == Some(1) && message.contains("that meets `peaks`\n"),
        "{message}"
    );
    let report = desk.json("out/fit.json");
    assert!(report["met"] == false && report["goals"][0]["met"] == true);
    desk.run("check out/fitted.toml");
}

#[test]
fn a_fault_in_the_goals_is_named_in_its_place() {
    for (goals, parts) in [
        ("", ["there is no goal", "[goals.dry]"]),
        ("[goals.land]\nat_least = 60", ["goals.toml:2:12", "from 0 to 1"]),
        ("[goals.land]\nat_leest = 0.6", ["goals.toml:2:1", "`at_least`"]),
        ("[goals.lnd]\nat_least = 0.6", ["goals.toml:1:8", "`land`"]),
        ("[goals.land]\nat_least = 0.6\nat_most = 0.5", ["goals.toml:1:8", "no range"]),
        ("[goals.lakes]\nat_least = 2", ["goals.toml:1:8", "no output `lakes`"]),
        ("[goals.joined]\nsites = [[1, 1], [9000, 1]]", ["[9000, 1]", "up to [8000, 8000]"]),
        ("vary.hills.gain = [0, 2]\ngoals.land.at_least = 0.6", ["goals.toml:1:12", "from 0 to 1"]),
        ("vary.hils.gain = [0, 1]\ngoals.land.at_least = 0.6", ["goals.toml:1:11", "`hills`"]),
    ] {
        desk(goals).assert_refuses("fit land.toml --goals goals.toml", &parts);
    }
}
