//! Files that nobody put in a folder on purpose.

use crate::write::STAGED_PREFIX;

/// Whether a file or folder of this name is one that a file manager, an editor or a killed command leaves behind.
pub fn is_stray(name: &str) -> bool {
    const NAMES: [&str; 6] = [".DS_Store", "__MACOSX", "Thumbs.db", "ehthumbs.db", "desktop.ini", ".directory"];
    const ENDS: [(&str, &str); 9] = [
        ("._", ""),
        (".#", ""),
        ("#", "#"),
        ("", "~"),
        (".", ".swp"),
        (".", ".swo"),
        (".", ".kate-swp"),
        ("", ":Zone.Identifier"),
        (STAGED_PREFIX, ""),
    ];
    NAMES.iter().any(|stray| stray.eq_ignore_ascii_case(name))
        || ENDS.iter().any(|(start, end)| name.starts_with(start) && name.ends_with(end))
}
