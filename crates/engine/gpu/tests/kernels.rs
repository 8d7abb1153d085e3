//! Every kernel against the CPU, bit for bit. It needs an adapter, such as Mesa's software Vulkan.

use landwright_core::hash::Dice;
use landwright_core::limits::MAX_OFFSET;
use landwright_core::{Raster, Rect};
use landwright_device::{Device, Work, load};
use landwright_field::Engine;
use landwright_gpu::Altered;
use landwright_graph::{Evaluator, Graph, Recipe};
use landwright_nodes::NODES;
use std::sync::{Arc, LazyLock};

static GPU: LazyLock<Device> = LazyLock::new(|| landwright_gpu::open().unwrap());

/// It rounds every product toward 0.
fn inexact() -> Device {
    Altered::of(
        GPU.clone(),
        Some(("rounded(real(a) * real(b));", "rounded(real(a) * real(b)) & ~1u;")),
        usize::MAX,
    )
}

fn samples(recipe: &str, device: Option<Device>, size: usize, rect: Rect) -> Vec<Arc<Raster>> {
    let recipe = Recipe::parse("it", format!("format = 1\n{recipe}").as_bytes()).unwrap();
    let files = Arc::new(|path: &str| {
        if !path.ends_with(".asc") {
            return Err(std::io::ErrorKind::NotFound.into());
        }
        Ok(b"ncols 3\nnrows 3\ncellsize 900\nxllcorner 0\nyllcorner 0\nnodata_value -9999\n-9999 900 400\n700 90 800\n600 2000 500".to_vec())
    });
    let graph = Graph::check(&recipe, (&NODES, None), &(files as _));
    let engine = Engine { device, ..Engine::default() };
    let evaluator =
        Evaluator::new(graph.unwrap_or_else(|error| panic!("{error}")), &engine).unwrap();
    let grid = evaluator.frame().grid(size).with_rect(rect);
    let sample = |output| engine.sample_all(&evaluator.value(output, &engine)?.fields, &grid);
    evaluator
        .graph()
        .outputs
        .iter()
        .flat_map(|output| sample(output).unwrap_or_else(|error| panic!("{error}")))
        .collect()
}

fn differing(a: &Raster, b: &Raster) -> usize {
    a.values.iter().zip(&b.values).filter(|(a, b)| a.to_bits() != b.to_bits()).count()
}

#[track_caller]
fn assert_same(recipe: &str, device: &Device, size: usize, rect: Rect) {
    let [cpu, gpu] = [None, Some(device.clone())].map(|device| samples(recipe, device, size, rect));
    let counts: Vec<usize> = cpu.iter().zip(&gpu).map(|(cpu, gpu)| differing(cpu, gpu)).collect();
    assert!(
        counts.iter().all(|&count| count == 0),
        "{counts:?} differ in {rect:?} of {size} in\n{recipe}"
    );
}

const WINDOW: Rect = Rect { x: 37, y: 21, width: 150, height: 70 };

#[test]
fn quotients_and_roots_are_right_even_where_the_device_guesses_wrong() {
    let mut dice = Dice(1);
    let mut numbers = || {
        Vec::from_iter(
            (0..200_000).map(|_| f32::from_bits((70 << 23) + dice.below(110 << 23) as u32)),
        )
    };
    let (mut a, b) = (numbers(), numbers());
    a[..6].copy_from_slice(&[1.0, 4.0, 4f32.next_down(), 2.0, b[4], 0.0]);
    for edit in ["let guess = ", "let guess = 3u + ", "let guess = 4294967293u + "] {
        let device = Altered::of(GPU.clone(), Some(("let guess = ", edit)), usize::MAX);
        let work = Work::on(&device);
        let buffers = [&a, &b].map(|values| work.upload(values.clone()));
        let results = work.launch(a.len(), |index| {
            let [a, b] = buffers.map(|buffer| load(buffer, index));
            [-a / b, a.sqrt()]
        });
        let results = work.read(&results).unwrap();
        assert!(results[0].iter().copied().eq(a.iter().zip(&b).map(|(a, b)| -a / b)), "{edit}");
        assert!(results[1].iter().copied().eq(a.iter().map(|a| a.sqrt())), "{edit}");
    }
}

#[test]
fn each_noise_is_the_same_near_far_and_across_a_seam() {
    let recipe = r#"world = { extent = 8192, endless = true }
        [nodes]
        a = { op = "simplex", wavelength = 8, octaves = 3 }
        b = { op = "perlin", wavelength = 8, octaves = 9, fractal = "ridged" }
        c = { op = "simplex", fractal = "billow", z = "900 * b" }
        d = { op = "perlin", z = 40 }
        e = { op = "simplex", fractal = "hybrid", z = 1, w = 2 }
        f = { op = "perlin", fractal = "heterogeneous" }
        turned = { op = "transform", input = "f", rotate = 30 }
        bent = { op = "warp", input = "turned", amount = 300 }
        [outputs]
        a = "a"
        b = "b"
        c = "c"
        d = "d"
        e = "e"
        bent = "bent""#;
    for x in [-70, (1 << 33) - 70, -MAX_OFFSET] {
        assert_same(recipe, &GPU, 8192, Rect { x, ..WINDOW });
    }
}

#[test]
fn each_operation_is_the_same_also_beside_what_stays_on_the_cpu() {
    let formulas = [
        "floor(a) + ceil(b) + round(a * 0.5) + abs(a) + sqrt(b) + a % b + a / floor(b) + min(a, b) * max(a, x)",
        "exp(9 * a) * sin(a * y) + cos(b) * log(a) + atan(b)",
        "if(a < b, a <= 1, floor(a) == floor(b)) + 1e14 * a * x + 1e-15 * 1e-15 * exp(b - 20)",
        "a + tanh(b) + cells + file",
    ];
    for formula in formulas {
        let recipe = format!(
            r#"outputs.it = "it"
            [nodes]
            file = {{ op = "import", path = "a.asc", nodata = "outside" }}
            a = {{ op = "simplex", amplitude = 9, wavelength = 300 }}
            b = {{ op = "perlin", amplitude = 9, wavelength = 300 }}
            cells = {{ op = "cellular" }}
            it = {{ op = "expr", expr = "{formula}" }}"#
        );
        assert_same(&recipe, &GPU, 200, WINDOW);
    }
}

const ERODED: &str = r#"world.extent = 6000
    outputs = { height = "ground", soil = "ground.soil", wear = "ground.wear", deposit = "ground.deposit", flow = "ground.flow" }
    [nodes]
    hills = { op = "simplex", wavelength = 4000, amplitude = 500 }
    site = { op = "mask", radius = 400 }
    rock = { op = "geology", size = 2000 }
    [nodes.ground]
    op = "amplify"
    strata = "rock"
    height = "hills + 150"
    resolution = 24
    freedom = 1
    bedding = 0.6
    hardness = 0.8
    valley_floors = 1
    catchment = 5e5
    level_mask = "site"
    level = 120"#;

const SLID: &str = r#"outputs.it = "scree"
    nodes.file = { op = "import", path = "a.asc", nodata = "outside" }
    nodes.hills = { op = "simplex", wavelength = 300, amplitude = 200 }
    nodes.scree = { op = "thermal_erosion", height = "file + hills", cell_size = 9, distance = 25 }"#;

#[test]
#[ignore = "slow: scripts/check-all runs it"]
fn the_ladder_is_the_same_on_a_rung_between_rungs_and_close_up() {
    assert_same(ERODED, &GPU, 192, Rect::sized(192, 192));
    assert_same(ERODED, &GPU, 250, WINDOW);
    assert_same(ERODED, &GPU, 6144, Rect { x: 2900, y: 2700, ..WINDOW });
}

#[test]
#[ignore = "slow: scripts/check-all runs it"]
fn work_is_cut_to_fit_a_small_device() {
    let small = Altered::of(GPU.clone(), None, 256 * 256);
    assert_same(SLID, &small, 300, Rect::sized(300, 300));
    assert_same(ERODED, &small, 384, Rect { width: 300, ..WINDOW });
}

#[test]
#[ignore = "slow: scripts/check-all runs it"]
fn an_inexact_device_makes_other_land_whose_windows_still_agree() {
    for (recipe, size) in [(ERODED.replace(r#", soil = "ground.soil", wear = "ground.wear", deposit = "ground.deposit", flow = "ground.flow""#, ""), 192), (SLID.into(), 300)] {
        let all = Rect::sized(size, size);
        let [cpu, whole, window] = [(None, all), (Some(inexact()), all), (Some(inexact()), WINDOW)]
            .map(|(device, rect)| samples(&recipe, device, size, rect).swap_remove(0));
        assert!(differing(&cpu, &whole) > 0 && differing(&whole.crop(WINDOW), &window) == 0);
    }
}
