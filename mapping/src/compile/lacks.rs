//! Holds what a table says that its wire lacks against what the same table maps.

use std::collections::BTreeMap;

use super::scope::Scope;
use crate::{Endpoint, Lack, Result, manifest};

/// The reason for each lack. A stream takes over those of `fallback`, unless it maps the thing itself.
pub(super) fn lacks(
    endpoint: &Endpoint,
    table: &manifest::Endpoint,
    fallback: &manifest::Endpoint,
    scope: &Scope<'_>,
) -> Result<BTreeMap<Lack, String>> {
    let mut lacks = BTreeMap::new();
    for &lack in Lack::KNOWN {
        let (key, is_mapped) = (lack.key(), endpoint.maps(lack));
        // Format 1 lets `no_refusal` be blank, or stand beside marks, and then ignores it.
        if let Some(reason) = table.reason_for(lack).filter(|_| lack != Lack::Refusal) {
            if reason.trim().is_empty() {
                return Err(scope.error(key, format!("`{key}` needs a reason")).remedy("say why the wire has none"));
            }
            if is_mapped {
                let message = format!("[ai.{}] says that the wire has no {lack}, and maps it too", endpoint.operation);
                return Err(scope.error(key, message).remedy(format!("remove `{key}`, or what is mapped")));
            }
        }
        let reason = table.reason_for(lack).or(fallback.reason_for(lack));
        if let Some(reason) = reason.filter(|reason| !is_mapped && !reason.trim().is_empty()) {
            lacks.insert(lack, reason.clone());
        }
    }
    Ok(lacks)
}
