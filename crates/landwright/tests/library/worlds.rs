//! What a world answers, and how it is asked.

use crate::{heights, hills};
use landwright::{ErrorKind, Options, Request, World};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

#[test]
fn a_world_tells_its_extent_and_outputs() {
    let world = World::new(&hills()).unwrap();
    assert_eq!((world.extent_m(), world.outputs()), ([4000.0, 2000.0], vec!["height", "area"]));
    let error = world.layer("hieght", &Request::new()).unwrap_err();
    assert!(error.to_string().contains("did you mean `height`"));
}

#[test]
fn only_an_endless_world_has_samples_beyond_its_extent() {
    let around = Request::new().size(40).window(-10, 0, 60, 20);
    assert!(World::new(&hills()).unwrap().check(&around).is_err());
    let text = "format = 1\nworld = { extent = 400, endless = true }\n\
                nodes.east = { op = 'expr', expr = 'x' }\noutputs.height = 'east'";
    let world = World::new(&landwright::Recipe::parse(text).unwrap()).unwrap();
    let values = world.layer("height", &around).unwrap().values;
    assert_eq!([values[0], values[59]], [-95.0, 495.0]);
    assert!(world.check(&Request::new().window(i64::MIN, 0, 1, 1)).is_err());
}

#[test]
fn too_many_regions_are_refused_before_any_is_simulated() {
    let recipe = landwright::Recipe::preset("endless").unwrap();
    let cancelling_midway = Options::new().progress(|_, done| done.fract() == 0.0);
    let world = World::with_options(&recipe, &cancelling_midway);
    let wide = Request::new().size(8).window(0, 0, 1024, 1024);
    let error = world.unwrap().layer("biomes", &wide).unwrap_err().to_string();
    assert!(error.contains("more than 1024 regions"), "{error}");
}

#[test]
fn threads_can_share_a_world() {
    let (world, request) = (World::new(&hills()).unwrap(), Request::new().size(90));
    let alone = World::new(&hills()).unwrap().layer("area", &request);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert!(world.layer("area", &request) == alone));
        }
    });
}

#[test]
fn a_cancelled_world_can_be_asked_again() {
    let goes_on = Arc::new(AtomicBool::new(false));
    let answer = goes_on.clone();
    let options = Options::new().progress(move |_, done| {
        assert!((0.0..=1.0).contains(&done));
        done < 0.5 || answer.load(Ordering::Relaxed)
    });
    let (world, request) =
        (World::with_options(&hills(), &options).unwrap(), Request::new().size(40));
    assert_eq!(world.layer("height", &request).unwrap_err().kind(), ErrorKind::Cancelled);
    goes_on.store(true, Ordering::Relaxed);
    assert!(world.layer("height", &request).unwrap() == heights(&hills()));
}

#[test]
fn a_node_runs_only_when_an_output_needs_it() {
    let world = World::with_options(&hills(), &Options::new().timings()).unwrap();
    for (output, ran) in [("height", &["hills"][..]), ("area", &["flow", "hills"])] {
        world.layer(output, &Request::new().size(40)).unwrap();
        assert!(world.timings().keys().eq(ran), "{:?}", world.timings());
    }
}

#[test]
fn an_unpacked_world_is_the_same_and_simulates_nothing_again() {
    let world = World::new(&landwright::Recipe::preset("mountains").unwrap()).unwrap();
    let request = Request::new().size(512).window(200, 100, 40, 30);
    let simulates = |pack: &[u8]| {
        let heard = Arc::new(AtomicBool::new(false));
        let hearing = heard.clone();
        let options = Options::new().progress(move |task, done| {
            hearing.fetch_or(task.contains("root") && done > 0.0, Ordering::Relaxed);
            true
        });
        let unpacked = World::unpack(pack, &options).unwrap();
        assert!(unpacked.layer("height", &request) == world.layer("height", &request));
        heard.load(Ordering::Relaxed)
    };
    let mut solved = world.pack(&["height"]).unwrap();
    assert_eq!([simulates(&world.pack(&[]).unwrap()), simulates(&solved)], [true, false]);
    *solved.last_mut().unwrap() ^= 1;
    assert_eq!(World::unpack(&solved, &Options::new()).err().unwrap().kind(), ErrorKind::Input);
}
