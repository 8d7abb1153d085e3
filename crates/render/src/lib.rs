//! Pictures of land and water.
