//! Landwright's nodes and presets. Each node is one file, and one line in the list below.

/// An example that starts from noise called `hills`, of a wavelength and an amplitude.
macro_rules! on_hills {
    ($span:literal $rise:literal $rest:literal) => {
        concat!(
            "[nodes.hills]\nop = \"simplex\"\nwavelength = ",
            $span,
            "\namplitude = ",
            $rise,
            "\n",
            $rest
        )
    };
}

/// An example that starts from the regions `coast` and their mask `land`.
macro_rules! on_a_coast {
    ($rest:literal) => {
        concat!(
            r#"
        [nodes.cells]
        op = "automaton"
        chance = "0.7 - hypot(x - 4096, y - 4096) / 14000"
        cell_size = 256

        [nodes.blocks]
        op = "contours"
        input = "cells"
        level = 0.5

        [nodes.coast]
        op = "roughen"
        regions = "blocks"
        detail = 20

        [nodes.land]
        op = "rasterize"
        regions = "coast"
        "#,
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
    macro_rules! specs {
        ($($folder:ident: $($file:ident)+;)+) => { vec![$($($folder::$file::spec(),)+)+ landwright_graph::recipe_spec()] };
    }
    specs! {
        self: import;
        noise: white_noise value_noise perlin simplex cellular diamond_square automaton;
        shaping: expr warp transform curve terrace mask blend blur normalize distance stamp plates landmass settle;
        search: terrain_agents evolve_terrain rts_map;
        vectors: draw sculpt contours roughen voronoi rasterize;
        surface: slope aspect curvature;
        water: fill drainage stream_power;
        erosion: flux droplet thermal strata geology glaciers coastal dunes;
        water: lakes rivers river_from meander delta;
        self: amplify;
        climate: weather snow biomes paint;
        atlas: settlements realms roads road sites names hamlets region villages history markov_text recurrent_text gazetteer hexes paper_map;
        levels: level bsp tunnels drunkard ant pieces dilate grow_regions connect locks stock;
        volumes: volume caves arches isosurface volume_view;
        plants: lsystem plant scatter;
        towns: streets buildings town_plan;
        pictures: hillshade colorize relief globe render svg;
        engines: splat material normals mesh;
    }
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
