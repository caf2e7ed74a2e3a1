//! The package folders of a registry.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::Path;

use sha2::{Digest, Sha256};
use wireproof_mapping::{Error, Result, codes};

const LONGEST_SLUG: usize = 80;

#[derive(Debug)]
pub(crate) struct Folder {
    pub name: OsString,
    /// A link that leads out of the registry or nowhere, which is never followed.
    pub is_stray_link: bool,
}

/// Every folder in `dir` but hidden ones and the site's own, by name. Both paths are canonical.
pub(crate) fn list(dir: &Path, label: &Path, site: &Path) -> Result<Vec<Folder>> {
    let refuse = |fact: &str, remedy: &str| {
        Error::new(codes::REGISTRY_NO_PACKAGES, format!("{} {fact}", label.display())).remedy(remedy)
    };
    if dir.join("package.toml").exists() {
        return Err(refuse("is a package, not a folder of packages", "name the folder above it"));
    }
    let mut folders = Vec::new();
    for entry in fs::read_dir(dir).map_err(|error| Error::io("read", label, error))? {
        let entry = entry.map_err(|error| Error::io("read", label, error))?;
        let (name, path) = (entry.file_name(), entry.path());
        if name.as_encoded_bytes().starts_with(b".") || path == site || path.is_file() {
            continue;
        }
        let is_stray_link = path.is_symlink() && !path.canonicalize().is_ok_and(|target| target.starts_with(dir));
        folders.push(Folder { name, is_stray_link });
    }
    if folders.is_empty() {
        return Err(refuse("holds no package folder", "put each package in a folder of its own there"));
    }
    folders.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(folders)
}

/// A name that is safe in a URL and on every file system, and is no other folder's. A plain name is its own.
pub(crate) fn slug(name: &OsStr) -> String {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_.".contains(c);
    let text = name.to_string_lossy();
    if text.len() <= LONGEST_SLUG && text.chars().all(is_plain) && !is_device(&text) {
        return text.into_owned();
    }
    let kept = text.chars().map(|c| c.to_ascii_lowercase()).filter(|c| is_plain(*c) && *c != '.');
    let hash = Sha256::digest(name.as_encoded_bytes());
    let hash: String = hash.iter().take(16).map(|byte| format!("{byte:02x}")).collect();
    format!("{}~{hash}", kept.take(LONGEST_SLUG / 2).collect::<String>())
}

/// Names that Windows keeps for devices, with any extension.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default();
    let port = stem.strip_suffix(|c: char| c.is_ascii_digit());
    matches!(stem, "con" | "prn" | "aux" | "nul") || matches!(port, Some("com" | "lpt"))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_plain_name_is_its_own_slug() {
        assert_eq!(slug("acme-2.0_beta".as_ref()), "acme-2.0_beta");
    }

    #[test]
    fn other_names_get_safe_slugs_that_differ() {
        let long = "é".repeat(120);
        let names = ["acme", "Acme", "ACME", "a cme", "ac#me", "<acme>", "日本", "中国", "nul", "com1.x", &long];
        let slugs: BTreeSet<_> = names.iter().map(|name| slug(name.as_ref())).collect();
        assert_eq!(slugs.len(), names.len());
        for slug in slugs {
            let is_safe = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_~".contains(c);
            assert!(slug.chars().all(is_safe) && slug.len() <= LONGEST_SLUG && !is_device(&slug), "{slug}");
        }
    }
}
