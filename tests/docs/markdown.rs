//! Reads a page, and tells its prose from its fenced blocks.

use std::path::Path;

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub struct Block {
    pub language: String,
    /// The HTML comments on the lines straight above the fence, without their brackets.
    pub notes: Vec<String>,
    pub lines: Vec<String>,
}

pub struct Page {
    /// The lines outside the blocks.
    pub prose: Vec<String>,
    pub blocks: Vec<Block>,
}

impl Page {
    pub fn read(path: &Path) -> Self {
        Self::parse(&std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display())))
    }

    pub fn parse(text: &str) -> Self {
        let mut page = Self { prose: vec![], blocks: vec![] };
        let mut notes = vec![];
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            if let Some(language) = line.trim_start().strip_prefix("```") {
                let lines = lines.by_ref().take_while(|line| line.trim() != "```").map(str::to_owned).collect();
                page.blocks.push(Block { language: language.to_owned(), notes: std::mem::take(&mut notes), lines });
            } else if let Some(note) = line.strip_prefix("<!-- ").and_then(|rest| rest.strip_suffix(" -->")) {
                notes.push(note.to_owned());
            } else {
                notes.clear();
                page.prose.push(line.to_owned());
            }
        }
        page
    }
}
