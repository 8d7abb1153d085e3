//! GeoTIFF: every layout gives the same samples, and the tags give the right position and units.

use crate::support::{Field, HEIGHT, Tiff, WIDTH, assert_refused, heights, read};
use landwright_core::Crs;
use landwright_core::Grid;
use landwright_core::Place;
use landwright_core::Raster;
use landwright_formats::{Elevation, GeoTiff, Georeference, Source, System, Vertical};

const UTM: [[u16; 2]; 2] = [[1024, 1], [3072, 32611]];
const US_FOOT_M: f64 = 1200.0 / 3937.0;

fn load(tiff: &Tiff) -> Elevation {
    read("a.TIF", &tiff.bytes()).unwrap()
}

fn georeference(tiff: &Tiff) -> Georeference {
    load(tiff).georeference.unwrap().unwrap()
}

fn matrix(x: [f64; 3], y: [f64; 3]) -> Tiff {
    let rows = [[x[0], x[1], 0.0, x[2]], [y[0], y[1], 0.0, y[2]], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
    Tiff::default().with(34264, Field::Doubles(rows.concat()))
}

#[test]
fn every_layout_gives_the_same_samples() {
    for compression in [1, 5, 8, 32773, 50000] {
        for choices in 0..16 {
            let [is_float, is_big_endian, is_tiled, predicts] =
                [1, 2, 4, 8].map(|bit| choices & bit > 0);
            let is_predicted = predicts && [5, 8, 50000].contains(&compression);
            let tiff = Tiff {
                is_float,
                is_big_endian,
                is_tiled,
                is_predicted,
                compression,
                ..Tiff::default()
            };
            assert_eq!(load(&tiff).samples.values, heights(), "{tiff:?}");
        }
    }
}

#[test]
fn a_missing_tile_is_nodata_if_there_is_any_and_else_zero() {
    let tiff = Tiff { is_tiled: true, omits_first_chunk: true, ..Tiff::default() };
    assert_eq!(load(&tiff).samples.at(15, 15), 0.0);
    let declared = load(&tiff.with(42113, Field::Text("-32768")));
    assert_eq!(declared.statistics().nodata_count, 16 * 16);
}

#[test]
fn statistics_leave_out_nodata() {
    let valid: Vec<f64> = heights().into_iter().map(f64::from).filter(|h| *h != -40.0).collect();
    let statistics = load(&Tiff::default().with(42113, Field::Text("-40"))).statistics();
    assert_eq!((statistics.width, statistics.height, statistics.nodata_count), (WIDTH, HEIGHT, 1));
    assert_eq!(statistics.min, valid.iter().copied().reduce(f64::min));
    assert_eq!(statistics.mean, Some(valid.iter().sum::<f64>() / valid.len() as f64));
}

#[test]
fn a_point_pixel_is_tied_at_its_centre() {
    assert_eq!(georeference(&Tiff::placed(&UTM)).north_west, [5000.0, 9000.0]);
    let point = Tiff::placed(&[UTM[0], [1025, 2], UTM[1]]);
    assert_eq!(georeference(&point).north_west, [4985.0, 9015.0]);
}

#[test]
fn a_south_up_grid_is_flipped_and_a_rotated_one_keeps_its_turn() {
    let south_up = matrix([10.0, 0.0, 500.0], [0.0, 20.0, 700.0]);
    assert_eq!(load(&south_up).samples.row(HEIGHT - 1), &heights()[..WIDTH]);
    let Georeference { north_west, cell, .. } = georeference(&south_up);
    assert_eq!((north_west, cell), ([500.0, 700.0 + 20.0 * HEIGHT as f64], [10.0, 20.0]));

    let rotated = load(&matrix([10.0, 1.0, 500.0], [1.0, -10.0, 700.0]));
    assert_eq!(rotated.georeference.unwrap().unwrap().at([2.0, 3.0]), [523.0, 672.0]);
}

#[test]
fn keys_name_the_system() {
    let system = |codes: &[[u16; 2]]| georeference(&Tiff::placed(codes)).system;
    let projected = |crs, unit_m: f64| System::Projected { crs, units_per_metre: 1.0 / unit_m };
    assert_eq!(system(&UTM), projected(Crs::Epsg(32611), 1.0));
    assert_eq!(system(&[[1024, 1], [3072, 2227]]), projected(Crs::Epsg(2227), US_FOOT_M));
    assert_eq!(system(&[[1024, 1], [3072, 3857]]), System::WEB_MERCATOR);
    assert_eq!(system(&[[1024, 2], [2048, 4326]]), System::WGS84);
    assert_eq!(system(&[]), projected(Crs::Local, 1.0));
    let zone = [[1024, 1], [2048, 4326], [3072, 32767], [3074, 16133]];
    assert_eq!(system(&zone), projected(Crs::Epsg(32733), 1.0));

    let robinson = Tiff::placed(&[[1024, 1], [2048, 4326], [3072, 32767], [3075, 23]]);
    assert_refused(load(&robinson).georeference, &["projection", "gdalwarp"]);
}

#[test]
fn units_scale_and_offset_give_metres() {
    let height = |scale_m, offset_m| Vertical::Height { scale_m, offset_m };
    let vertical = |tiff: Tiff| load(&tiff).vertical;
    assert_eq!(vertical(Tiff::placed(&[UTM[0], UTM[1], [4099, 9002]])), height(0.3048, 0.0));
    assert_eq!(vertical(Tiff::placed(&[UTM[0], UTM[1], [4096, 6360]])), height(US_FOOT_M, 0.0));
    let metadata = Field::Text(
        r#"<GDALMetadata><Item name="PLACE">Zürich</Item>
        <Item name="OFFSET" sample="0" role="offset">100</Item>
        <Item name="SCALE" sample="0" role="scale">0.5</Item>
        <Item name="UNITTYPE" sample="0" role="unittype">cm</Item></GDALMetadata>"#,
    );
    assert_eq!(vertical(Tiff::placed(&UTM).with(42112, metadata)), height(0.005, 1.0));
    let third_axis = Tiff::placed(&[UTM[0], UTM[1], [4096, 5703]]);
    let third_axis = third_axis.with(33550, Field::Doubles(vec![30.0, 30.0, 0.25]));
    assert_eq!(vertical(third_axis), height(0.25, 0.0));

    let state_plane = load(&Tiff::placed(&[[1024, 1], [3072, 2222]]));
    assert!(state_plane.vertical != Vertical::METRES && state_plane.notes[0].contains("feet"));
}

#[test]
fn unsigned_samples_are_levels_only_without_a_position() {
    let unsigned = |tiff: Tiff| load(&tiff.with(339, Field::Shorts(vec![1]))).vertical;
    assert_eq!(unsigned(Tiff::default()), Vertical::Level { white: 65535.0 });
    assert_eq!(unsigned(Tiff::placed(&UTM)), Vertical::METRES);
}

#[test]
fn colour_is_packed_heights_or_refused() {
    let file = |pixel: [u8; 3]| {
        let mut file = std::io::Cursor::new(Vec::new());
        let mut encoder = tiff::encoder::TiffEncoder::new_big(&mut file).unwrap();
        encoder.write_image::<tiff::encoder::colortype::RGB8>(1, 1, &pixel).unwrap();
        file.into_inner()
    };
    assert_eq!(read("a.tif", &file([1, 134, 170])).unwrap().samples.values, [1.0]);
    assert_refused(read("a.tif", &file([200, 40, 10])), &["encoding"]);
}

#[test]
fn a_header_that_lies_is_refused() {
    let refused = |compression, tags: &[(u16, u32)], word| {
        let tags = tags.iter().map(|&(tag, value)| (tag, Field::Longs(vec![value]))).collect();
        let tiff = Tiff { compression, tags, ..Tiff::default() };
        assert_refused(read("a.tif", &tiff.bytes()), &[word, "a.tif"]);
    };
    for compression in [1, 5, 8] {
        refused(compression, &[(256, WIDTH as u32 + 1)], "fewer");
        refused(compression, &[(256, WIDTH as u32 - 1)], "more");
        refused(compression, &[(256, 16_000), (257, 16_000), (278, 8000)], "fewer");
        refused(compression, &[(256, 1 << 20)], "limit");
    }
    refused(7, &[], "JPEG");
}

#[test]
fn a_bigtiff_reads_back_like_a_classic_one() {
    let grid = Grid::covering([300.0, 70.0], 300);
    let raster = Raster::from_fn(300, 70, |x, y| x as f32 - 0.001 * y as f32);
    let [classic, big] = [(false, 42u16), (true, 43)].map(|(is_big, version)| {
        let (plan, mut file) = (GeoTiff::plan(&grid, &Place::default(), is_big), Vec::new());
        plan.unwrap().write(std::io::Cursor::new(&mut file), &raster).unwrap();
        assert_eq!(file[2..4], version.to_ne_bytes());
        Source::held("a.tif", file).read(&Default::default()).unwrap()
    });
    assert_eq!(big.samples, raster);
    assert_eq!(big.georeference.unwrap(), classic.georeference.unwrap());
}
