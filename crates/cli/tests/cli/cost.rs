//! What cannot fit, or would run on and on, is refused before any work.

use crate::Desk;

#[test]
fn a_narrower_world_gets_a_narrower_margin_and_a_stored_one_keeps_its_own() {
    let desk = Desk::new();
    let wide = crate::COAST.replace("world.extent", "world.margin = 1000\nworld.extent");
    desk.write("wide.toml", wide);
    let margin_of = |flags: &str, out: &str| {
        desk.run(&format!("generate {flags} --size 8 --only height --out {out}"));
        let recipe = String::from_utf8(desk.read(&format!("{out}/recipe.toml"))).unwrap();
        let line = recipe.lines().find_map(|line| line.strip_prefix("world.margin = "));
        line.unwrap().parse::<f64>().unwrap()
    };
    assert_eq!(margin_of("wide.toml --set world.extent=2000", "narrow"), 250.0);
    assert_eq!(margin_of("narrow/recipe.toml", "again"), 250.0);
    assert_eq!(desk.read("narrow/height.tif"), desk.read("again/height.tif"));
    assert_eq!(margin_of("wide.toml --set world.extent=16000", "wider"), 1000.0);
    assert_eq!(margin_of("wide.toml --set world.margin=900 --set world.extent=2000", "own"), 900.0);
}

#[test]
fn a_few_samples_over_a_vast_endless_world_are_refused() {
    let desk = Desk::new();
    let parts = ["regions of `", "only 10000 samples", "--window", "larger size"];
    desk.assert_refuses("generate endless --size 1 --window 0,0,100,100", &parts);
    let stored = |size| {
        format!("{}\n[build]\nsize = {size}\nwindow = [0, 0, 2000, 2000]", desk.run("new endless"))
    };
    desk.write("large.toml", stored(64));
    desk.run("check large.toml");
}

#[cfg(target_os = "linux")]
mod in_2_gb {
    use crate::{Desk, PROGRAM};
    use std::process::Command;

    /// The exit status and the message.
    fn run(desk: &Desk, arguments: &str) -> (Option<i32>, String) {
        let mut shell = Command::new("sh");
        shell.args(["-c", "ulimit -v 1953125 && exec \"$@\"", "sh", PROGRAM]);
        shell.args(arguments.split_whitespace()).env("RAYON_NUM_THREADS", "2");
        let output = shell.current_dir(&desk.0).output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    }

    #[test]
    fn what_cannot_fit_is_refused_by_node_and_parameter() {
        let desk = Desk::new();
        let level = "format = 1\nworld.tiles = 8192\nnodes.it.op = 'bsp'\noutputs.level = 'it'";
        desk.write("level.toml", level);
        let cases = [
            ("mountains --set root.resolution=12000", "lower `root.resolution`"),
            // The root fits, but `amplify` takes over its lattice.
            ("mountains --set root.resolution=3000", "`ground` needs"),
            (
                "mountains --set world.extent=1000 --set world.margin=8000 --set root.resolution=256",
                "`world.margin`",
            ),
            ("coast.toml --set streams.resolution=9000", "lower `streams.resolution`"),
            ("caves --set rock.cell_size=0.25", "raise `rock.cell_size`"),
            ("forest --set render.pixels=8000", "lower `render.pixels`"),
            ("coast.toml --export render --set export.render.pixels=8000", "export.render.pixels"),
            ("endless --set world.extent=500", "lower `people.spacing`"),
            ("level.toml", "lower `world.tiles`"),
        ];
        for (flags, part) in cases {
            let (status, message) = run(&desk, &format!("generate {flags}"));
            assert_eq!(status, Some(2), "{flags}: {message}");
            assert!(
                message.contains("GB of memory") && message.contains(part),
                "{flags}: {message}"
            );
        }
        assert!(!desk.path("out").exists());
    }

    #[test]
    fn check_refuses_it_too_and_passes_every_preset() {
        let desk = Desk::new();
        desk.write("fine.toml", crate::COAST.replace("resolution = 96", "resolution = 9000"));
        let (status, message) = run(&desk, "check fine.toml");
        assert!(status == Some(2) && message.contains("resolution = 9000"), "{message}");
        assert_eq!(run(&desk, "generate fine.toml --only hills"), (Some(0), String::new()));
        for preset in landwright_nodes::PRESETS.iter().filter(|preset| preset.name != "heightmap") {
            let outcome = run(&desk, &format!("check {}", preset.name));
            assert_eq!(outcome, (Some(0), String::new()), "{}", preset.name);
        }
    }
}
