//! Elevation, image and vector files, to and from bytes.
