//! SSE, NDJSON and binary event streams, both ways.
