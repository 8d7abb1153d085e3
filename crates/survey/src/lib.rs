//! Turns published elevation data into ground on square cells in metres.
