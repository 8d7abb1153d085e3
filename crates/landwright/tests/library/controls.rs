//! A recipe's controls, and requests in metres.

use landwright::{Recipe, Request, Result, World};

const STEERED: &str = r#"format = 1

[parameters]
across = { sets = "world.extent", unit = "m", range = [1000, 9000] }
bumps = { value = 0.5, range = [0, 1], help = "How bumpy it is." }
style = { sets = "hills.fractal", choices = ["fbm", "ridged"] }
tall = "hills.amplitude"

[world]
extent = 4000
margin = "across / 10"

[nodes.hills]
op = "simplex"
wavelength = "across / 4"
octaves = "1 + 5 * bumps"
amplitude = 100

[nodes.lifted]
op = "expr"
expr = "hills + tall * bumps"

[outputs]
height = "lifted"
"#;

fn steered(text: &str, assignments: &[&str]) -> Result<World> {
    World::new(&assignments.iter().try_fold(Recipe::parse(text)?, |recipe, own| recipe.set(own))?)
}

fn heights(world: &World) -> Vec<f32> {
    world.layer("height", &Request::new().size(32)).unwrap().values
}

#[test]
fn controls_give_what_their_numbers_would_and_stay_in_the_recipe_as_built() {
    let plain = "format = 1\nworld.extent = 6000\noutputs.height = 'lifted'\n[nodes]\n\
        hills = { op = 'simplex', wavelength = 1500, octaves = 2, amplitude = 30, fractal = 'ridged' }\n\
        lifted = { op = 'expr', expr = 'hills + 7.5' }";
    let world =
        steered(STEERED, &["across=6000", "bumps=0.25", "style=ridged", "tall=30"]).unwrap();
    assert_eq!(heights(&world), heights(&steered(plain, &[]).unwrap()));

    let folder = tempfile::tempdir().unwrap();
    world.write(&Request::new().size(8), folder.path()).unwrap();
    assert_eq!(
        heights(&World::new(&Recipe::open(folder.path().join("recipe.toml")).unwrap()).unwrap()),
        heights(&world)
    );
}

#[test]
fn a_recipe_that_is_used_as_a_node_takes_its_controls_as_keys() {
    let outer = "format = 1\nworld.extent = 4000\noutputs.height = 'it'\nparameters.half = { value = 0.1 }\n\
        nodes.it = { op = 'recipe', path = 'inner.toml', bumps = '2 * half', tall = 0 }";
    let inner = STEERED.replace("tall * bumps", "bumps + across");
    let world =
        World::new(&Recipe::parse(outer).unwrap().file("inner.toml", inner.as_bytes())).unwrap();
    assert!(heights(&world).iter().all(|&z| z == 4000.2));
}

#[test]
fn faulty_controls_are_named_with_their_mend() {
    for (text, assignment, fault) in [
        (STEERED.into(), "bump=1", "`bumps`"),
        (STEERED.into(), "bumps=2", "from 0 to 1"),
        (STEERED.into(), "across=5leagues", "unit"),
        (STEERED.into(), "style=ridge", "`ridged`"),
        (STEERED.replace("across / 4", "across * x"), "bumps=1", "`x` is no control"),
        (STEERED.replace("value = 0.5, ", ""), "tall=1", "one source"),
        (STEERED.replace("bumps = {", "hills = {"), "tall=1", "both a control and a node"),
        (STEERED.replace("amplitude = 100", ""), "bumps=1", "holds no number"),
    ] {
        let message = steered(&text, &[assignment]).unwrap_err().to_string();
        assert!(message.contains(fault), "{message}");
    }
}

#[test]
fn every_control_of_every_preset_can_be_set_to_both_of_its_ends() {
    for preset in landwright_nodes::PRESETS {
        let recipe: toml_edit::DocumentMut = preset.text.parse().unwrap();
        for (name, control) in recipe["parameters"].as_table().unwrap() {
            assert!(control.get("help").is_some(), "{}: {name}", preset.name);
            let ends =
                control.get("range").or(control.get("choices")).and_then(|ends| ends.as_array());
            for end in ends.into_iter().flatten() {
                let world = Recipe::preset(preset.name)
                    .unwrap()
                    .set(&format!("{name}={end}"))
                    .and_then(|recipe| World::new(&recipe));
                world.unwrap_or_else(|error| panic!("{}: {error}", preset.name));
            }
        }
    }
}

#[test]
fn an_area_and_a_cell_are_a_window_and_a_size() {
    let world = World::new(&crate::hills()).unwrap();
    let same = |metres: Request, samples: Request| {
        assert_eq!(
            world.file("height.tif", &metres).unwrap(),
            world.file("height.tif", &samples).unwrap()
        )
    };
    same(
        Request::new().cell(10.0).area(100.0, 300.0, 200.0, 50.0),
        Request::new().size(400).window(10, 165, 20, 5),
    );
    same(
        Request::new().cell(0.1).area(0.3, 1999.3, 0.4, 0.7),
        Request::new().size(40_000).window(3, 0, 4, 7),
    );
    same(
        Request::new().size(40).area(150.0, 0.0, 100.0, 1.0),
        Request::new().size(40).window(1, 19, 2, 1),
    );
    same(Request::new().cell(70.0).area(0.0, 0.0, 4000.0, 2000.0), Request::new().size(57));
    for (request, fault) in [
        (Request::new().area(3900.0, 0.0, 200.0, 10.0), "within [0, 0] and [4000, 2000]"),
        (Request::new().area(0.0, 0.0, f64::NAN, 10.0), "empty"),
        (Request::new().cell(0.0), "a cell cannot be"),
        (Request::new().cell(5.0).size(8), "give one of them"),
    ] {
        let message = world.layer("height", &request).unwrap_err().to_string();
        assert!(message.contains(fault), "{message}");
    }
}
