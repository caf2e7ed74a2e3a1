//! Makes the target of a package's run. A check sees no other difference between an offline and a live run.

use wireproof_mapping::{Error, Operation, Package, Result, UNNAMED_MODEL, codes, dialect_name};
use wireproof_runtime::config::Models;

use crate::live::{connections_to, live_connection};
use crate::not_loaded::not_loaded;
use crate::report::Against;
use crate::scratch::ScratchApp;
use crate::sdk::Sdk;
use crate::subject::Subject;
use crate::target::Target;
use crate::target::upstream::{CANARY, Upstream};
use crate::{Options, report};

/// The package against the fake, and the models as the report names them.
pub(crate) async fn offline(package: &Package, options: &Options) -> Result<(Target, report::Models)> {
    let subject =
        Subject::load(package, options.capability, &options.shelf, options.dialect.as_deref()).map_err(not_loaded)?;
    let (models, shown) = offline_models(&subject, options);
    let app = ScratchApp::lay_out(&subject, &models, &[], options)?;
    let upstream = Upstream::start()?;
    let connection =
        app.connection_to(&format!("{}{}", upstream.fake.origin(), subject.primary.base_path())).key(CANARY);
    let ai = app.ai(connection, options, Against::Recordings, true).await?;
    let mut target = Target::new(subject, app, ai, Some(upstream), Against::Recordings, options);
    target.find_wires(&options.shelf).await.map_err(not_loaded)?;
    Ok((target, shown))
}

/// The package against the provider, through the user's own connection.
pub(crate) async fn live(package: &Package, options: &Options) -> Result<(Target, report::Models)> {
    let (connection, models) = live_connection(options.app.as_ref(), package)?;
    let dialect = connection.dialect.as_deref().or(package.manifest().dialect.as_deref()).map(dialect_name);
    if options.dialect.as_deref().is_some_and(|asked| Some(dialect_name(asked)) != dialect) {
        return Err(Error::new(codes::CONFORM_REFUSED, "the app's connection speaks another dialect than `--dialect`")
            .remedy("leave out `--dialect`, or set `dialect` on the connection"));
    }
    let subject = Subject::load(package, options.capability, &options.shelf, options.dialect.as_deref().or(dialect))
        .map_err(not_loaded)?;
    connection.sign_in().await.map_err(|error| error.with_code(codes::CONFORM_REFUSED))?;
    let app = ScratchApp::lay_out(&subject, &models, &connection.keys(), options)?;
    let ai = app.ai(connection, options, Against::Live, false).await?;
    let shown = report::Models {
        default: models.default.or(models.embedding.clone()).unwrap_or_default(),
        embedding: models.embedding,
    };
    let mut target = Target::new(subject, app, ai, None, Against::Live, options);
    // Only a mapping's replies are seen.
    if package.mapping().is_some() {
        target.sdk = Sdk::of(package, &options.shelf).map_err(not_loaded)?.map(Into::into);
    }
    if let Some(dialect) = target.subject.dialect.as_ref().filter(|_| target.sdk.is_none()) {
        (target.sdk, target.is_sdk_borrowed) = (Sdk::of(&dialect.package, &options.shelf)?.map(Into::into), true);
    }
    Ok((target, shown))
}

/// The models to name offline, and how the report shows them.
fn offline_models(subject: &Subject, options: &Options) -> (Models, report::Models) {
    let app = options.app.as_ref().filter(|_| options.dialect.is_none());
    let uses_package =
        app.filter(|app| app.ai_connection().is_ok_and(|used| connections_to(app, &subject.package).contains(&used)));
    let mut models =
        uses_package.and_then(|app| app.config().ai.as_ref()).map(|ai| ai.models.clone()).unwrap_or_default();
    let tables = [&subject.package, &subject.primary.package];
    let owner = tables.into_iter().find(|package| !package.manifest().ai.models.is_empty()).unwrap_or(&subject.package);
    let table = &owner.manifest().ai.models;
    let fill = |own: &mut Option<String>, embedding: bool| {
        let row = table.iter().find(|row| row.embedding == embedding).or(table.first());
        let stand_in = row.map_or(UNNAMED_MODEL, |row| &row.name);
        let shown = own.clone().unwrap_or_else(|| format!("{}/{stand_in}", owner.plain_name()));
        own.get_or_insert_with(|| stand_in.to_owned());
        shown
    };
    let (default, embedding) = (fill(&mut models.default, false), fill(&mut models.embedding, true));
    let default = if subject.package.first_operation() == Operation::Embed { embedding.clone() } else { default };
    (models, report::Models { default, embedding: subject.package.offers(Operation::Embed).then_some(embedding) })
}
