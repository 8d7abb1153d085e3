//! Lazy fields: the fusing compiler, the halo planner and the cache.
