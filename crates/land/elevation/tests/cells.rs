//! Cells come out square, in true metres, and where the file put them.

use landwright_core::{Crs, Grid, Lattice, Raster, Rect, hash};
use landwright_elevation::{Ground, Options, survey};
use landwright_formats::{Elevation, Georeference, ReadOptions, System, Vertical};

const DEGREES: System = System::WGS84;
const UTM: System = System::Projected { crs: Crs::Epsg(32611), units_per_metre: 1.0 };

fn placed(samples: Raster, system: System, north_west: [f64; 2], cell: [f64; 2]) -> Elevation {
    let georeference = Ok(Some(Georeference::north_up(system, north_west, cell)));
    Elevation { georeference, ..Elevation::new(samples, Vertical::METRES) }
}

fn ground(elevation: Elevation) -> Ground {
    survey(elevation, &Options::default()).unwrap()
}

fn rough() -> Raster {
    Raster::from_fn(60, 50, |x, y| 900.0 * hash::unit(hash::derive(x as u64, y as u64)))
}

fn grid(ground: &Ground) -> Grid {
    let (Raster { width, height, .. }, spacing_m) = (&ground.heights, ground.cell_size_m);
    let lattice = Lattice { origin_m: [0.0, *height as f64 * spacing_m], spacing_m };
    Grid { lattice, rect: Rect::sized(*width, *height) }
}

/// The longitude and latitude of a cell, by inverting the projection that the ground names.
fn degrees_at(ground: &Ground, x: usize, y: usize) -> [f64; 2] {
    let place = ground.place.as_ref().unwrap();
    let Crs::Wkt(wkt) = &place.crs else { panic!("{place:?}") };
    let after = |label: &str| -> f64 {
        wkt.split_once(label).unwrap().1.split([',', ']']).next().unwrap().parse().unwrap()
    };
    let radius_m = after("SPHEROID[\"unknown\",");
    let parallel_m = radius_m * libm::cos(after("standard_parallel_1\",").to_radians());
    let [east, north] = place.project(grid(ground).lattice.position([x as f64, y as f64]));
    [
        after("central_meridian\",") + (east / parallel_m).to_degrees(),
        (north / radius_m).to_degrees(),
    ]
}

#[test]
fn square_cells_keep_their_bits_and_their_place() {
    let in_feet = System::Projected { crs: Crs::Epsg(2222), units_per_metre: 1.0 / 0.3048 };
    for (system, cell_size_m) in [(UTM, 10.0), (in_feet, 3.048)] {
        let ground = ground(placed(rough(), system, [507_000.0, 9000.0], [10.0, 10.000_000_1]));
        assert_eq!(ground.heights, rough());
        assert!((ground.cell_size_m - cell_size_m).abs() < 1e-12 && ground.notes.is_empty());
        let [west, south] = ground.place.unwrap().corner;
        assert!(west == 507_000.0 && (south - 8500.0).abs() < 1e-9);
    }
}

#[test]
fn degrees_become_the_published_lengths() {
    // The latitude, and the kilometres in a degree of longitude and of latitude on WGS 84.
    for (latitude, across_km, along_km) in [(30.0, 96.486, 110.852), (-45.0, 78.847, 111.132)] {
        let flat = Raster::filled(1000, 1000, 5.0);
        let ground = ground(placed(flat, DEGREES, [10.0, latitude + 0.5], [0.001; 2]));
        assert!((ground.cell_size_m - across_km).abs() < 0.001);
        let height_km = ground.heights.height as f64 * ground.cell_size_m / 1000.0;
        assert!((height_km - along_km).abs() < 0.06, "{height_km}");
        assert_eq!(ground.heights.range(), Some((5.0, 5.0)));
    }
}

#[test]
fn degrees_stay_where_they_were() {
    for [west, north] in [[1.0, 43.0], [179.8, -37.0], [350.0, 75.0]] {
        // Each sample holds its own column or row.
        for axis in [0, 1] {
            let ramp = Raster::from_fn(60, 50, |x, y| [x, y][axis] as f32);
            let ground = ground(placed(ramp, DEGREES, [west, north], [0.01; 2]));
            let (x, y) = (ground.heights.width / 4, ground.heights.height * 2 / 3);
            let [longitude, latitude] = degrees_at(&ground, x, y);
            let cells = [(longitude - west).rem_euclid(360.0), north - latitude][axis] / 0.01;
            assert!((f64::from(ground.heights.at(x, y)) + 0.5 - cells).abs() < 0.05);
        }
    }
}

#[test]
fn web_mercator_rows_go_to_their_latitudes() {
    let ramp = Raster::from_fn(64, 64, |_, y| y as f32);
    let ground = ground(placed(ramp, System::WEB_MERCATOR, [1e6, 9e6], [2e4; 2]));
    for y in 3..ground.heights.height - 3 {
        let latitude = degrees_at(&ground, 0, y)[1];
        let northing = 6_378_137.0 * libm::log(libm::tan((45.0 + latitude / 2.0).to_radians()));
        assert!((f64::from(ground.heights.at(0, y)) + 0.5 - (9e6 - northing) / 2e4).abs() < 0.05);
    }
    assert!((ground.cell_size_m / 2e4 - 0.5).abs() < 0.01, "the centre is near 60 degrees");
}

#[test]
fn resampling_leaves_the_sea_level_and_makes_no_peak() {
    for cell in [[20.0, 31.0], [31.0, 20.0], [5.0, 31.0]] {
        let island = Raster::from_fn(60, 50, |x, y| if x > 40 && y > 30 { 800.0 } else { 0.0 });
        let ground = ground(placed(island, UTM, [5e5, 0.0], cell));
        assert_eq!(ground.heights.range(), Some((0.0, 800.0)));
        assert_eq!(ground.cell_size_m, if cell[0] == 5.0 { 15.5 } else { 20.0 });
    }
}

#[test]
fn a_written_ground_reads_back_the_same() {
    let in_feet =
        System::Projected { crs: Crs::Epsg(2227), units_per_metre: 1.0 / (1200.0 / 3937.0) };
    let local = System::Projected { crs: Crs::Local, units_per_metre: 1.0 };
    for seed in 0..40 {
        let draw = |n, most: f64| most * f64::from(hash::unit(hash::derive(seed, n))) / 1.0001;
        let (corner, side) = ([draw(0, 9e5), draw(1, 5e6)], 1.0 + draw(2, 90.0));
        for elevation in [
            placed(rough(), UTM, corner, [side; 2]),
            placed(rough(), in_feet.clone(), corner, [side; 2]),
            placed(rough(), local.clone(), corner, [side, 30.0]),
            placed(rough(), System::WEB_MERCATOR, corner, [side; 2]),
            placed(rough(), DEGREES, [draw(3, 360.0), draw(4, 160.0) - 80.0], [side / 1e4; 2]),
        ] {
            let first = ground(elevation);
            let mut file = std::io::Cursor::new(Vec::new());
            let place = first.place.as_ref().unwrap();
            landwright_formats::write_geotiff(&mut file, &first.heights, &grid(&first), place)
                .unwrap();
            let options = ReadOptions::default();
            let read =
                landwright_formats::read_elevation("a.tif", file.get_ref(), &options, &mut |_| {
                    Ok(None)
                });
            let second = ground(read.unwrap());
            assert_eq!((second.place, second.cell_size_m), (first.place, first.cell_size_m));
            assert_eq!(second.heights, first.heights);
        }
    }
}

#[test]
fn a_cell_size_replaces_the_position() {
    let unplaced = ground(Elevation::new(rough(), Vertical::METRES));
    assert_eq!((unplaced.cell_size_m, unplaced.place), (30.0, None));
    assert!(unplaced.notes[0].contains("`cell_size`"));

    let off_the_globe = || placed(rough(), DEGREES, [5e5, 4e6], [30.0; 2]);
    let with =
        |cell_size_m| survey(off_the_globe(), &Options { cell_size_m, ..Options::default() });
    let given = with(Some(2.0)).unwrap();
    assert_eq!((given.cell_size_m, given.place, given.heights), (2.0, None, rough()));
    for cell_size_m in [None, Some(0.0), Some(-1.0), Some(f64::NAN), Some(1e7)] {
        assert!(with(cell_size_m).unwrap_err().to_string().contains("`cell_size`"));
    }
}
