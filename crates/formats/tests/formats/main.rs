//! Each format is read and written as other programs have it.

mod ascii_grid;
mod blueprints;
mod damage;
mod geotiff;
mod heightmaps;
mod support;
mod voxels;
mod writers;
