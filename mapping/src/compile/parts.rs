//! Turns `calls`, `keep` and `blocks` into checked places.

use std::sync::Arc;

use std::collections::BTreeMap;

use serde_json::Value;

use super::scope::Scope;
use crate::kind::Kind;
use crate::manifest::{self, Places};
use crate::nearest::suggest;
use crate::parts::{BlockPlaces, BlockShape, CallPlaces, Fragments, Kept};
use crate::request::turn_values;
use crate::{Finish, Result};

pub(super) fn calls(
    calls: &manifest::ReplyCalls,
    finish: Option<&Finish>,
    reply: &Scope<'_>,
) -> Result<Arc<CallPlaces>> {
    let scope = reply.table("calls", '$');
    let (fragments, inside) = fragments(&scope, &calls.at, &calls.more, &calls.key)?;
    for (key, places) in [("name", &calls.name), ("arguments", &calls.arguments)] {
        if places.is_empty() {
            return Err(scope.error(key, format!("`{key}` has no place")).remedy("give it one that starts with `@`"));
        }
    }
    if let Some(finish) = finish {
        for (index, word) in calls.finish.iter().enumerate() {
            scope.check_value(&format!("finish.{index}"), &finish.at, &word.as_str().into())?;
        }
    }
    let echoes = calls.echoes.as_ref();
    Ok(Arc::new(CallPlaces {
        fragments,
        id: inside.places("id", &calls.id, &[Kind::String])?,
        name: inside.places("name", &calls.name, &[Kind::String])?,
        arguments: inside.places("arguments", &calls.arguments, &[Kind::String, Kind::Object])?,
        keep: kept(&inside, &calls.keep, &[], &turn_values::OF_CALL)?,
        finish: calls.finish.clone(),
        other_ids: inside.places("other_ids", &calls.other_ids, &[Kind::String, Kind::Number])?,
        echoed_pieces: scope.places("echoes.pieces", echoes.map_or(&[], |echoes| &echoes.pieces), &[Kind::String])?,
        echo_key: scope.places("echoes.key", echoes.map_or(&[], |echoes| &echoes.key), &[])?,
    }))
}

pub(super) fn keep(keep: &BTreeMap<String, Places>, reply: &Scope<'_>) -> Result<Kept> {
    kept(reply, keep, &[Kind::String], &turn_values::OF_TURN)
}

pub(super) fn blocks(blocks: &[manifest::Block], reply: &Scope<'_>) -> Result<Vec<BlockPlaces>> {
    let block = |(index, block): (usize, &manifest::Block)| {
        let scope = reply.table(&format!("blocks.{index}"), '$');
        let (fragments, inside) = fragments(&scope, &block.at, &block.more, &block.key)?;
        if let Some(given) = &block.shape {
            let names = member_names(given);
            if let Some(stray) = block.join.iter().find(|name| !names.contains(&name.as_str())) {
                return Err(scope
                    .error("join", format!("`as` has no member `{stray}`"))
                    .remedy(suggest(stray, &names)));
            }
        }
        let shape = block.shape.as_ref().map(|given| shape(given, "as", &inside)).transpose()?;
        Ok(BlockPlaces { fragments, shape, join: block.join.clone() })
    };
    blocks.iter().enumerate().map(block).collect()
}

/// The fragments' places, and the scope of places inside a fragment.
fn fragments<'a>(scope: &Scope<'a>, at: &Places, more: &Places, key: &Places) -> Result<(Fragments, Scope<'a>)> {
    if at.is_empty() {
        return Err(scope.error("at", "`at` has no place").remedy("give it one, or remove the table"));
    }
    let (opening, continuing) = (scope.places("at", at, &[])?, scope.places("more", more, &[])?);
    let inside = scope.inside(&[&at[..], &more[..]].concat())?;
    Ok((Fragments { at: opening, more: continuing, key: inside.places("key", key, &[])? }, inside))
}

fn kept(scope: &Scope<'_>, keep: &BTreeMap<String, Places>, wanted: &[Kind], taken: &[&str]) -> Result<Kept> {
    let named = |(name, places): (&String, &Places)| {
        let key = format!("keep.{name}");
        if taken.contains(&name.as_str()) || name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
            let remedy = format!("use letters, digits and _, and none of `{}`", taken.join("`, `"));
            return Err(scope.error(&key, format!("`{name}` can't be the name of a kept value")).remedy(remedy));
        }
        Ok((name.clone(), scope.places(&key, places, wanted)?))
    };
    keep.iter().map(named).collect()
}

fn shape(given: &Value, key: &str, inside: &Scope<'_>) -> Result<BlockShape> {
    Ok(match given {
        Value::String(place) if place.starts_with('@') => BlockShape::At(Box::new(inside.place(key, place, &[])?)),
        Value::Array(items) => {
            let item = |(index, item)| shape(item, &format!("{key}.{index}"), inside);
            BlockShape::List(items.iter().enumerate().map(item).collect::<Result<_>>()?)
        }
        Value::Object(members) => {
            let member =
                |(name, member): (&String, _)| Ok((name.clone(), shape(member, &format!("{key}.{name}"), inside)?));
            BlockShape::Table(members.iter().map(member).collect::<Result<_>>()?)
        }
        fixed => BlockShape::Fixed(fixed.clone()),
    })
}

fn member_names(shape: &Value) -> Vec<&str> {
    let members = shape.as_object().into_iter().flatten();
    members.flat_map(|(name, member)| [vec![name.as_str()], member_names(member)].concat()).collect()
}
