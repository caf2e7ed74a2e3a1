//! AWS Signature Version 4, by AWS's own crate.

use std::time::SystemTime;

use aws_credential_types::Credentials;
use aws_sigv4::http_request::{SignableBody, SignableRequest, SigningSettings, sign};
use aws_sigv4::sign::v4::SigningParams;
use jiff::Timestamp;
use reqwest::header::HeaderMap;
use serde_json::Value;
use url::Url;
use wireproof_mapping::{Error, Result, codes};
use wireproof_secrets::Secret;

/// Where a signature is valid.
#[derive(Clone, Debug)]
pub(crate) struct Scope {
    pub region: String,
    pub service: String,
}

/// What a signature is made with.
#[derive(Clone, Debug)]
pub(crate) struct AccessKey {
    pub id: Secret,
    pub secret: Secret,
    pub session_token: Option<Secret>,
}

impl AccessKey {
    /// Reads the JSON of a `credential_process`, and when the key expires. A fault never repeats the text.
    pub(super) fn parse(printed: &str) -> Result<(Self, Option<Timestamp>), String> {
        let json: Value = serde_json::from_str(printed).map_err(|_| "something other than JSON")?;
        if json["Version"] != 1 {
            return Err("JSON without `\"Version\": 1`".to_owned());
        }
        let optional = |name: &str| match &json[name] {
            Value::Null => Ok(None),
            Value::String(text) => Ok(Some(Secret::new(text)).filter(|text| !text.expose().is_empty())),
            _ => Err(format!("JSON whose `{name}` isn't text")),
        };
        let required = |name: &str| optional(name)?.ok_or_else(|| format!("JSON without `{name}`"));
        let (id, secret) = (required("AccessKeyId")?, required("SecretAccessKey")?);
        let key = Self { id, secret, session_token: optional("SessionToken")? };
        if !key.secrets().all(Secret::is_sendable) {
            return Err("a key with a line break, or a character outside ASCII".to_owned());
        }
        let expires = optional("Expiration")?.map(|time| time.expose().parse::<Timestamp>()).transpose();
        let expires = expires.map_err(|_| "an `Expiration` that isn't a time such as 2030-01-31T12:00:00Z")?;
        Ok((key, expires))
    }

    /// Its id is one too, since it names the account.
    pub(crate) fn secrets(&self) -> impl Iterator<Item = &Secret> {
        [&self.id, &self.secret].into_iter().chain(&self.session_token)
    }
}

/// Signs requests.
#[derive(Clone, Debug)]
pub(crate) struct Signer {
    pub scope: Scope,
    pub key: AccessKey,
}

impl Signer {
    /// The headers that sign this POST at the time `now`.
    pub(crate) fn headers(
        &self,
        url: &Url,
        headers: &HeaderMap,
        body: &[u8],
        now: SystemTime,
    ) -> Result<Vec<(String, Secret)>> {
        let Self { scope, key } = self;
        let session_token = key.session_token.as_ref().map(|token| token.expose().to_owned());
        let identity = Credentials::new(key.id.expose(), key.secret.expose(), session_token, None, "wireproof").into();
        let params = SigningParams::builder().identity(&identity).region(&scope.region).name(&scope.service);
        let params = params.time(now).settings(SigningSettings::default()).build().map_err(unsigned)?;
        let headers =
            headers.iter().filter_map(|(name, value)| Some((name.as_str(), str::from_utf8(value.as_bytes()).ok()?)));
        let request =
            SignableRequest::new("POST", url.as_str(), headers, SignableBody::Bytes(body)).map_err(unsigned)?;
        let (added, _) = sign(request, &params.into()).map_err(unsigned)?.into_parts();
        Ok(added.headers().map(|(name, value)| (name.to_owned(), Secret::new(value))).collect())
    }
}

fn unsigned(cause: impl std::error::Error) -> Error {
    Error::new(codes::APP_INVALID, format!("the request can't be signed: {cause}"))
        .remedy("check the connection's `host`, `query` and `headers`")
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_signature_is_the_one_that_botocore_makes() {
        let printed =
            r#"{"Version": 1, "AccessKeyId": "the-id", "SecretAccessKey": "the/secret", "SessionToken": "a+b="}"#;
        let scope = Scope { region: "eu-west-1".into(), service: "acme".into() };
        let signer = Signer { scope, key: AccessKey::parse(printed).unwrap().0 };
        let url = "https://acme.test:8443/model/arn%3Aaws%3Aacme%3A%3A1%3Aprofile%2Fm%3A0/converse?z=1&a=b%20c";
        let headers = HeaderMap::from_iter([("content-type".parse().unwrap(), "application/json".parse().unwrap())]);
        let new_year = SystemTime::UNIX_EPOCH + Duration::from_secs(1_767_225_600);
        let added = signer.headers(&url.parse().unwrap(), &headers, "\"Tromsø\"".as_bytes(), new_year).unwrap();
        let header = |name: &str| added.iter().find(|(own, _)| own == name).unwrap().1.expose();
        assert_eq!((header("x-amz-date"), header("x-amz-security-token")), ("20260101T000000Z", "a+b="));
        assert_eq!(
            header("authorization"),
            "AWS4-HMAC-SHA256 Credential=the-id/20260101/eu-west-1/acme/aws4_request, \
             SignedHeaders=content-type;host;x-amz-date;x-amz-security-token, \
             Signature=507bf6576a76fe5fb4d810a27cf1599196d16a014938c4e6eb1a2a29569559df"
        );
    }
}
