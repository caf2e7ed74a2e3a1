//! Any text as a package's manifest: one that loads writes each standard call's request, or says why it can't.
#![no_main]

use wireproof_mapping::{Call, Capability, Files, Message, Package, StandardCall};

libfuzzer_sys::fuzz_target!(|manifest: &[u8]| {
    let files = Files::from_iter([("package.toml", manifest.to_vec())]);
    let Ok(package) = Package::from_files("fuzzed", "fuzzed", files) else { return };
    let Some(mapping) = package.mapping() else { return };

    let turn = r#"{"role":"assistant","content":"a","tool_calls":[{"id":"1","name":"b","arguments":{"c":"{d}"}}]}"#;
    let second_turn = StandardCall::second_turn(serde_json::from_str::<Message>(turn).unwrap());
    let standard = Capability::KNOWN.iter().flat_map(|capability| StandardCall::of(*capability));
    for call in standard.map(|standard| standard.call()).chain([second_turn]) {
        let call: Call = call.model("a/{model}?b");
        if let Ok(request) = mapping.request(&call) {
            assert!(request.path.starts_with('/') && request.body.is_object(), "{request:?}");
            mapping.operation_of(&request.path, &request.body);
        }
    }
});
