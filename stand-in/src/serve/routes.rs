//! Requests that are no call, such as for the list of models: answered from `[[wire.serve.routes]]`.

use serde_json::Value;
use wireproof_fake_server::{HttpReply, Received};
use wireproof_mapping::manifest::Model;
use wireproof_mapping::serving::Route;

use crate::Stage;
use crate::json::{body_of, descendants, rewrite_strings};

const BYTES_IN_A_TOKEN: usize = 4;

pub(super) fn reply(stage: &Stage, request: &Received) -> Option<HttpReply> {
    let mut routes = stage.wires().filter_map(|wire| wire.serving()).flat_map(|serving| &serving.routes);
    let (route, in_path) =
        routes.find_map(|route| Some((route, route.recognise(&request.method, &request.target)?)))?;
    let (body, models) = (body_of(request), &stage.package()?.manifest().ai.models[..]);
    let model = in_path.as_deref().or_else(|| body.get("model")?.as_str()).unwrap_or_default();
    Some(HttpReply::json(200, &filled(route, models, model, &body)).answered_by("route"))
}

fn filled(route: &Route, models: &[Model], model: &str, body: &Value) -> Value {
    let listed = |model: &Model| {
        let mut item = route.model.clone().unwrap_or_else(|| "{model}".into());
        rewrite_strings(&mut item, &|text| of_model(text, &model.name, model.context));
        item
    };
    let context = models.iter().find(|own| own.name == model).or(models.first()).map_or(0, |own| own.context);
    let mut reply = route.reply.clone();
    rewrite_strings(&mut reply, &|text| match text {
        "{models}" => Some(models.iter().map(listed).collect()),
        "{tokens}" => Some(estimated_tokens(body).into()),
        _ => of_model(text, model, context),
    });
    reply
}

fn of_model(text: &str, name: &str, context: u64) -> Option<Value> {
    Some(if text == "{context}" { context.into() } else { text.replace("{model}", name).into() })
}

/// It grows with the request's texts, which is all that a test can rely on.
fn estimated_tokens(body: &Value) -> usize {
    let texts = descendants(body).into_iter().filter_map(Value::as_str);
    texts.map(str::len).sum::<usize>().div_ceil(BYTES_IN_A_TOKEN).max(1)
}
