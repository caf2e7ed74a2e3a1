//! `package infer`: `types.json`, or some operations' types in it, from a package's recordings.

mod calls;
mod existing;
mod finish;
mod manifest;
mod others;
mod parts;
mod places;
mod tree;

use std::collections::HashMap;
use std::path::Path;

use serde::Serialize;
use serde_json::{Map, Value, json};
use wireproof_mapping::{
    Endpoint, Error, Files, Mapping, Message, Operation, Package, Result, StandardCall, codes, write_whole,
};
use wireproof_plumbing::text_of;
use wireproof_recordings::{Origin, Recording};

use existing::Existing;
pub use finish::FinishWords;
use manifest::TypeNames;
use others::Others;
use places::{make_opaque, schema_places};
use tree::{Style, Tree};

use crate::stored;

const TYPES: &str = "types.json";

/// How to infer.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct InferOptions {
    /// Whether to replace a `types.json` that is there already or, with `operations`, their types in it.
    pub force: bool,
    /// The operations whose types to infer, leaving the rest of `types.json` as it is. Empty for the whole file.
    pub operations: Vec<Operation>,
}

/// What was written, and what is left for the author.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Inferred {
    /// The names of the types.
    pub types: Vec<String>,
    /// The types of the chosen operations that stay as they were, because others use them too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub kept: Vec<String>,
    /// How many recordings they were taken from.
    pub recordings: usize,
    /// The `types` line that each operation's table in `package.toml` still needs.
    pub lines: Vec<TypesLine>,
    /// Each operation's finish words.
    pub finish: Vec<FinishWords>,
    /// Mapped places that no recording has. The types admit them, so they can't show a misspelling there.
    pub unseen: Vec<String>,
    /// Operations with no successful recording, whose reply may be anything.
    pub unrecorded: Vec<Operation>,
}

/// A line for `package.toml`.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct TypesLine {
    /// The operation in whose table it goes.
    pub operation: Operation,
    /// The line.
    pub line: String,
}

/// Writes `types.json` in the package folder `dir`, once the package is known to load with it.
///
/// It takes a folder, because a package that names its types doesn't load until they exist.
pub fn infer(dir: &Path, options: &InferOptions) -> Result<Inferred> {
    let (package, mut files) = load(dir)?;
    crate::own::refuse_pinned(dir)?;
    let mapping = stored::mapping(&package, "infer")?;
    let file = dir.join(TYPES);
    let existing = match files.get(TYPES) {
        Some(bytes) if !options.operations.is_empty() => Some(Existing::parse(&file.display().to_string(), bytes)?),
        Some(_) if !options.force => {
            return Err(Error::new(codes::PACKAGE_EXISTS, format!("{} is there already", file.display())).remedy(
                "add one operation's types to it, as with `--operation embed`; or pass --force to replace it, and \
                 with it all that was written by hand",
            ));
        }
        _ => None,
    };
    let operations = chosen_operations(&package, mapping, &options.operations)?;
    let mut manifest = manifest::parse(&files)?;
    let mut names = Vec::from_iter(operations.iter().map(|operation| TypeNames::of(&manifest, *operation)));
    let others = Others::new(existing.as_ref(), &manifest, &operations);
    names.iter_mut().flat_map(TypeNames::unwritten).for_each(|name| others.avoid_named(name));
    let inference = Inference::of(&package, mapping, &files, &names, manifest::stream_borrows_request(&manifest))?;
    inference.require_recordings(&package, &options.operations)?;
    let (mut types, mut report) = inference.finish(&field_names(&files));

    for own in &mut names {
        own.unwritten().for_each(|name| others.avoid_old_names(name, &mut types));
        report.lines.extend(own.write(&mut manifest).map(|line| TypesLine { operation: own.operation, line }));
    }
    report.kept = others.keep_shared(&mut types, options.force)?;
    let is_missing = |name: &&str| existing.as_ref().is_none_or(|existing| existing.get(name).is_none());
    if let Some(name) = manifest::error_type(&manifest).filter(is_missing) {
        types.entry(name).or_insert_with(|| anything("error bodies vary too much"));
    }
    report.types = types.keys().cloned().collect();
    let types = match existing {
        Some(existing) => existing.with(&types)?,
        None => format!("{:#}\n", json!({ "$schema": "https://json-schema.org/draft/2020-12/schema", "$defs": types })),
    };

    files.insert(TYPES, types.clone());
    let cause = if options.operations.is_empty() { "the recordings" } else { "the recordings or the other types" };
    let stands =
        |error: Error| error.note(format!("{cause} contradict the mapping here, so types.json wasn't written"));
    package.with_files(files.clone()).map_err(stands)?;
    // Again, with the lines that the author is about to add.
    package.with_files(manifest::with(files, &manifest)?).map_err(|error| stands(in_rewritten(error)))?;
    write_whole(&file, types.as_bytes())?;
    Ok(report)
}

/// The operations that were asked for, or all that are mapped if none was.
fn chosen_operations(package: &Package, mapping: &Mapping, asked: &[Operation]) -> Result<Vec<Operation>> {
    if let Some(operation) = asked.iter().find(|operation| mapping.endpoint(**operation).is_none()) {
        return Err(Error::new(codes::PACKAGE_INVALID, format!("{} has no [ai.{operation}]", package.label()))
            .remedy("add that table to package.toml, and run `wireproof package record`"));
    }
    let mapped = mapping.endpoints().iter().map(|endpoint| endpoint.operation);
    Ok(mapped.filter(|operation| asked.is_empty() || asked.contains(operation)).collect())
}

/// The messages that the recordings are read as when tools are on offer.
fn messages_in(mapping: &Mapping, recordings: &[(&str, Recording)]) -> Vec<Message> {
    let read = |(_, recording): &(&str, Recording)| {
        let is_stream = recording.operation == Some(stored::recorded_operation(Operation::Stream));
        let call = if is_stream { StandardCall::StreamToolCall } else { StandardCall::ToolCall }.call();
        let response = &recording.response;
        mapping.read(&call, response.status, &response.body(stored::ANY_MODEL).ok()?).ok()?.message
    };
    recordings.iter().filter_map(read).collect()
}

/// The package, without its types if it won't load with them, and its files as they are.
fn load(dir: &Path) -> Result<(Package, Files)> {
    let error = match Package::open(dir) {
        Ok(package) => return Ok((package.clone(), package.files().clone())),
        Err(error) if error.code == codes::PACKAGE_INVALID => error,
        Err(error) => return Err(error),
    };
    let files = Files::read(dir)?;
    let Ok(manifest) = manifest::parse(&files) else { return Err(error) };
    let mut bare = manifest::with(files.clone(), &manifest::without_types(manifest))?;
    bare.remove(TYPES);
    let name = dir.file_name().unwrap_or_default().to_string_lossy();
    match Package::from_files(name, dir.display().to_string(), bare) {
        Ok(package) => Ok((package, files)),
        Err(other) if other.message == error.message => Err(error),
        Err(other) => Err(in_rewritten(other)),
    }
}

/// A mistake found in a rewritten manifest, whose line numbers aren't the author's.
fn in_rewritten(mut error: Error) -> Error {
    let line = error.location.take().map(|location| format!("it is in {}, at: {}", location.file, location.text));
    line.into_iter().fold(error, Error::note)
}

/// The `x-field` names of the old types, by wire spelling: the mapping's places may use them.
fn field_names(files: &Files) -> HashMap<String, String> {
    let old = files.get(TYPES).and_then(|bytes| serde_json::from_str::<Value>(&text_of(bytes).lossy).ok());
    let (mut pending, mut fields) = (Vec::from_iter(&old), HashMap::new());
    while let Some(value) = pending.pop() {
        pending.extend(value.as_array().into_iter().flatten());
        for (name, member) in value.as_object().into_iter().flatten() {
            fields.extend(member.get("x-field").and_then(Value::as_str).map(|field| (name.clone(), field.to_owned())));
            pending.push(member);
        }
    }
    fields
}

/// A type in the making. Operations that give one name share it.
struct Named {
    name: String,
    is_request: bool,
    /// A request's own tree, or that of a list of replies or events.
    tree: Tree,
}

#[derive(Default)]
struct Inference {
    types: Vec<Named>,
    report: Inferred,
}

impl Inference {
    fn of(
        package: &Package,
        mapping: &Mapping,
        files: &Files,
        chosen: &[TypeNames],
        stream_borrows: bool,
    ) -> Result<Self> {
        let recordings = stored::recordings(package).map(|(path, recording)| Ok((path, recording?)));
        let mut recordings: Vec<(&str, Recording)> = recordings.collect::<Result<_>>()?;
        recordings.retain(|(_, recording)| stored::is_success(recording.response.status));
        let examples = wireproof_suite::accepted_requests(files);
        let said = messages_in(mapping, &recordings);
        let mut inference = Self::default();
        let names_of = |operation| chosen.iter().find(|names| names.operation == operation);
        for endpoint in mapping.endpoints() {
            let operation = Some(stored::recorded_operation(endpoint.operation));
            let own: Vec<_> = recordings.iter().filter(|(_, recording)| recording.operation == operation).collect();
            let borrows = endpoint.operation == Operation::Stream && stream_borrows;
            if let Some(names) = names_of(endpoint.operation) {
                inference.request(mapping, endpoint, &names.request, &own, &examples, &said);
                inference.reply(package, endpoint, &names.reply, &own);
            } else if let Some(lender) = names_of(Operation::Generate).filter(|_| borrows) {
                // The stream wasn't asked for, but its requests must fit the type that it will be held to.
                inference.request(mapping, endpoint, &lender.request, &own, &examples, &said);
            }
        }
        Ok(inference)
    }

    /// The whole file needs one recording, and an operation that was asked for needs one of its own.
    fn require_recordings(&self, package: &Package, chosen: &[Operation]) -> Result<()> {
        let of = match chosen.iter().find(|operation| self.report.unrecorded.contains(operation)) {
            Some(operation) => format!(" of {operation}"),
            None if self.report.recordings == 0 => String::new(),
            None => return Ok(()),
        };
        let message = format!("{} has no successful recording{of} to infer from", package.label());
        Err(Error::new(codes::PACKAGE_INVALID, message)
            .remedy("run `wireproof package record` or `wireproof package import` first"))
    }

    fn take(&mut self, name: &str, is_request: bool) -> Named {
        match self.types.iter().position(|named| named.name == name) {
            Some(index) => self.types.remove(index),
            None => Named { name: name.to_owned(), is_request, tree: Tree::default() },
        }
    }

    /// From the recorded requests, the accepted `examples`, and the fullest and barest that the mapping renders. An
    /// imported request is another program's, and may have members that the provider merely ignores.
    fn request(
        &mut self,
        mapping: &Mapping,
        endpoint: &Endpoint,
        name: &str,
        own: &[&(&str, Recording)],
        examples: &[(String, Value)],
        said: &[Message],
    ) {
        let mut named = self.take(name, true);
        for (_, body) in
            examples.iter().filter(|(path, body)| mapping.operation_of(path, body) == Some(endpoint.operation))
        {
            named.tree.add(body);
            schema_places(mapping)
                .filter(|place| !place.select(body).is_empty())
                .for_each(|place| make_opaque(place, &mut named.tree));
        }
        named.tree.count_as_examples();
        let recorded = own.iter().filter(|(_, recording)| recording.origin != Origin::Imported);
        recorded.filter_map(|(_, recording)| recording.request.body.as_ref()).for_each(|body| named.tree.add(body));
        for call in calls::of(endpoint.operation, said) {
            if let Ok(request) = mapping.request(&call.model(stored::ANY_MODEL)) {
                named.tree.add(&request.body);
                named.tree.make_opaque_where(&request.body, calls::is_callers_own);
            }
        }
        endpoint.schema.iter().flat_map(|slot| &slot.at).for_each(|place| make_opaque(place, &mut named.tree));
        self.types.push(named);
    }

    fn reply(&mut self, package: &Package, endpoint: &Endpoint, name: &str, own: &[&(&str, Recording)]) {
        let read = |(path, recording): &&(&str, Recording)| {
            Some((path.to_string(), stored::root(endpoint, &recording.response)?))
        };
        let (paths, roots): (Vec<String>, Vec<Value>) = own.iter().filter_map(read).unzip();
        let mut named = self.take(name, false);
        self.report.recordings += roots.len();
        if roots.is_empty() {
            self.report.unrecorded.push(endpoint.operation);
            return self.types.push(named);
        }
        let tree = if endpoint.operation == Operation::Stream { &mut named.tree } else { named.tree.items_mut() };
        roots.iter().for_each(|root| tree.add(root));
        let unseen = [places::graft(endpoint, &roots, tree), parts::graft(package, endpoint, &roots, tree)];
        for place in unseen.into_iter().flatten() {
            if !self.report.unseen.contains(&place) {
                self.report.unseen.push(place);
            }
        }
        let root_of =
            |call: StandardCall| roots.get(paths.iter().position(|path| *path == stored::file_of(call.name()))?);
        let pair = root_of(StandardCall::TypedAnswer).zip(root_of(StandardCall::CutOff));
        let pair = pair.or(root_of(StandardCall::Stream).zip(root_of(StandardCall::StreamCutOff)));
        self.report.finish.extend(finish::close(endpoint, pair, tree));
        self.types.push(named);
    }

    /// The types by name, and the report so far.
    fn finish(self, fields: &HashMap<String, String>) -> (Map<String, Value>, Inferred) {
        let mut types = Map::new();
        for Named { name, is_request, tree } in &self.types {
            let tree = if *is_request { Some(tree) } else { tree.items() };
            let schema = tree.map(|tree| tree.schema(Style { closed: *is_request, fields }));
            types.insert(name.clone(), schema.unwrap_or_else(|| anything("there is no recording of it")));
        }
        (types, self.report)
    }
}

fn anything(why: &str) -> Value {
    json!({ "description": format!("Not inferred: {why}.") })
}
