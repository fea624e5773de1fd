//! Links TypeScript modules into one script.
