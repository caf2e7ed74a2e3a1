//! A registry's index, badges and site.
