//! A new package's name, and the templates that it is written into.

use wireproof_mapping::{Error, Result, codes};

/// A package's name: safe as a folder on every system, and as it stands in TOML.
pub(super) struct Name<'a> {
    pub plain: &'a str,
}

impl<'a> Name<'a> {
    pub fn parse(plain: &'a str) -> Result<Self> {
        let lower = plain.to_ascii_lowercase();
        let is_device = ["con", "prn", "aux", "nul"].contains(&lower.as_str())
            || matches!(lower.as_bytes(), [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']);
        let is_plain = plain.starts_with(|c: char| c.is_ascii_alphabetic())
            && plain.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
            && plain.len() <= 64;
        let (problem, remedy) = match (is_plain, is_device) {
            (true, false) => return Ok(Self { plain }),
            (true, true) => ("Windows allows no folder of that name", "choose another"),
            (false, _) => (
                "a name starts with a letter, and has at most 64 ASCII letters, digits, - and _",
                "give a name such as `acme-ai`, and no path",
            ),
        };
        Err(Error::new(codes::CLI_PACKAGE_ARGUMENTS, format!("`{plain}` can't name a package: {problem}"))
            .remedy(remedy))
    }

    /// `acme-ai` is `AcmeAi` in code.
    pub fn in_code(&self) -> String {
        let words = self.plain.split(['-', '_']).filter_map(|word| word.split_at_checked(1));
        words.map(|(first, rest)| first.to_ascii_uppercase() + rest).collect()
    }

    pub fn fill(&self, template: &str) -> String {
        let key_env = format!("{}_API_KEY", self.plain.to_ascii_uppercase().replace('-', "_"));
        template.replace("%NAME%", self.plain).replace("%CODE_NAME%", &self.in_code()).replace("%KEY_ENV%", &key_env)
    }
}
