//! Esri ASCII grids as different programs write them, and their `.prj` files.

use crate::support::{ASC, assert_refused, read, read_with};
use landwright_core::{Crs, Result};
use landwright_formats::{Elevation, ReadOptions, System, Vertical};

const WGS84: &str = r#"GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,
    298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]"#;

fn with_prj(prj: &str) -> Elevation {
    read_with("a.asc", ASC.as_bytes(), ReadOptions::default(), ("prj", prj)).unwrap()
}

fn system(prj: &str) -> Result<System> {
    Ok(with_prj(prj).georeference?.unwrap().system)
}

fn metres(crs: Crs) -> Result<System> {
    Ok(System::Projected { crs, units_per_metre: 1.0 })
}

#[test]
fn every_spelling_gives_the_same_grid() {
    let spellings = [
        ASC.into(),
        ASC.to_uppercase(),
        format!("\u{feff}{}\u{1a}", ASC.replace('\n', "\r\n\r\n")),
        ASC.replace(' ', "\t"),
        ASC.trim_end().replace('\n', " "),
        ASC.replace("cellsize 30", "dx 30\ndy 3e1"),
        ASC.replace("xllcorner 5000", "xllcenter 5015").replace("yllcorner 9000", "yllcenter 9015"),
        ASC.replace("1.5", "1,5"),
        ASC.replace("1.5", "+15E-1").replace("4 -9999", "4 -9999.000"),
        ASC.replace("-9999", "NaN"),
    ];
    let utf16 = format!("\u{feff}{ASC}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in spellings.map(String::into_bytes).into_iter().chain([utf16]) {
        let Elevation { samples, georeference, .. } = read("a.asc", &bytes).unwrap();
        assert_eq!(format!("{:?}", samples.values), "[1.5, 2.0, 3.0, 4.0, NaN, 6.0]");
        let georeference = georeference.unwrap().unwrap();
        assert_eq!((georeference.north_west, georeference.cell), ([5000.0, 9060.0], [30.0; 2]));
    }
}

#[test]
fn a_fault_is_shown_at_its_line() {
    for (right, wrong, words) in [
        ("1.5", "1,500", ["a.asc:7:1", "1,500"]),
        ("2 3", "2 x3", ["a.asc:7:7", "not a number"]),
        (" 6", " 6 7", ["a.asc:8:11", "more follow"]),
        (" 6", "", ["a.asc:8:3", "after 5"]),
        ("cellsize", "celsize", ["a.asc:5:1", "did you mean `cellsize`"]),
        ("cellsize 30", "cellsize 0", ["a.asc:5:10", "above 0"]),
        ("nrows 2\n", "", ["a.asc:6:1", "no `nrows`"]),
        ("ncols 3", "ncols 1e19", ["a.asc", "limit"]),
    ] {
        assert_refused(read("a.asc", ASC.replace(right, wrong).as_bytes()), &words);
    }
}

#[test]
fn a_last_value_that_looks_cut_gets_a_note() {
    assert!(read("a.asc", ASC.trim_end().as_bytes()).unwrap().notes[0].contains("may be cut"));
}

#[test]
fn without_a_prj_tiny_cells_on_the_globe_are_degrees() {
    let guess =
        |text: String| read("a.asc", text.as_bytes())?.georeference.map(|g| g.unwrap().system);
    let tiny = ASC.replace("cellsize 30", "cellsize 0.001");
    let on_globe = tiny.replace("5000", "-105").replace("9000", "40");
    assert_eq!(guess(on_globe), Ok(System::WGS84));
    assert_eq!(guess(tiny), metres(Crs::Local));
}

#[test]
fn a_prj_names_the_system() {
    let esri_utm = format!(
        r#"PROJCS["WGS_1984_UTM_Zone_33S",{WGS84},PROJECTION["Transverse_Mercator"],
        PARAMETER["False_Easting",500000.0],PARAMETER["False_Northing",10000000.0],
        PARAMETER["Central_Meridian",15.0],PARAMETER["Scale_Factor",0.9996],UNIT["Meter",1.0]]"#
    );
    let coded = format!(r#"PROJCS["x",{WGS84},PROJECTION["Krovak"],AUTHORITY["EPSG","5514"]]"#);
    let version_2 = r#"PROJCRS["x",BASEGEOGCRS["y",ID["EPSG",4150]],ID["EPSG",2056]]"#;
    let arcinfo = "Projection UTM\r\nZone 11\r\nDatum NAD83\r\nZunits FEET\r\nUnits METERS\r\n";
    assert_eq!(system(WGS84), Ok(System::WGS84));
    assert_eq!(system(&esri_utm), metres(Crs::Epsg(32733)));
    assert_eq!(system(&coded), metres(Crs::Epsg(5514)));
    assert_eq!(system(version_2), metres(Crs::Epsg(2056)));
    assert_eq!(system(arcinfo), metres(Crs::Epsg(26911)));
    assert_eq!(with_prj(arcinfo).vertical, Vertical::Height { scale_m: 0.3048, offset_m: 0.0 });

    assert_refused(
        system(&coded.replace("EPSG", "ESRI").replace("Krovak", "Bonne")),
        &["Bonne", "gdalwarp"],
    );
    assert_refused(system(&"A[".repeat(100_000)), &[".prj"]);
    (1..esri_utm.len()).for_each(|length| assert_refused(system(&esri_utm[..length]), &[".prj"]));
}
