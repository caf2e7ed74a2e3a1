//! Every relative link leads somewhere, and the contents lead to every page.

use std::path::{Path, PathBuf};

use crate::markdown::{Page, checkout};

fn pages_in(folder: &Path) -> Vec<PathBuf> {
    let mut found = vec![];
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(pages_in(&path));
        } else if path.extension().is_some_and(|extension| extension == "md") {
            found.push(path);
        }
    }
    found
}

/// The targets of a page's links and pictures, but for those on the web.
fn relative_links(page: &Page) -> Vec<String> {
    let mut targets = vec![];
    for line in &page.prose {
        let outside_code: String = line.split('`').step_by(2).collect();
        let of_line = outside_code.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        targets.extend(of_line.filter(|target| !target.contains("://")).map(str::to_owned));
    }
    targets
}

/// The anchors that GitHub gives a page's headings. It numbers a heading that comes again.
fn anchors(page: &Page) -> Vec<String> {
    let mut anchors = vec![];
    for heading in page.prose.iter().filter(|line| line.starts_with('#')) {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        let plain = words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "");
        let numbered = (1..).map(|count| format!("{plain}-{count}"));
        let unused = [plain.clone()].into_iter().chain(numbered).find(|anchor| !anchors.contains(anchor));
        anchors.extend(unused);
    }
    anchors
}

fn resolves(from: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { from.to_owned() } else { from.parent().unwrap().join(file) };
    if anchor.is_empty() {
        return target.exists();
    }
    target.is_file() && anchors(&Page::read(&target)).iter().any(|known| known == anchor)
}

#[test]
fn every_relative_link_and_anchor_resolves() {
    let mut pages = pages_in(&checkout().join("docs"));
    pages.extend(["README.md", "CONTRIBUTING.md"].map(|file| checkout().join(file)));
    let mut broken = vec![];
    for path in &pages {
        let links = relative_links(&Page::read(path)).into_iter().filter(|link| !resolves(path, link));
        broken.extend(links.map(|link| format!("{}: {link}", path.display())));
    }
    assert!(broken.is_empty(), "these links lead nowhere:\n{}", broken.join("\n"));
}

#[test]
fn the_contents_list_every_page() {
    let docs = checkout().join("docs");
    let contents = docs.join("README.md");
    let listed: Vec<_> = relative_links(&Page::read(&contents)).iter().map(|link| docs.join(link)).collect();
    let mut missing = pages_in(&docs);
    missing.retain(|page| *page != contents && !listed.contains(page));
    assert!(missing.is_empty(), "docs/README.md doesn't list {missing:?}");
}

#[test]
fn anchors_are_spelt_as_on_github() {
    let page = Page::parse("# `[wire.serve]`: the reply\n```sh\n# a comment\n```\n## Cut-off\n## Cut-off\n");
    assert_eq!(anchors(&page), ["wireserve-the-reply", "cut-off", "cut-off-1"]);
}
