//! Pictures as SVG, PNG and PDF.

use landwright_cartography::contact::{self, Card};
use landwright_cartography::map::Style;
use landwright_cartography::{Fonts, Inks};
use landwright_core::{Grid, Paths, Rect, Region, Regions};
use landwright_formats::{png_of, read_colours};

fn card(colour: [u8; 3], caption: &str) -> Card {
    Card::new(png_of(&[colour; 16], 4, |pixel| pixel).unwrap(), [4.0; 2], caption.into())
}

#[test]
fn a_caption_stays_text() {
    let (caption, fonts) = ("<script>a & \"b\"</script>", Fonts::new(Style::Political, None));
    let svg = contact::sheet(&[card([0; 3], caption)], [1, 1], &fonts).svg();
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert!(document.descendants().all(|node| !node.has_tag_name("script")));
    assert!(document.descendants().filter_map(|node| node.text()).any(|t| t.ends_with(caption)));
}

#[test]
fn a_sheet_shows_its_cards_in_order_at_any_zoom() {
    let (colours, fonts) =
        ([[200, 0, 0], [0, 200, 0], [0, 0, 200]], Fonts::new(Style::Political, None));
    let sheet = contact::sheet(&colours.map(|colour| card(colour, "")), [3, 1], &fonts);
    for zoom in [0.5, 1.0] {
        let (width, pixels) = read_colours("a.png", &sheet.png(zoom).unwrap(), 1 << 20).unwrap();
        assert!((width as f64 - zoom * sheet.longer()).abs() <= 1.0);
        let middle = &pixels[pixels.len() / width / 2 * width..];
        assert_eq!(
            [1, 3, 5].map(|sixth| middle[sixth * width / 6]),
            colours.map(|[r, g, b]| [r, g, b, 255])
        );
    }
    assert!(sheet.pdf().unwrap().starts_with(b"%PDF-"));
}

#[test]
fn an_overlay_counts_in_the_pixels_of_its_window_with_north_up() {
    let window =
        Grid::covering([1000.0; 2], 100).with_rect(Rect { x: 10, y: 20, width: 50, height: 40 });
    let ring = vec![[200.0, 700.0], [500.0, 700.0], [200.0, 500.0]];
    let regions = Regions(vec![Region { id: 1, rings: vec![ring], attributes: Vec::new() }]);
    let inks = Inks {
        background: [255; 4],
        fill: [1, 2, 3, 255],
        outline: [0; 4],
        line: [0; 4],
        least_width: 1.0,
    };
    let svg = inks.svg(&window, &regions, &Paths::default());
    assert!(svg.contains(r#"viewBox="0 0 50 40""#) && svg.contains(r##"fill="#010203""##));
    assert!(svg.contains(r#"d="M10.000,10.000 40.000,10.000 10.000,30.000Z""#), "{svg}");
}
