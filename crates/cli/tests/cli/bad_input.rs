//! Bad input exits 2 before anything is written, and names the place and the mend.

use crate::{COAST, Desk};

#[test]
fn in_a_recipe() {
    let cases = [
        ("\"simplex\"", "\"simplx\"", "6:6", "did you mean `simplex`"),
        ("amplitude =", "amplitud =", "7:1", "did you mean `amplitude`"),
        ("= 60", "= \"streams.water\"", "11:10", "give this input an earlier node"),
        ("= \"streams.height\"", "= \"streams.rivers\"", "16:10", "write `streams.height`"),
        ("= 60", "= true", "7:13", "write a number, a node or a formula"),
        ("= 60", "= nan", "7:13", "use a number from"),
        ("= 60", "= \"0 / 0\"", "7:14", "change its numbers"),
        ("size = 80", "size = 0", "25:8", "use a size from 1 to"),
        ("size = 80", "size = 100000", "25:8", "build it in windows"),
        ("shade = ", "\"../shade\" = ", "21:1", "no folder, dot or space"),
        ("shade = ", "'..\\shade' = ", "21:1", "no folder, dot or space"),
    ];
    let desk = Desk::new();
    for (old, new, place, mend) in cases {
        desk.write("bad.toml", COAST.replacen(old, new, 1));
        for command in ["check", "generate"] {
            desk.assert_refuses(
                &format!("{command} bad.toml"),
                &[&format!("bad.toml:{place}\n"), mend],
            );
        }
    }
    assert_eq!(desk.list("."), ["bad.toml", "coast.toml"]);
}

#[test]
fn in_a_flag() {
    let cases = [
        ("--size 0", "use a size from 1 to 16777216"),
        ("--size 16777217", "use a size from 1 to 16777216"),
        ("--size 100000", "build it in windows"),
        ("--size -5", "whole number"),
        ("--size NaN", "whole number"),
        ("--seed 18446744073709551616", "under 2^64"),
        ("--window 1,2,3", "four whole numbers"),
        ("--window 0,0,0,5", "1 or more"),
        ("--window 70,0,11,5", "80 by 60"),
        ("--window -1,0,5,5", "X and Y from 0"),
        ("--window 0,0,18446744073709551615,2", "build it in windows"),
        ("--set hills.gain=nan", "from 0 to 1"),
        ("--set hills", "NODE.PARAM=VALUE"),
        ("--only hieght", "did you mean `height`"),
        ("--threads 0", "use 1 to 1024"),
        ("--out coast.toml", "another folder"),
        ("--szie 5", "--size"),
    ];
    let desk = Desk::new();
    for (flags, mend) in cases {
        let flag = flags.split(' ').next().unwrap();
        desk.assert_refuses(&format!("generate coast.toml {flags}"), &[flag, mend]);
    }
    let unknown =
        desk.command("generate coast.toml").env("LANDWRIGHT_SIMD", "scaler").output().unwrap();
    assert_eq!(unknown.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&unknown.stderr).contains("did you mean `scalar`"));
    assert_eq!(desk.list("."), ["coast.toml"]);
}

#[test]
fn in_the_name_of_the_source() {
    let desk = Desk::new();
    desk.assert_refuses("generate iland", &["did you mean `island`"]);
    for name in ["absent.toml", "absent.tif", "./"] {
        desk.assert_refuses(&format!("generate {name}"), &[&format!("--> {name}"), "help: "]);
    }
    desk.assert_refuses("inspect coast.toml", &["coast.toml", ".tif"]);
}

#[test]
fn in_a_cut_file_or_a_header_that_lies() {
    let desk = Desk::new();
    desk.write_valley("valley.asc");
    desk.run("generate valley.asc --out good");
    let half = |name: &str| desk.read(name)[..desk.read(name).len() / 2].to_vec();
    let claiming = |rows: &str| {
        String::from_utf8(desk.read("valley.asc")).unwrap().replace("nrows 70", rows).into_bytes()
    };
    let files = [
        ("cut.tif", half("good/height.tif")),
        ("cut.png", half("good/height.png")),
        ("cut.asc", half("valley.asc")),
        ("N42E001.hgt", vec![0; 2 * 1201 * 1201 - 2]),
        ("empty.tif", Vec::new()),
        ("text.tif", desk.read("good/world.json")),
        ("more.asc", claiming("nrows 71")),
        ("fewer.asc", claiming("nrows 69")),
        ("vast.asc", claiming("nrows 4000000000")),
    ];
    for (name, bytes) in files {
        desk.write(name, bytes);
        for command in ["inspect", "check", "generate"] {
            desk.assert_refuses(&format!("{command} {name}"), &[&format!("--> {name}"), "help: "]);
        }
    }
    assert!(!desk.path("out").exists());
}
