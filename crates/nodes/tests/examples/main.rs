//! One suite over every registered node's example. A new node joins it by being in `NODES`.

mod exactness;
mod example;
mod extremes;
#[path = "../../../landwright/tests/library/record.rs"]
mod record;
mod recorded;
