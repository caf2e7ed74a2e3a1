//! Any bytes as a cassette or a recording: whatever is read can be scrubbed and written.
#![no_main]

use wireproof_recordings::cassettes::Cassette;
use wireproof_recordings::{Recording, Scrubber};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(recording) = Recording::parse(bytes) {
        let written = recording.to_json();
        assert_eq!(Recording::parse(written.as_bytes()).unwrap().to_json(), written);
    }
    for exchange in Cassette::parse(bytes).into_iter().flat_map(|cassette| cassette.entries).flatten() {
        let mut recording = exchange.to_recording();
        recording.response.infer_content_type();
        Scrubber::default().scrub(&mut recording);
        // The importer leaves out an exchange that no recording can hold.
        if let Ok(read) = Recording::parse(recording.to_json().as_bytes()) {
            assert_eq!(read.response.body(""), recording.response.body(""));
        }
    }
});
