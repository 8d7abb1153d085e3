//! Every command but `generate`.

use crate::Desk;
use landwright_nodes::{NODES, PRESETS};
use serde_json::{Value, json};

fn first_words(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| line.split_whitespace().next()).collect()
}

#[test]
fn help_names_every_command() {
    let desk = Desk::new();
    for command in ["generate", "presets", "new", "nodes", "check", "inspect"] {
        assert!(first_words(&desk.run("--help")).contains(&command));
        assert!(desk.run(&format!("{command} --help")).contains("Usage:"));
    }
    assert_eq!(desk.run("--version"), format!("landwright {}\n", env!("CARGO_PKG_VERSION")));
    // With the editor, that opens it.
    #[cfg(not(feature = "editor"))]
    desk.assert_refuses("", &["Usage:"]);
    desk.assert_refuses("genrate", &["generate"]);
}

#[test]
fn each_listed_preset_prints_as_a_valid_recipe_with_comments() {
    let desk = Desk::new();
    let list = desk.run("presets");
    assert!(first_words(&list).into_iter().eq(PRESETS.iter().map(|preset| preset.name)));
    for name in first_words(&list) {
        let recipe = desk.run(&format!("new {name}"));
        assert!(recipe.starts_with("# "), "{name}");
        desk.write("mine.toml", recipe);
        assert!(desk.run("check mine.toml").starts_with("mine.toml is valid"));
    }
    desk.assert_refuses("new iland", &["did you mean `island`"]);
}

#[test]
fn the_reference_covers_every_node_and_parameter() {
    let desk = Desk::new();
    assert!(first_words(&desk.run("nodes")).into_iter().eq(NODES.iter().map(|spec| spec.op)));
    let all: Vec<Value> = serde_json::from_str(&desk.run("nodes --json")).unwrap();
    assert_eq!(all.len(), NODES.len());
    for (spec, entry) in NODES.iter().zip(all) {
        let page = desk.run(&format!("nodes {}", spec.op));
        for (param, described) in spec.params.iter().zip(entry["params"].as_array().unwrap()) {
            assert!(
                page.contains(&format!("  {} [", param.name)) && described["name"] == param.name
            );
            assert!(!param.doc.is_empty(), "{}.{} has no help", spec.op, param.name);
        }
        assert_eq!(entry["op"], spec.op);
        let alone: Value =
            serde_json::from_str(&desk.run(&format!("nodes {} --json", spec.op))).unwrap();
        assert_eq!(alone, json!([entry]));
    }
    desk.assert_refuses("nodes perlim", &["did you mean `perlin`"]);
    desk.assert_refuses("nodes --example", &["<OP>"]);
}

#[test]
#[ignore = "slow: scripts/check-all runs it"]
fn each_example_builds_as_printed() {
    let desk = Desk::new();
    for op in NODES.iter().map(|spec| spec.op).filter(|op| *op != "import") {
        desk.write("example.toml", desk.run(&format!("nodes {op} --example")));
        desk.run(&format!("generate example.toml --size 64 --out {op}"));
        assert!(desk.list(op).len() > 2, "{op}");
    }
}

#[test]
fn check_lists_the_outputs_and_writes_nothing() {
    let desk = Desk::new();
    assert!(desk.run("check coast.toml").contains("height, rivers, shade, hills"));
    assert!(desk.run("check island").contains("is valid"));
    assert_eq!(desk.list("."), ["coast.toml"]);
}

#[test]
fn inspect_gives_the_facts_as_stored() {
    let desk = Desk::new();
    let header = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\nNODATA_value -9999";
    desk.write("small.asc", format!("{header}\n1 2 3\n-9999 -4 10.5\n"));
    let facts: Value = serde_json::from_str(&desk.run("inspect small.asc --json")).unwrap();
    let expected = json!({ "width": 3, "height": 2, "min": -4.0, "max": 10.5, "mean": 2.5, "nodata_count": 1 });
    assert_eq!(facts, expected);
    let words = desk.run("inspect small.asc").split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(words, "width 3 height 2 min -4 max 10.5 mean 2.5 nodata_count 1");
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_flags_and_names() {
    let desk = Desk::new();
    desk.write("completions", desk.run("completions bash"));
    let script = r#"source completions; COMP_WORDS=(landwright "$@"); COMP_CWORD=$#
        _landwright landwright "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}""#;
    let cases = [
        ("gen", "generate"),
        ("generate --win", "--window"),
        ("generate --export unr", "unreal"),
        ("new archi", "archipelago"),
    ];
    for (typed, completed) in cases {
        let mut bash = std::process::Command::new("bash");
        bash.args(["-c", script, "bash"]).args(typed.split(' ')).current_dir(desk.path("."));
        assert_eq!(crate::succeed(&mut bash).trim(), completed);
    }
}
