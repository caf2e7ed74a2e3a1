//! A line with a path, and then any body, as a request to each bundled package: it is read, judged and answered.
#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use wireproof_fake_server::Received;
use wireproof_mapping::{Files, Shelf};
use wireproof_stand_in::StandIn;

/// One stand-in that answers what it can, and one that rejects as the provider would, for each package.
static STAND_INS: LazyLock<Vec<StandIn>> = LazyLock::new(|| {
    let folders = Path::new(env!("CARGO_MANIFEST_DIR")).join("../packages").read_dir().unwrap().flatten();
    let shelf: Shelf =
        folders.map(|folder| (folder.file_name().into_string().unwrap(), Files::read(&folder.path()).unwrap())).collect();
    let stand_in = |name| StandIn::new(&shelf.find(name).unwrap().unwrap(), &shelf, None, None).unwrap();
    shelf.names().flat_map(|name| [stand_in(name), stand_in(name).validating()]).collect()
});

libfuzzer_sys::fuzz_target!(|input: &str| {
    let Some((target, body)) = input.split_once('\n') else { return };
    let mut request = Received::new("POST", target, body.to_owned());
    request.headers.insert("content-type", "application/json".parse().unwrap());
    for stand_in in STAND_INS.iter().filter(|stand_in| stand_in.stage().knows_path(&request)) {
        stand_in.stage().call_of(&request);
        let reply = stand_in.session().respond(&request, None);
        assert!(reply.status < 500, "{reply:?}");
    }
});
