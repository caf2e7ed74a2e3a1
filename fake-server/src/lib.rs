//! A loopback HTTP server that sends scripted, replayed or proxied bytes.
