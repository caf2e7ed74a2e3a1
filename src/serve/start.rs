//! Puts a server together from its options.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;

use wireproof_fake_server::{FakeServer, Faults, Pace, Received, Router, Tape, Visitors};
use wireproof_mapping::{Error, Result, codes};
use wireproof_stand_in::{Setup, Stage, StandIn, errors_before};

use super::server::Ending;
use super::tape_errors::tape_error;
use super::{Options, Server, variables};

impl Options {
    /// Starts the server. It is listening when this returns.
    ///
    /// ```no_run
    /// use wireproof::serve::Options;
    ///
    /// let package = wireproof::find_package("acme", None, &wireproof::shelf())?;
    /// let server = Options::default().packages([package]).case("cut_off").start()?;
    /// assert!(server.host().starts_with("http://127.0.0.1:"));
    /// # Ok::<(), wireproof::Error>(())
    /// ```
    pub fn start(self) -> Result<Server> {
        self.check()?;
        let faults = Faults::new(self.listener.clone());
        let stand_in = self.stand_in(&faults)?;
        let stages = stand_in.as_ref().map(|stand_in| stand_in.stages().to_vec()).unwrap_or_default();
        let base_path = stages.first().map(|(_, stage)| stage.base_path()).unwrap_or_default();
        let tape = self.has_tape().then(|| self.open_tape(&stages, &base_path, &faults)).transpose()?;
        let router = Arc::new(self.router(&base_path, stand_in, tape.clone(), &stages)?);

        let address = self.address.unwrap_or((Ipv4Addr::LOCALHOST, 0).into());
        let listener = FakeServer::start_routed(address, Arc::clone(&router)).map_err(|error| {
            Error::new(codes::SERVE_LISTEN, format!("can't listen on {address}: {error}"))
                .remedy("choose another port; port 0 takes any that is free")
        })?;
        let origin = format!("http://{}", reachable(listener.address()));
        let host = format!("{origin}{base_path}");
        let (mut hosts, mut for_sdks, mut unset) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
        // Where two packages name one variable, the first has it.
        for (name, stage) in stages.iter().rev() {
            let own_origin = if stages.len() > 1 { format!("{origin}/_for/{name}") } else { origin.clone() };
            let own_host = format!("{own_origin}{}", stage.base_path());
            let is_recorded = self.upstreams.iter().any(|(package, _)| package.as_ref().is_none_or(|own| own == name));
            if let Some(package) = stage.package() {
                variables::add_for_sdks(&mut for_sdks, package, &own_origin, &own_host, is_recorded)?;
                unset.extend(variables::to_unset(package, is_recorded));
            }
            hosts.insert(name.clone(), own_host);
        }
        for_sdks.insert("WIREPROOF_HOST".to_owned(), host.clone());
        let guard =
            if self.setup.is_guarded { variables::for_guard(&origin, &self.allowed_hosts)? } else { BTreeMap::new() };
        let ending = Ending {
            faults,
            is_strict: self.setup.is_strict,
            has_tape: tape.is_some(),
            prunes: self.prunes,
            fails_on_unused: self.fails_on_unused,
            record_folder: self.record_folder,
        };
        let server = Server {
            router,
            tape,
            origin,
            host,
            hosts,
            variables: for_sdks,
            unset,
            guard,
            ending,
            _listener: listener,
        };
        server.router.describe(server.description());
        Ok(server)
    }

    fn stand_in(&self, faults: &Faults) -> Result<Option<StandIn>> {
        let Some((first, others)) = self.packages.split_first() else { return Ok(None) };
        let pace = if let Pace::Every(gap) = self.pace { Some(gap) } else { None };
        let setup = Setup { pace, faults: faults.clone(), ..self.setup.clone() };
        let stand_in = StandIn::of_several(first, others, &self.shelf.clone().unwrap_or_else(crate::shelf), setup)?;
        Ok(Some(if self.validates { stand_in.validating() } else { stand_in }))
    }

    fn open_tape(&self, stages: &[(String, Stage)], base_path: &str, faults: &Faults) -> Result<Tape> {
        let mut tape = self.tape.clone().pace(self.pace).base_path(base_path).hold(!self.writes_at_once);
        if let Some(listener) = self.listener.clone() {
            tape = tape.on_notice(move |notice| listener(notice));
        }
        if let [(name, _)] = stages {
            tape = tape.sole_package(name.clone());
        }
        if stages.len() > 1 {
            for (name, stage) in stages {
                let upstream = self.upstreams.iter().find(|(package, _)| package.as_ref() == Some(name));
                tape = tape.package(name.clone(), stage.base_path(), upstream.map(|(_, url)| url.clone()));
            }
            if self.records {
                tape = tape.record_packages(&self.record_folder);
            }
        } else if let Some((_, url)) = self.upstreams.first() {
            tape = tape.record(&self.record_folder, url);
        }
        Tape::open_sharing(tape, faults.clone()).map_err(tape_error)
    }

    fn router(
        &self,
        base_path: &str,
        stand_in: Option<StandIn>,
        tape: Option<Tape>,
        stages: &[(String, Stage)],
    ) -> Result<Router> {
        let has_tape = tape.is_some();
        let router = match (stand_in, tape) {
            (Some(stand_in), tape) => Router::new(base_path, move |test| {
                stand_in.session_before(tape.as_ref().map(|tape| tape.session(test)))
            }),
            (None, Some(tape)) => Router::new(base_path, move |test| errors_before(tape.session(test))),
            (None, None) => {
                return Err(Error::new(codes::CLI_USAGE, "there is nothing to serve")
                    .remedy("name a package, or give --replay DIR, or --record DIR with --upstream URL"));
            }
        };
        let packages = stages.iter().map(|(name, stage)| (name.clone(), stage.base_path())).collect();
        let (for_choosing, for_reading) = (stages.to_vec(), stages.to_vec());
        Ok(router
            .for_packages(packages, move |request| package_by_path(&for_choosing, request, has_tape))
            .reading_calls(move |request| {
                let (_, stage) = for_reading.iter().find(|(name, _)| request.package.as_deref() == Some(name))?;
                stage.call_of(request)
            })
            .visited_by(Visitors {
                takes_any_page: !has_tape,
                checks_host: self.address.is_none_or(|address| address.ip().is_loopback()),
                allowed: self.allowed_origins.clone(),
            })
            .hiding(stages.iter().filter_map(|(_, stage)| stage.package()).flat_map(variables::real_keys).collect())
            .logging(self.listener.clone().filter(|_| self.logs_requests)))
    }
}

/// The package of a request that names none: the first that knows its path. With recordings it `must_be_sure`, since
/// a wrong guess would send one provider's key to another.
fn package_by_path(stages: &[(String, Stage)], request: &Received, must_be_sure: bool) -> Option<usize> {
    if stages.len() == 1 {
        return Some(0);
    }
    let mut knowing = stages.iter().enumerate().filter(|(_, (_, stage))| stage.knows_path(request));
    let (first, _) = knowing.next()?;
    (!must_be_sure || knowing.next().is_none()).then_some(first)
}

impl Server {
    /// Serves the wire of a bundled package, or of the package at a path.
    pub fn package(spelling: &str) -> Result<Self> {
        Options::default().package(crate::find_package(spelling, None, &crate::shelf())?).start()
    }

    /// Replays the recordings in `folder`. End the test with [`Self::finish`], which fails if a request missed.
    pub fn replay(folder: impl Into<PathBuf>) -> Result<Self> {
        Options::default().replay(folder).start()
    }
}

/// No client can connect to "every address", but it can to loopback.
fn reachable(mut address: SocketAddr) -> SocketAddr {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    address
}
