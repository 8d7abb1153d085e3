//! Landwright's nodes and presets. Each node is one file, and one line in the list below.

/// An example that starts from noise called `hills`, of a wavelength and an amplitude.
macro_rules! on_hills {
    ($wavelength:literal $amplitude:literal $rest:literal) => {
        concat!(
            "[nodes.hills]\nop = \"simplex\"\nwavelength = ",
            $wavelength,
            "\namplitude = ",
            $amplitude,
            "\n",
            $rest
        )
    };
}

mod amplify;
mod atlas;
mod climate;
mod engines;
mod erosion;
mod import;
mod levels;
mod noise;
mod pictures;
mod plants;
mod prelude;
mod presets;
mod search;
mod shaping;
mod shared;
mod surface;
mod towns;
mod vectors;
mod volumes;
mod water;

pub use presets::{PRESETS, Preset, recipe_for};

use landwright_graph::NodeSpec;
use std::sync::LazyLock;

/// Every node, in the order of the reference.
pub static NODES: LazyLock<Vec<NodeSpec>> = LazyLock::new(|| {
    vec![
        import::spec(),
        noise::white_noise::spec(),
        noise::value_noise::spec(),
        noise::perlin::spec(),
        noise::simplex::spec(),
        noise::cellular::spec(),
        noise::diamond_square::spec(),
        noise::automaton::spec(),
        shaping::expr::spec(),
        shaping::warp::spec(),
        shaping::transform::spec(),
        shaping::curve::spec(),
        shaping::terrace::spec(),
        shaping::mask::spec(),
        shaping::blend::spec(),
        shaping::blur::spec(),
        shaping::normalize::spec(),
        shaping::distance::spec(),
        shaping::stamp::spec(),
        shaping::plates::spec(),
        search::terrain_agents::spec(),
        search::evolve_terrain::spec(),
        search::rts_map::spec(),
        vectors::draw::spec(),
        vectors::contours::spec(),
        vectors::roughen::spec(),
        vectors::voronoi::spec(),
        vectors::rasterize::spec(),
        surface::slope::spec(),
        surface::aspect::spec(),
        surface::curvature::spec(),
        water::fill::spec(),
        water::drainage::spec(),
        water::stream_power::spec(),
        erosion::flux::spec(),
        erosion::droplet::spec(),
        erosion::thermal::spec(),
        erosion::strata::spec(),
        erosion::coastal::spec(),
        erosion::dunes::spec(),
        water::lakes::spec(),
        water::rivers::spec(),
        water::river_from::spec(),
        water::meander::spec(),
        water::delta::spec(),
        amplify::spec(),
        climate::weather::spec(),
        climate::snow::spec(),
        climate::biomes::spec(),
        climate::paint::spec(),
        atlas::settlements::spec(),
        atlas::realms::spec(),
        atlas::roads::spec(),
        atlas::sites::spec(),
        atlas::names::spec(),
        atlas::markov_text::spec(),
        atlas::gazetteer::spec(),
        atlas::hexes::spec(),
        atlas::paper_map::spec(),
        levels::level::spec(),
        levels::bsp::spec(),
        levels::tunnels::spec(),
        levels::drunkard::spec(),
        levels::ant::spec(),
        levels::pieces::spec(),
        levels::dilate::spec(),
        levels::grow_regions::spec(),
        levels::connect::spec(),
        levels::locks::spec(),
        volumes::volume::spec(),
        volumes::caves::spec(),
        volumes::arches::spec(),
        volumes::isosurface::spec(),
        volumes::volume_view::spec(),
        plants::lsystem::spec(),
        plants::plant::spec(),
        plants::scatter::spec(),
        towns::streets::spec(),
        towns::buildings::spec(),
        towns::town_plan::spec(),
        pictures::hillshade::spec(),
        pictures::colorize::spec(),
        pictures::relief::spec(),
        pictures::globe::spec(),
        pictures::render::spec(),
        pictures::svg::spec(),
        engines::splat::spec(),
        engines::normals::spec(),
        engines::mesh::spec(),
        landwright_graph::recipe_spec(),
    ]
});

/// A node's example as a whole recipe.
pub fn example_recipe(spec: &NodeSpec) -> String {
    // An imported file sets its own extent.
    let world = if spec.op == "import" || spec.example.contains("[world]") {
        ""
    } else {
        "[world]\nextent = 8192\n\n"
    };
    let body: Vec<&str> = spec.example.trim().lines().map(str::trim).collect();
    format!("format = 1\nseed = 1\n\n{world}{}\n", body.join("\n"))
}
