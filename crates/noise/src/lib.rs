//! Vectorised noise with the same bits on every CPU.
