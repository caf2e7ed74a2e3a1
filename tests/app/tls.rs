//! A private CA and a CONNECT proxy, with servers on loopback.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, ExtendedKeyUsagePurpose, IsCa, KeyPair};
use rustls::ServerConfig;
use rustls::pki_types::PrivatePkcs8KeyDer;
use tokio::io::{AsyncReadExt, AsyncWriteExt, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;
use tokio_rustls::TlsAcceptor;
use wireproof_fake_server::FakeServer;

use crate::provider::{answer, only_request};
use crate::support::{BINARY, KEY, Sandbox, scripted};

const GENERATE: [&str; 3] = ["ai", "generate", "x"];

/// A provider behind TLS, for `127.0.0.1` and `provider.test`.
struct Site {
    runtime: Runtime,
    provider: FakeServer,
    address: SocketAddr,
    ca: String,
}

fn authority(name: &str) -> CertifiedIssuer<'static, KeyPair> {
    let mut params = CertificateParams::default();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params.distinguished_name.push(DnType::CommonName, name);
    CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap()
}

fn listen<F>(runtime: &Runtime, serve: impl Fn(TcpStream) -> F + Send + 'static) -> SocketAddr
where
    F: Future<Output = std::io::Result<()>> + Send + 'static,
{
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = listener.local_addr().unwrap();
    runtime.spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(serve(stream));
        }
    });
    address
}

impl Site {
    fn start() -> Self {
        let (ca, key) = (authority("Test CA"), KeyPair::generate().unwrap());
        let mut params = CertificateParams::new(["127.0.0.1".to_owned(), "provider.test".to_owned()]).unwrap();
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        let certificate = params.signed_by(&key, &ca).unwrap();
        #[allow(deprecated, reason = "ring is the provider that the product uses")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let config = ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions().unwrap();
        let config = config.with_no_client_auth();
        let config =
            config.with_single_cert(vec![certificate.into()], PrivatePkcs8KeyDer::from(key.serialize_der()).into());
        let acceptor = TlsAcceptor::from(Arc::new(config.unwrap()));
        let (runtime, provider) = (Runtime::new().unwrap(), scripted([answer("Paris")]));
        let behind = provider.address();
        let address = listen(&runtime, move |stream| {
            let accepted = acceptor.accept(stream);
            async move { copy_bidirectional(&mut accepted.await?, &mut TcpStream::connect(behind).await?).await.map(drop) }
        });
        Self { runtime, provider, address, ca: ca.pem() }
    }

    /// A proxy that answers each CONNECT with `status`, and tunnels only ever to this site. It keeps what it is asked.
    fn proxy(&self, status: &'static str) -> (SocketAddr, Arc<Mutex<String>>) {
        let (asked, site) = (Arc::new(Mutex::new(String::new())), self.address);
        let kept = asked.clone();
        let address = listen(&self.runtime, move |mut stream| {
            let kept = kept.clone();
            async move {
                let mut head = String::new();
                while !head.ends_with("\r\n\r\n") {
                    head.push(stream.read_u8().await?.into());
                }
                kept.lock().unwrap().push_str(&head);
                stream.write_all(format!("HTTP/1.1 {status}\r\n\r\n").as_bytes()).await?;
                copy_bidirectional(&mut stream, &mut TcpStream::connect(site).await?).await.map(drop)
            }
        });
        (address, asked)
    }

    fn app(&self, host: &str) -> Sandbox {
        let app = Sandbox::app("openai", host, "ca_file = \"certs/ca.pem\"");
        app.write("certs/ca.pem", &self.ca);
        app
    }
}

#[test]
fn a_private_ca_is_trusted_only_when_the_connection_names_it() {
    let site = Site::start();
    let app = site.app(&format!("https://{}/v1", site.address));
    let from_below = app.command(&GENERATE).current_dir(app.path("packages")).output().unwrap();
    assert_eq!(from_below.stdout, b"Paris\n", "{from_below:?}");
    only_request(&site.provider);

    app.write("certs/ca.pem", authority("Another CA").pem());
    app.run(&GENERATE).exits(1).says("error[ai.network]: TLS doesn't trust").says("ca_file");
    app.write("certs/ca.pem", "not a certificate");
    app.run(&GENERATE).exits(2).says("holds no certificate");
    app.edit("wireproof.toml", "ca_file", "# ca_file");
    app.run(&GENERATE).exits(1).says("TLS").says("ca_file");
    assert!(site.provider.take_journal().is_empty());
}

#[test]
fn a_proxy_tunnels_the_call_and_never_sees_the_key() {
    let site = Site::start();
    let (proxy, asked) = site.proxy("200 OK");
    let app = site.app("https://provider.test/v1").env("HTTPS_PROXY", format!("http://user:password@{proxy}"));
    assert_eq!(app.run(&GENERATE).exits(0).stdout, "Paris\n");
    let asked = asked.lock().unwrap();
    assert!(asked.starts_with("CONNECT provider.test:443 ") && asked.contains("Basic dXNlcjpwYXNzd29yZA=="), "{asked}");
    assert!(!asked.contains(KEY));
    assert_eq!(only_request(&site.provider).header("proxy-authorization"), None);
}

#[test]
fn a_proxy_that_refuses_is_named_without_its_password() {
    let site = Site::start();
    let (proxy, _) = site.proxy("407 Proxy Authentication Required");
    let app = site.app("https://provider.test/v1").env("HTTPS_PROXY", format!("http://user:hunter2@{proxy}"));
    app.run(&["ai", "generate", "x", "-vv"]).exits(1).says("the proxy didn't connect").never_says("hunter2");
}

/// Loopback names never use a proxy. Linux sends `0.0.0.0` to loopback too, and the product takes it for remote.
#[cfg(target_os = "linux")]
#[test]
fn a_host_in_no_proxy_is_reached_directly() {
    let (site, provider) = (Site::start(), scripted([answer("Paris")]));
    let (proxy, asked) = site.proxy("502 Bad Gateway");
    let host = format!("http://0.0.0.0:{}/v1", provider.address().port());
    let app = Sandbox::app("openai", &host, "allow_http = true").env("HTTP_PROXY", format!("http://{proxy}"));
    let app = app.env("NO_PROXY", "other.test,0.0.0.0");
    assert_eq!(app.run(&GENERATE).exits(0).stdout, "Paris\n");
    assert_eq!(*asked.lock().unwrap(), "");

    app.env("NO_PROXY", "other.test").run(&GENERATE).exits(1);
    assert!(asked.lock().unwrap().starts_with("POST http://0.0.0.0:"));
    only_request(&provider);
}

#[test]
fn a_certificate_for_another_name_is_refused() {
    let site = Site::start();
    let app = site.app("https://other.test/v1").env("HTTPS_PROXY", format!("http://{}", site.proxy("200 OK").0));
    app.run(&GENERATE).exits(1).says("TLS doesn't trust https://other.test");
    assert!(site.provider.take_journal().is_empty());
}

#[test]
fn the_recorder_reads_a_ca_file_as_the_app_does() {
    let site = Site::start();
    let app = Sandbox::app("openai", "http://127.0.0.1:9/v1", "");
    app.edit("wireproof.toml", "\"http://127.0.0.1:9/v1\"", "{ env = \"WIREPROOF_HOST\" }");
    app.write("ca.pem", format!("\u{feff}{}", site.ca.replace('\n', "\r\n")));
    let upstream = format!("https://{}/v1", site.address);
    let serve = ["serve", "--record", "tapes", "--upstream", &upstream, "--ca-file", "ca.pem", "--", BINARY];
    app.run(&[&serve[..], &GENERATE].concat()).exits(0);
    only_request(&site.provider);
}
