//! What scrubbing removes, and what it leaves.
#![allow(clippy::unwrap_used)]

use base64::prelude::{BASE64_STANDARD, Engine};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use wireproof_framing::{Event, Framing, decode, encode};
use wireproof_recordings::{Chunk, Origin, Recording, Request, Response, Scrubber, find_secrets};

const SECRET: &str = "canary/7+Qx=\"é-0042";

/// Joined at run time, so that no scanner takes this file for a leak.
fn shaped(prefix: &str, length: usize) -> String {
    prefix.chars().chain("A1B2C3D4".chars().cycle().take(length)).collect()
}

fn reply(status: u16, chunks: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Recording {
    let mut response = Response::new(status);
    response.chunks = chunks.into_iter().map(Chunk::bytes).collect();
    Recording::new(Origin::Recorded, Request::new("POST", "/chat"), response)
}

fn scrubbed(status: u16, body: &str) -> String {
    let mut recording = reply(status, [body]);
    Scrubber::new([SECRET, "none"]).scrub(&mut recording);
    String::from_utf8(recording.response.body("").unwrap()).unwrap()
}

#[test]
fn a_known_secret_is_removed_in_every_spelling() {
    for spelling in [
        SECRET,
        r#"canary/7+Qx=\"é-0042"#,
        r#"canary\/7\u002BQx\u003d\"\u00e9-0042"#,
        r#"canary\\/7+Qx=\\\"\\u00e9-0042"#,
        "canary%2F7%2bQx%3D%22%C3%A9-0042",
    ] {
        assert_eq!(scrubbed(200, &format!("a{spelling}z")), "a{key}z", "{spelling}");
    }
}

#[test]
fn a_secret_inside_base64_is_removed_wherever_it_starts() {
    let left = ["", "u", "u:"].map(|before| scrubbed(200, &BASE64_STANDARD.encode(format!("{before}{SECRET}\n"))));
    assert_eq!(left, ["{key}IK", "dW{key}Cg==", "dTp{key}go="]);
}

#[test]
fn a_secret_streamed_a_few_characters_an_event_is_removed() {
    let event = |text: &str| format!("data: {}\n\n", json!({ "id": "1", "delta": { "text": text } }));
    let body = ["It is can", "ary/7+", "", "Qx=\"é-0042."].map(event).concat();
    assert_eq!(scrubbed(200, &body), ["It is {key}", "", "", "."].map(event).concat());
}

#[test]
fn headers_and_queries_give_up_their_secrets_everywhere() {
    let echo = "header-key-1 query-key-22 c00k1e7Qx2Lm0Zr8Tb acct-4444-id personal example.com";
    let mut recording = reply(403, [echo]);
    recording.host = Some("https://me:pass-55555@example.com/v1".into());
    recording.request.path = "/v1/projects/my-project/locations/x?alt=sse&key=query-key-22".into();
    recording.request.body = Some(json!({ "prompt": "say header-key-1" }));
    let headers = |pairs: &[(&str, &str)]| pairs.iter().map(|(k, v)| (k.to_string(), v.to_string())).collect();
    recording.request.headers =
        headers(&[("Authorization", "Bearer header-key-1"), ("acme-version", "3"), ("user-agent", "sdk")]);
    recording.response.headers = headers(&[
        ("content-type", "text/plain"),
        ("set-cookie", "id=c00k1e7Qx2Lm0Zr8Tb; Domain=example.com"),
        ("acme-organization-id", "acct-4444-id"),
        ("acme-project", "personal"),
    ]);

    let removed = Scrubber::default().scrub(&mut recording);
    assert_eq!(recording.host.as_deref(), Some("https://example.com/v1"));
    assert_eq!(recording.request.path, "/v1/projects/REDACTED/locations/x?alt=sse&key={key}");
    assert_eq!(recording.request.body, Some(json!({ "prompt": "say {key}" })));
    assert_eq!(recording.request.headers, headers(&[("authorization", "Bearer {key}"), ("acme-version", "3")]));
    assert_eq!(recording.response.headers, headers(&[("content-type", "text/plain")]));
    assert_eq!(recording.response.body("").unwrap(), b"{key} {key} REDACTED REDACTED personal example.com");
    assert!(removed.iter().any(|removed| removed.to_string() == "cookie in the response header set-cookie"));

    let once = recording.clone();
    assert_eq!((Scrubber::default().scrub(&mut recording), recording), (vec![], once));
}

#[test]
fn keys_that_a_request_carries_for_tools_are_removed() {
    let body = |[a, b, c]: [&str; 3]| {
        json!({ "tools": [
            { "authorization_token": a, "headers": { "X-Key": b }, "authentication": { "key": c } },
            { "properties": { "api_key": { "description": "the key" } }, "sort": { "key": "a-long-column-name" } },
        ] })
    };
    let mut recording = reply(400, ["bad first-tool-secret"]);
    recording.request.body = Some(body(["first-tool-secret", "second-tool-secret", "third-tool-secret"]));
    Scrubber::default().scrub(&mut recording);
    assert_eq!(recording.request.body, Some(body(["{key}"; 3])));
    assert_eq!(recording.response.body("").unwrap(), b"bad {key}");
}

/// A request's body, as it is after scrubbing.
fn scrubbed_request(body: &str) -> String {
    let mut request = Request::new("POST", "/");
    request.set_body(body.as_bytes());
    Scrubber::default().scrub_request(&mut request);
    String::from_utf8(request.body_bytes().into_owned()).unwrap()
}

#[test]
fn a_value_under_a_credentials_name_goes_from_forms_urls_and_connection_strings() {
    for body in [
        "grant_type=refresh_token&refresh_token=@&scope=a%20b+c d",
        r#"{"mcp_servers":[{"url":"https://example.test/s/@/mcp"}],"db":"jdbc:sql://example.test;password=@"}"#,
        "<Credentials><SecretAccessKey>@</SecretAccessKey><Region>eu</Region></Credentials>",
        r#"{"code":"@","input":{"prompt":"a cat","hub_token":"@"},"env":[{"name":"A","value":"@"}]}"#,
        r#"{"dsn":"@","other":"host=db password=@ dbname=x"}"#,
        "client%5Fsecret=@&code=@&redirect_uri=https%3A%2F%2Fexample.test%2F",
        "--b\r\nContent-Disposition: form-data; name=\"api_key\"\r\n\r\n@\r\n--b--\r\n",
        "--b\r\nContent-Disposition: form-data; name=\"code\"\r\n\r\n@\r\n--b--\r\n",
        r#"{"tools":[{"server_url":"https://example.test/sse?a=1&token=@#access_token=@"}]}"#,
        r#"{"endpoint":"postgres://me:@\u0040db.example.test/x"}"#,
        r#"{"data_sources":[{"parameters":{"key":"@","connection_string":"@","index":"docs"}}]}"#,
        r#"{"store":"Name=a;AccountKey=@;Suffix=b","env":{"SEARCH_TOKEN":"@"}}"#,
        r#"{"messages":[{"content":[{"image_url":{"url":"https://example.test/a.png?sv=1&sig=@"}}]}]}"#,
        r#"{"headers":[{"name":"x-sign-in","value":"@"}],"client_secret":{"value":"@"}}"#,
    ] {
        let with = |value: &str| body.replace('@', value).replace("\\u0040", "@");
        let expected = with("{key}").replace("me:", "");
        assert_eq!(scrubbed_request(&with("Zq81mVx7Lk02PfT5wYd3")), expected);
        assert_eq!(scrubbed_request(&expected), expected);
    }
    assert_eq!(scrubbed_request("username=me&password=hunter2"), "username=me&password={key}");
    assert_eq!(scrubbed(200, "access_token=abc&scope=repo"), "access_token={key}&scope=repo");
}

#[test]
fn a_name_that_only_may_be_a_credentials_needs_a_value_like_one() {
    for body in [
        r#"{"has_password":"false","credentials":"include","tool_use":{"input":{"password":"hunter2"}}}"#,
        "code=US&key=colour&monkey=Zq81mVx7Lk02PfT5wYd3",
        r#"{"key":"colour","token":"the","prompt_cache_key":"Zq81mVx7Lk02PfT5wYd3","url":"ssh://git@example.test"}"#,
        r#"{"metadata":{"key":"Zq81mVx7Lk02PfT5wYd3","team":"red"},"signature":"Zq81mVx7Lk02PfT5wYd3"}"#,
        r#"{"messages":[{"tool_calls":[{"args":{"password":"hunter2"}}]}]}"#,
    ] {
        assert_eq!(scrubbed_request(body), body);
    }
}

#[test]
fn an_errors_complaint_about_a_credential_is_not_one() {
    let body = r#"{"errors":{"password":["is too short"],"api_key":"This field is required."}}"#;
    assert_eq!(scrubbed(422, body), body);
}

#[test]
fn every_named_value_goes_however_many_there_are_and_however_deep() {
    let body = |value: &dyn Fn(usize) -> String| {
        let members = Vec::from_iter((0..1100).map(|number| json!({ "password": value(number) })));
        format!("{}{}{}", "[".repeat(200), json!(members), "]".repeat(200))
    };
    assert_eq!(scrubbed(200, &body(&|number| format!("Zq81mVx7Lk02-{number}"))), body(&|_| "{key}".to_owned()));
}

#[test]
fn the_password_of_basic_authentication_is_learned() {
    let mut recording = reply(200, ["it is Zq81mVx7Lk02PfT5"]);
    let header = format!("Basic {}", BASE64_STANDARD.encode("a-rather-long-user-name:Zq81mVx7Lk02PfT5"));
    recording.request.headers.insert("authorization".into(), header);
    Scrubber::default().scrub(&mut recording);
    assert_eq!(recording.response.body("").unwrap(), b"it is {key}");
}

#[test]
fn a_key_of_digits_is_left_where_it_is_a_number() {
    let mut recording = reply(200, [r#"{"n":0.71849302651738495061,"text":"71849302651738495061"}"#]);
    Scrubber::new(["71849302651738495061"]).scrub(&mut recording);
    assert_eq!(recording.response.body("").unwrap(), br#"{"n":0.71849302651738495061,"text":"{key}"}"#);
}

#[test]
fn a_key_of_a_known_shape_is_found_across_events_that_take_turns() {
    let key = shaped("sk-proj-", 40);
    let event = |index, text: &str| format!("data: {}\n\n", json!({ "index": index, "delta": { "text": text } }));
    let body = |[start, end]: [&str; 2]| [event(0, start), event(1, "Other."), event(0, end)].concat();
    assert_eq!(scrubbed(200, &body([&key[..12], &key[12..]])), body(["{key}", ""]));
}

#[test]
fn only_what_is_random_counts_as_a_leak() {
    let leaks = |path: &str| {
        let mut recording = reply(200, [""]);
        recording.request.path = path.to_owned();
        Vec::from_iter(Scrubber::default().leaks(&recording).iter().map(|removed| removed.kind))
    };
    assert_eq!(leaks("/projects/my-project/locations/x?key=dummy"), [""; 0]);
    assert_eq!(leaks("/v1/4f9c27e0b8a61d35c4f9c27e0b8a61d3/chat?code=Zq81mVx7Lk02PfT5"), ["account id", "key"]);
}

#[test]
fn a_recording_with_a_call_keeps_its_packages_headers() {
    let mut recording = reply(200, [""]);
    recording.call = Some(json!({}));
    recording.request.headers = [("x-title".into(), "demo".into()), ("x-pass".into(), SECRET.into())].into();
    Scrubber::new([SECRET]).scrub(&mut recording);
    assert_eq!(Vec::from_iter(recording.request.headers.values()), ["{key}", "demo"]);
}

#[test]
fn an_error_loses_ids_and_masked_keys() {
    let body = format!("{} sk-ab****wxyz none arn:aws:iam::111122223333:user/me", shaped("org-", 24));
    assert_eq!(scrubbed(429, &body), "org-REDACTED {key} none arn:aws:iam::REDACTED:user/me");
    assert_eq!(scrubbed(400, r#"{"user_id":"u-12345678"}"#), r#"{"user_id":"REDACTED"}"#);
}

#[test]
fn model_text_is_left_alone() {
    let body = json!({ "id": shaped("chatcmpl-", 29), "content": [
        { "text": "none of projects/my-project/locations, see arn:aws:iam::111122223333:user/me, bold****text" },
        { "input": { "user_id": "u-12345678", "api_key": "YOUR_API_KEY_GOES_HERE_2" } },
    ] });
    assert_eq!(scrubbed(200, &body.to_string()), body.to_string());
}

#[test]
fn a_compressed_body_is_decoded_first() {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, SECRET.as_bytes()).unwrap();
    let mut recording = reply(200, [encoder.finish().unwrap()]);
    recording.response.headers.insert("content-encoding".into(), "gzip".into());
    Scrubber::new([SECRET]).scrub(&mut recording);
    assert_eq!((recording.response.chunks, recording.response.headers.len()), (vec![Chunk::bytes("{key}")], 0));
}

#[test]
fn key_shaped_strings_are_found() {
    for (before, key) in [
        ("", shaped("sk-proj-", 48)),
        ("line\\n", shaped("sk-ant-api03-", 90)),
        ("?key=", shaped("AIza", 35)),
        ("\"", shaped("AKIA", 16)),
        ("Bearer ", shaped("", 40)),
        ("ACME_API_KEY=", shaped("", 32)),
        ("\"x-api-key\": \"", shaped("", 32)),
    ] {
        let text = format!("{before}{key}\" and more");
        let found: Vec<_> = find_secrets(&text).into_iter().map(|found| &text[found.range]).collect();
        assert_eq!(found, [&key]);
    }
}

#[test]
fn stand_ins_ids_and_vectors_are_not_keys() {
    for text in [
        "Bearer {key}".to_owned(),
        "sk-your-own-api-key-goes-here sk-proj-xxxxxxxxxxxxxxxxxxxxxxxx".to_owned(),
        "api_key = \"MY_COMPANY_ACME_API_KEY_2\"".to_owned(),
        shaped("msg_", 24),
        "AKIAIOSFODNN7EXAMPLE api_key=settings_for_production_2 Bearer YourAccessTokenGoesHere".to_owned(),
        shaped("task-", 32),
        format!("vD8+{}/9w", shaped("AKIA", 16)),
        format!("vD8/{}/9w", shaped("AIza", 35)),
    ] {
        assert_eq!(find_secrets(&text), [], "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_secret_is_caught_however_the_body_is_split(size in 1..200usize, binary: bool) {
        let framing = if binary { Framing::AwsEventstream } else { Framing::Sse };
        let events = |secret: &str| ["€ first", secret, "last"].map(|text| Event::new(Some("e".into()), format!("<{text}>")));
        let body: Vec<u8> = events(SECRET).iter().flat_map(|event| encode(framing, event)).collect();
        let mut recording = reply(200, body.chunks(size));
        recording.response.framing = Some(framing);
        Scrubber::new([SECRET]).scrub(&mut recording);

        let chunks = recording.response.wire_chunks("").unwrap();
        prop_assert_eq!(decode(framing, &chunks.concat()).unwrap(), events("{key}"));
        prop_assert_eq!(chunks.len(), body.chunks(size).len());
        // The first event has no secret, so its boundaries are where they were.
        let untouched = encode(framing, &events("")[0]).len() / size;
        prop_assert!(chunks.iter().zip(body.chunks(size)).take(untouched).all(|(new, old)| new == old));
    }
}
