//! Landwright's nodes and presets.
