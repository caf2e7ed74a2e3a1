//! Edits of `wireproof.toml` that keep its comments and order.

use toml_edit::{DocumentMut, InlineTable, Item, Table, Value, value};
use wireproof_mapping::{Error, Result, codes};

use super::settings::{Models, Reach};
use crate::config::FILE;

/// An app without a package.
pub(super) const EMPTY: &str = "format = 1

# `wireproof init --package NAME` adds a package, and a connection to its provider.
";

pub(super) struct Document {
    toml: DocumentMut,
}

impl Document {
    pub fn parse(text: &str) -> Result<Self> {
        // The hint in an empty app has done its job by now.
        let text = if text == EMPTY { "format = 1\n" } else { text };
        let toml = text.parse().map_err(|error: toml_edit::TomlError| {
            Error::new(codes::APP_INVALID, format!("{FILE} can't be edited: {}", error.message()))
                .remedy("add the connection to it by hand")
        })?;
        Ok(Self { toml })
    }

    pub fn add_connection(&mut self, name: &str, package: &str, reach: &Reach) {
        let mut connection = Table::new();
        connection.insert("package", value(package));
        if let Some(host) = &reach.host {
            connection.insert("host", value(host));
        }
        if let Some(variable) = &reach.key_env {
            connection.insert("credential", value(InlineTable::from_iter([("env", variable)])));
        }
        // Implicit, so that no bare `[connections]` line is written.
        let mut implicit = Table::new();
        implicit.set_implicit(true);
        let connections = self.toml.entry("connections").or_insert(implicit.into());
        set(connections, name, connection.into());
    }

    pub fn point_ai_at(&mut self, connection: &str, models: &Models) {
        let named = [("default", &models.default), ("embedding", &models.embedding)];
        let named = InlineTable::from_iter(named.into_iter().filter_map(|(key, model)| Some((key, model.as_ref()?))));
        let ai = self.toml.entry("ai").or_insert(toml_edit::table());
        let mut connection = Value::from(connection);
        if named.is_empty() {
            // The last provider's models would mean nothing to this one.
            ai.as_table_like_mut().and_then(|ai| ai.remove("models"));
            if ai.is_table() {
                connection.decor_mut().set_suffix(format!("\n# models = {{ {} = \"MODEL\" }}", models.needed));
            }
        }
        set(ai, "connection", value(connection));
        if !named.is_empty() {
            set(ai, "models", value(named));
        }
    }

    pub fn text(&self) -> String {
        self.toml.to_string()
    }
}

/// Sets a key of a table, which the user may have written inline. The comments around a replaced value stay.
fn set(table: &mut Item, key: &str, mut new: Item) {
    let Some(table) = table.as_table_like_mut() else { return };
    match table.get_mut(key).and_then(Item::as_value_mut).zip(new.as_value_mut()) {
        Some((old, new)) => {
            *new.decor_mut() = old.decor().clone();
            *old = new.clone();
        }
        None => drop(table.insert(key, new)),
    }
}
