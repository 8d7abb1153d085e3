//! A faulty recipe is refused before any work, with the place of the fault and its mend.

use crate::{HILLS, edited, hills};
use landwright::{ErrorKind, Recipe, Request, World};

#[track_caller]
fn refusal(text: &str) -> String {
    let checked =
        Recipe::parse(text).and_then(|recipe| World::new(&recipe)?.check(&Request::new()));
    let error = checked.expect_err(text);
    assert_eq!(error.kind(), ErrorKind::Input);
    error.to_string()
}

#[test]
fn each_fault_has_a_line_a_column_and_a_mend() {
    let cases = [
        ("format = 1", "", "1:1", "`format = 1`"),
        ("format = 1", "format = 2", "1:10", "upgrade"),
        ("seed = 7", "seed = -1", "2:8", "from 0 to"),
        ("seed = 7", "sead = 7", "2:1", "did you mean `seed`"),
        ("seed = 7", "seed = 7\nseed = 8", "3:1", "each key once"),
        ("[4000, 2000]", "[4000, 0]", "5:17", "from 1 to 1e8"),
        ("[4000, 2000]", "[1, 2, 3]", "5:10", "one number for both"),
        ("nodes.hills", "nodes.world", "7:8", "another name"),
        ("op = \"perlin\"", "", "7:8", "`landwright nodes`"),
        ("\"perlin\"", "“perlin”", "8:6", "straight quotes"),
        ("= 900", "=\u{a0}900", "9:13", "invisible U+00A0"),
        ("wavelength ", "wavelength\u{a0}", "9:11", "invisible U+00A0"),
        ("900", "\"900\"", "9:14", "write a number"),
        ("amplitude = 100", "octaves = 2.5", "10:11", "a whole number"),
        ("amplitude = 100", "fractal = \"riged\"", "10:11", "did you mean `ridged`"),
        ("amplitude = 100", "amplitude = \"2 * hils\"", "10:18", "did you mean `hills`"),
        ("amplitude = 100", "amplitude = \"2 * flow.drainage\"", "10:18", "write `flow.area`"),
        ("amplitude = 100", "amplitude = \"hills\"", "10:13", "its own result"),
        ("height = \"hills\"", "", "12:8", "add `height = ...`"),
        ("flow.area", "flow.aera", "19:8", "did you mean `area`"),
        ("flow.area", "flow.drainage", "19:8", "such as a field"),
        ("area =", "Height =", "19:1", "rename one"),
    ];
    for (old, new, place, mend) in cases {
        let text = refusal(&edited(old, new));
        let (fault, help) = text.split_once("help: ").unwrap();
        assert!(
            fault.contains(&format!("recipe:{place}\n")) && help.contains(mend),
            "{new}: {text}"
        );
    }
}

#[test]
fn faults_that_only_a_node_or_a_request_can_see_are_found_too() {
    let cases = [
        ("[nodes.c]\nop = 'curve'\ninput = 1\npoints = [[1, 0], [0, 1]]", "do not make a curve"),
        ("[nodes.c]\nop = 'colorize'\ninput = 1\ncolors = [[0, 'red']]", "not a colour"),
        ("[nodes.m]\nop = 'mask'\nlow = 1", "half of a range"),
        ("[nodes.t]\nop = 'transform'\ninput = 1\nscale = 0", "leaves nothing"),
        ("[nodes.i]\nop = 'import'\npath = 'absent.tif'", "cannot read `absent.tif`"),
        ("[build]\nsize = 0", "the size cannot be 0"),
        ("[build]\nsize = 10\nwindow = [0, 0, 10, 6]", "10 by 5 samples"),
        ("[build]\noutputs = ['water']", "no output `water`"),
    ];
    for (addition, fault) in cases {
        let text = refusal(&format!("{HILLS}{addition}"));
        assert!(text.contains(fault) && text.contains("--> recipe:2"), "{text}");
    }
}

#[test]
fn counts_past_their_limits_are_refused() {
    let repeated = |count: usize, line: &str| -> String {
        (0..count).map(|index| line.replace('@', &index.to_string())).collect()
    };
    let points = repeated(10_001, "[@, 0],");
    let cases = [
        (repeated(1999, "[nodes.n@]\nop = 'perlin'\n"), "at most 2000"),
        (repeated(255, "o@ = 'hills'\n"), "1 to 256"),
        (format!("[nodes.c]\nop = 'curve'\ninput = 1\npoints = [{points}]"), "at most 10000"),
        (format!("{} = 'hills'", "o".repeat(65)), "up to 64"),
    ];
    for (addition, limit) in cases {
        assert!(refusal(&format!("{HILLS}{addition}")).contains(limit), "{limit}");
    }
}

#[test]
fn a_faulty_override_is_named_as_it_was_given() {
    for (assignment, mend) in [
        ("hills=3", "NODE.PARAM=VALUE"),
        ("hils.gain=1", "did you mean `hills`"),
        ("hills.gian=1", "did you mean `gain`"),
        ("world.endless=maybe", "true or false"),
    ] {
        let error = hills().set(assignment).and_then(|recipe| World::new(&recipe)).err().unwrap();
        let text = error.to_string();
        assert!(text.contains(&format!("--> --set {assignment}")) && text.contains(mend), "{text}");
    }
}
