//! The small files that lie beside a raster and say where it is and what its samples mean.

use crate::crs::{self, Declared};
use crate::opened::Facts;
use crate::transform::Transform;
use crate::{System, faults};
use landwright_core::{Error, Result};

/// GDAL's are a few kilobytes, or some hundred with a histogram.
const MOST_TEXT_BYTES: usize = 16 << 20;

/// Gives the bytes of the neighbouring file that has a role, if there is one.
pub type Sidecar<'a> = &'a mut dyn FnMut(&str) -> Result<Option<Vec<u8>>>;

/// The roles, and the names that each may have beside the file `name`, in the order to try them.
pub(crate) fn names(name: &str, own: Option<&'static str>) -> Vec<(&'static str, String)> {
    let name = name.strip_suffix(".gz").unwrap_or(name);
    let Some((stem, extension)) = name.rsplit_once('.') else { return Vec::new() };
    let mut letters = extension.chars();
    let short = String::from_iter(letters.next().into_iter().chain(letters.last()));
    let endings = [
        ("aux", name, "aux.xml".into()),
        ("mask", name, "msk".into()),
        ("prj", stem, "prj".into()),
        ("world", stem, short + "w"),
        ("world", stem, format!("{extension}w")),
        ("world", stem, "wld".into()),
    ];
    let endings = own.map(|role| (role, stem, role.into())).into_iter().chain(endings);
    let cased = |(role, start, end): (_, &str, String)| {
        [end.to_lowercase(), end.to_uppercase()].map(|end| (role, format!("{start}.{end}")))
    };
    endings.flat_map(cased).collect()
}

pub(crate) fn text(role: &str, sidecar: Sidecar) -> Result<Option<String>> {
    match sidecar(role)? {
        Some(bytes) if bytes.len() > MOST_TEXT_BYTES => Err(Error::input(
            format!("the {role} file beside it is over {} MiB", MOST_TEXT_BYTES >> 20),
            "move that file away",
        )),
        bytes => Ok(bytes.map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into())),
    }
}

/// A number with a decimal point, or with a decimal comma.
pub(crate) fn number(word: &str) -> Option<f64> {
    word.trim().replace(',', ".").parse().ok()
}

impl Facts {
    /// Adds what the sidecars say. As in GDAL, an `.aux.xml` overrides the file, and the others only fill its gaps.
    pub(crate) fn complete(&mut self, sidecar: Sidecar) -> Result<()> {
        if matches!(self.transform, Ok(None))
            && let Some(text) = text("world", sidecar)?
        {
            self.transform = world_file(&text).map(Some);
        }
        if matches!(self.declared.system, Ok(None))
            && let Some(text) = text("prj", sidecar)?
        {
            self.declare(crs::from_prj(&text));
        }
        self.mask = sidecar("mask")?;
        text("aux", sidecar)?.map_or(Ok(()), |text| self.read_aux(&text))
    }

    fn declare(&mut self, Declared { system, height_unit_m }: Declared) {
        self.declared =
            Declared { system, height_unit_m: height_unit_m.or(self.declared.height_unit_m) };
    }

    /// Takes the name of the unit of height, which says nothing of its direction.
    pub(crate) fn state_unit(&mut self, name: Option<&str>) {
        if let Some(unit_m) = name.and_then(crs::metres_per_named_unit) {
            self.declared.height_unit_m =
                Some(unit_m.copysign(self.declared.height_unit_m.unwrap_or(1.0)));
            self.is_measured = true;
        }
    }

    fn read_aux(&mut self, text: &str) -> Result<()> {
        let damaged = |cause: &dyn std::fmt::Display| {
            let help = "write it again with GDAL, or move it away";
            Error::input(format!("the .aux.xml file beside it is damaged: {cause}"), help)
        };
        if text.trim().is_empty() {
            return Ok(());
        }
        let document = roxmltree::Document::parse(text).map_err(|cause| damaged(&cause))?;
        let root = document.root_element();
        let band = root
            .children()
            .find(|node| node.has_tag_name("PAMRasterBand") && node.attribute("band") == Some("1"));
        let text_of = |name: &str| {
            let mut children = band.into_iter().chain([root]).flat_map(|node| node.children());
            children
                .find(|node| node.has_tag_name(name))?
                .text()
                .filter(|text| !text.trim().is_empty())
        };
        let number_of = |name: &str| {
            let parsed =
                |text| number(text).ok_or_else(|| damaged(&format!("its {name} is not a number")));
            text_of(name).map(parsed).transpose()
        };
        // ArcGIS keeps the system in an element of its own.
        let esri = || root.descendants().find(|node| node.has_tag_name("WKT"))?.text();
        match text_of("SRS").or_else(esri) {
            Some(name) if name.starts_with("EPSG:") => {
                self.declared.system = Ok(System::named(name))
            }
            Some(text) => self.declare(crs::from_prj(text)),
            None => {}
        }
        if let Some(text) = text_of("GeoTransform") {
            let numbers: Option<Vec<f64>> = text.split(',').map(number).collect();
            let Some(&[x, a, b, y, d, e]) = numbers.as_deref() else {
                return Err(damaged(&"its GeoTransform is not six numbers"));
            };
            self.transform = Transform::new([x, y], [a, d], [b, e]).map(Some);
        }
        let (scale, offset) = (number_of("Scale")?, number_of("Offset")?);
        if scale.or(offset).is_some() {
            self.scaling = Some([scale.unwrap_or(1.0), offset.unwrap_or(0.0)]);
        }
        self.nodata = number_of("NoDataValue")?.or(self.nodata);
        self.state_unit(text_of("UnitType"));
        Ok(())
    }
}

/// Six lines: the steps along a row and a column, then the middle of the first cell.
fn world_file(text: &str) -> Result<Transform> {
    let numbers: Option<Vec<f64>> =
        text.trim_end_matches('\u{1a}').split_whitespace().take(6).map(number).collect();
    match numbers.as_deref() {
        Some(&[a, d, b, e, x, y]) => {
            Transform::new([x, y], [a, d], [b, e]).map(Transform::cornered)
        }
        _ => Err(faults::unplaceable("the world file beside it does not hold six numbers")),
    }
}
