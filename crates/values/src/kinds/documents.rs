//! `svg`, `picture`, `text` and `recipe`: one file each, which a node makes.

use super::*;

pub type Svg = PerWindow<String>;

impl Kind for Svg {
    const NAME: &str = "svg";
    const FILES: Files<Self> = Files::written(&[Format::Svg], |svg, order| {
        order.each(|_| svg(order.grid, &order.engine.quiet()))
    });
    const VIEWS: Views<Self> = &[(View::Sheet, |svg, look| look.file(svg, Format::Svg))];
}

/// The bytes of a PNG.
#[derive(Clone)]
pub struct Picture(pub PerWindow<Vec<u8>>);

impl Kind for Picture {
    const NAME: &str = "picture";
    const FILES: Files<Self> = Files::written(&[Format::Png], |Self(png), order| {
        order.each(|_| png(order.grid, order.engine))
    });
    const VIEWS: Views<Self> = &[(View::Sheet, |picture, look| look.file(picture, Format::Png))];
}

#[derive(Clone)]
pub struct Text(pub Arc<dyn Fn() -> String + Send + Sync>);

impl Text {
    pub fn of(text: String) -> Self {
        Self(Arc::new(move || text.clone()))
    }
}

impl Kind for Text {
    const NAME: &str = "text";
    const FILES: Files<Self> =
        Files::written(&[Format::Txt], |Self(text), order| order.each(|_| Ok(text())));
    const VIEWS: Views<Self> = &[(View::Sheet, |text, look| look.file(text, Format::Txt))];
}

/// A recipe that a node has written.
#[derive(Clone)]
pub struct RecipeText(pub String);

impl Kind for RecipeText {
    const NAME: &str = "recipe";
    const FILES: Files<Self> =
        Files::written(&[Format::Toml], |Self(text), order| order.each(|_| Ok(text)));
    const VIEWS: Views<Self> = &[(View::Sheet, |recipe, look| look.file(recipe, Format::Toml))];
}
