//! A procedural world generator: real, exact and fast.
