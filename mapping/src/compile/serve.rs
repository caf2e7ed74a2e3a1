//! Turns the `[wire.serve]` table into places and routes.

use super::scope::Scope;
use crate::request::PathTemplate;
use crate::serving::{ErrorNames, Route, Serving};
use crate::{Result, manifest};

pub(super) fn serving(serve: &manifest::Serve, scope: &Scope<'_>) -> Result<Serving> {
    let numbered = |(index, own)| route(own, &scope.table(&format!("routes.{index}"), '$'));
    Ok(Serving {
        json_when: serve.json_when.as_ref().map(|mark| scope.mark("json_when", mark)).transpose()?,
        text_beside_calls: scope.places("text_beside_calls", &serve.text_beside_calls, &[])?,
        answers_from: serve.answers_from.clone(),
        stop_word: serve.stop_word.clone(),
        stop_sequence_at: scope.places("stop_sequence_at", &serve.stop_sequence_at, &[])?,
        repeated_members: serve.repeats.members.clone(),
        repeated_within: scope.places("repeats.within", &serve.repeats.within, &[])?,
        errors: errors(&serve.errors, &scope.table("errors", '$'))?,
        routes: serve.routes.iter().enumerate().map(numbered).collect::<Result<_>>()?,
    })
}

fn errors(errors: &manifest::ErrorNames, scope: &Scope<'_>) -> Result<ErrorNames> {
    let place = |key, at: &Option<String>| at.as_ref().map(|at| scope.place(key, at, &[])).transpose();
    let named = |(status, name): (&String, &manifest::ErrorName)| match status.parse() {
        Ok(status @ 400..=599) => Ok((status, name.clone())),
        _ => Err(scope
            .error(&format!("statuses.{status}"), format!("`{status}` isn't the status of an error"))
            .remedy("write a number from 400 to 599")),
    };
    Ok(ErrorNames {
        code_at: place("code_at", &errors.code_at)?,
        type_at: place("type_at", &errors.type_at)?,
        status_at: place("status_at", &errors.status_at)?,
        type_header: errors.type_header.clone(),
        statuses: errors.statuses.iter().map(named).collect::<Result<_>>()?,
    })
}

fn route(route: &manifest::Route, scope: &Scope<'_>) -> Result<Route> {
    let wrong = |why: &str| scope.error("request", why).remedy("write it like \"GET /models\"");
    let (method, path) = route
        .request
        .split_once(' ')
        .filter(|(method, _)| ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"].contains(method))
        .ok_or_else(|| wrong("a route's request is a method in capitals, a space and a path"))?;
    let path = PathTemplate::parse(path).map_err(wrong)?;
    Ok(Route { method: method.to_owned(), path, reply: route.reply.clone(), model: route.model.clone() })
}
