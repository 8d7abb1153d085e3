//! The typefaces of a map, and the true measures of text in them.

use crate::map::Style;
use crate::svg::{add, data_url, escaped};
use landwright_core::{Error, Result};
use resvg::usvg::fontdb::Database;
use rustybuzz::{Face, UnicodeBuffer};
use std::sync::Arc;

const MOST_BYTES: usize = 32 << 20;

/// What a face is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cut {
    Roman,
    Italic,
    Capitals,
}

macro_rules! faces {
    ($style:literal) => {
        [
            include_bytes!(concat!("../fonts/", $style, "-roman.ttf")).as_slice(),
            include_bytes!(concat!("../fonts/", $style, "-italic.ttf")),
            include_bytes!(concat!("../fonts/", $style, "-capitals.ttf")),
        ]
    };
}

static BUNDLED: [[&[u8]; 3]; 3] = [faces!("fantasy"), faces!("engraved"), faces!("political")];

/// A user's font, for the letters that the bundled ones lack.
#[derive(Clone)]
pub struct OwnFont(Arc<[u8]>);

impl OwnFont {
    pub fn new(bytes: &[u8]) -> Result<Self> {
        if bytes.len() > MOST_BYTES {
            let message = format!("this font is larger than {} MiB", MOST_BYTES >> 20);
            return Err(Error::input(message, "use a subset of it"));
        }
        if family(bytes).is_none()
            || Face::from_slice(bytes, 0).is_none()
            || bytes.starts_with(b"ttcf")
        {
            return Err(Error::input("this is not a single font", "name a .ttf or an .otf file"));
        }
        Ok(Self(bytes.into()))
    }
}

fn family(bytes: &[u8]) -> Option<String> {
    let mut database = Database::new();
    database.load_font_data(bytes.into());
    Some(database.faces().next()?.families.first()?.0.clone())
}

/// The style's three cuts, a face that has more letters, and the user's.
pub struct Fonts<'a>(Vec<(&'a [u8], Face<'a>, String)>);

/// Text in one face, measured in its size.
#[derive(Clone, Debug)]
pub struct Typesetting {
    pub text: String,
    pub face: usize,
    pub size: f64,
    /// Added after each letter.
    pub spacing: f64,
    pub width: f64,
    /// The face's reach above and below the baseline.
    pub ascent: f64,
    pub descent: f64,
    /// Whether the face has all of its letters.
    pub is_whole: bool,
}

impl<'a> Fonts<'a> {
    pub fn new(style: Style, own: Option<&'a OwnFont>) -> Self {
        let spare = (style != Style::Fantasy).then_some(BUNDLED[0][0]);
        let all = BUNDLED[style as usize].into_iter().chain(spare).chain(own.map(|own| &*own.0));
        Self(
            all.filter_map(|bytes| Some((bytes, Face::from_slice(bytes, 0)?, family(bytes)?)))
                .collect(),
        )
    }

    /// In the first face that has all its letters. `tracking` is a share of the size.
    pub(crate) fn set(&self, text: &str, cut: Cut, size: f64, tracking: f64) -> Typesetting {
        let lacks = |face: usize| {
            text.chars().filter(|&letter| self.0[face].1.glyph_index(letter).is_none()).count()
        };
        let face = [cut as usize]
            .into_iter()
            .chain(3..self.0.len())
            .min_by_key(|&face| lacks(face))
            .unwrap_or(0);
        let (font, mut buffer) = (&self.0[face].1, UnicodeBuffer::new());
        buffer.push_str(text);
        let shaped = rustybuzz::shape(font, &[], buffer);
        let scale = size / f64::from(font.units_per_em());
        // Spacing would part the letters of a joined script.
        let spacing = if face < 3 { tracking * size } else { 0.0 };
        let advance: i64 =
            shaped.glyph_positions().iter().map(|glyph| i64::from(glyph.x_advance)).sum();
        // A viewer finds a missing letter in a font of its own, where it may be a whole square wide.
        let width = advance as f64 * scale
            + spacing * text.chars().count() as f64
            + 0.6 * size * lacks(face) as f64;
        let [ascent, descent] =
            [font.ascender(), -font.descender()].map(|units| f64::from(units) * scale);
        Typesetting {
            text: text.into(),
            face,
            size,
            spacing,
            width,
            ascent,
            descent,
            is_whole: lacks(face) == 0,
        }
    }

    /// The attributes of a `text` element.
    pub(crate) fn attributes(&self, setting: &Typesetting) -> String {
        let spacing = if setting.spacing > 0.0 {
            format!(r#" letter-spacing="{:.2}""#, setting.spacing)
        } else {
            String::new()
        };
        format!(
            r#"font-family="'{}', serif" font-size="{:.2}"{spacing}"#,
            self.alias(setting.face),
            setting.size
        )
    }

    /// A user's font goes by a plain name, whatever its own holds.
    fn alias(&self, face: usize) -> &str {
        let (bytes, _, family) = &self.0[face];
        if BUNDLED.as_flattened().iter().any(|bundled| std::ptr::eq(*bundled, *bytes)) {
            family
        } else {
            "Own Font"
        }
    }

    /// A style sheet with each face that `svg` uses.
    pub(crate) fn embedded(&self, svg: &str) -> String {
        let mut sheet = String::from("<style>\n");
        for face in (0..self.0.len())
            .filter(|&face| svg.contains(&format!("font-family=\"'{}'", self.alias(face))))
        {
            add!(
                &mut sheet,
                "@font-face {{ font-family: '{}'; src: url({}) }}\n",
                escaped(self.alias(face)),
                data_url("font/ttf", self.0[face].0)
            );
        }
        sheet + "</style>\n"
    }

    pub(crate) fn database(&self) -> Database {
        let mut database = Database::new();
        for (face, (bytes, ..)) in self.0.iter().enumerate() {
            let mut alone = Database::new();
            alone.load_font_data(bytes.to_vec());
            for mut info in alone.faces().cloned() {
                info.families[0].0 = self.alias(face).into();
                database.push_face_info(info);
            }
        }
        database
    }
}
