//! The files of the editor's library. The build script uses this file too.

/// Each one's name in the page, and its place in the npm package.
pub const FILES: [(&str, &str); 4] = [
    ("preact.mjs", "dist/preact.mjs"),
    ("preact-hooks.mjs", "hooks/dist/hooks.mjs"),
    ("preact-jsx.mjs", "jsx-runtime/dist/jsxRuntime.mjs"),
    ("preact-license.txt", "LICENSE"),
];
