//! Flow, erosion, rivers and filters over height rasters.
