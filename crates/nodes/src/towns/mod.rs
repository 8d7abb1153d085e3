//! Nodes that build a town.

/// An example on a small town by a lake, called `lanes`. It ends with the given text.
macro_rules! example {
    ($rest:literal) => {
        concat!(
            r#"
            [world]
            extent = 512

            [nodes]
            hills = { op = "simplex", wavelength = 600, amplitude = 9, octaves = 3 }
            lanes = { op = "streets", height = "hills + 0.03 * y - 2", population = 700, walls = true }
        "#,
            $rest
        )
    };
}

pub mod buildings;
pub mod streets;
pub mod town_plan;
