//! The digest, and the limits of a package's folder.

use std::fs;

use wireproof_mapping::Files;

fn digest(files: &[(&'static str, &'static str)]) -> String {
    Files::from_iter(files.iter().copied()).digest()
}

#[test]
fn the_digest_never_changes() {
    // sha256 of 00…01 "a" 00…02 "x\n" 00…03 "b/c" 00…00, with lengths as 8 bytes, big-endian.
    assert_eq!(
        digest(&[("b/c", ""), ("a", "x\n")]),
        "sha256:8bebbd6319bce12a7932ae50b0994dae3e2e119beda0e366ad715cc0f004a142"
    );
}

#[test]
fn the_digest_ignores_line_endings_reports_and_dependencies() {
    let plain = digest(&[("a", "x\ny\n")]);
    assert_eq!(digest(&[("a", "\u{feff}x\r\ny\r\n")]), plain);
    assert_eq!(
        digest(&[("a", "x\ny\n"), ("conformance/live.json", "{}"), ("lib/node_modules/m", "1"), (".git/HEAD", "h")]),
        plain
    );
    assert_ne!(digest(&[("a", "x\ny\n"), ("recordings/conformance/r.json", "{}")]), plain);
}

#[test]
fn the_digest_tells_where_a_name_ends_and_keeps_binary_files_exact() {
    assert_ne!(digest(&[("ab", "c")]), digest(&[("a", "bc")]));
    assert_ne!(digest(&[("a", "\0\r\n")]), digest(&[("a", "\0\n")]));
}

#[test]
fn a_package_past_a_limit_is_refused_by_name() {
    let large = tempfile::tempdir().unwrap();
    fs::File::create(large.path().join("big")).unwrap().set_len((64 << 20) + 1).unwrap();
    assert!(Files::read(large.path()).unwrap_err().message.contains("64 MiB"));
    let many = tempfile::tempdir().unwrap();
    (0..2000).for_each(|index| fs::write(many.path().join(index.to_string()), "").unwrap());
    assert_eq!(Files::read(many.path()).unwrap().iter().count(), 2000);
    fs::write(many.path().join("one more"), "").unwrap();
    assert!(Files::read(many.path()).unwrap_err().message.contains("2,000 files"));
}

#[test]
fn a_file_name_cannot_leave_the_folder_it_is_written_to() {
    let folder = tempfile::tempdir().unwrap();
    assert!(Files::from_iter([("../outside", "x")]).write_to(&folder.path().join("inside")).is_err());
    assert!(!folder.path().join("outside").exists());
}

#[cfg(unix)]
#[test]
fn a_link_may_stay_in_the_folder_but_neither_leave_nor_loop() {
    use std::os::unix::fs::symlink;
    let folder = tempfile::tempdir().unwrap();
    let package = folder.path().join("package");
    fs::create_dir(&package).unwrap();
    fs::write(folder.path().join("secret"), "no").unwrap();
    fs::write(package.join("own"), "yes").unwrap();
    symlink("own", package.join("link")).unwrap();
    assert_eq!(Files::read(&package).unwrap().get("link"), Some(&b"yes"[..]));
    for (target, says) in
        [("../secret", "leaves the package's folder"), (".", "a folder above it"), ("gone", "nowhere")]
    {
        fs::remove_file(package.join("link")).unwrap();
        symlink(target, package.join("link")).unwrap();
        assert!(Files::read(&package).unwrap_err().message.contains(says), "{target}");
    }
}
