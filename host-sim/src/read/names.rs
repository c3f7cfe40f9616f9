//! The names of a scene's bodies, joints or queries.

use std::collections::HashMap;
use std::sync::Arc;

use super::table::Table;
use super::value::{Value, nearest};
use crate::error::Result;

pub(super) struct Names {
    /// "body", "joint" or "query".
    kind: &'static str,
    /// In file order.
    pub all: Vec<Arc<str>>,
    /// The number and the line of each name.
    known: HashMap<Arc<str>, (usize, usize)>,
}

impl Names {
    pub fn new(kind: &'static str) -> Self {
        Self { kind, all: Vec::new(), known: HashMap::new() }
    }

    /// Takes the next item's name from its table, and returns its number. One without a name is called as in `#3`.
    pub fn add(&mut self, table: &Table<'_>) -> Result<usize> {
        let number = self.all.len();
        let name: Arc<str> = table.read("name", Value::text)?.map_or_else(|| format!("#{number}").into(), Arc::from);
        let line = table.get("name").map_or(table.line, Value::line);
        if let Some((_, first)) = self.known.insert(name.clone(), (number, line)) {
            let cause = format!("`{name}` is already the name of the {} on line {first}", self.kind);
            return Err(table.source.error(line, cause));
        }
        self.all.push(name);
        Ok(number)
    }

    /// The number of the item that `value` names.
    pub fn find(&self, value: Value<'_>) -> Result<usize> {
        let name = value.text()?;
        self.known.get(name).map(|&(number, _)| number).ok_or_else(|| {
            let names = self.all.iter().map(|name| &**name).filter(|name| !name.starts_with('#'));
            let hint = nearest(name, names).map(|near| format!("; the nearest name is `{near}`")).unwrap_or_default();
            value.source.error(value.line(), format!("no {} is named `{name}`{hint}", self.kind))
        })
    }

    /// The name in `value`, if an item has it.
    pub fn name_in(&self, value: Value<'_>) -> Result<Arc<str>> {
        Ok(self.all[self.find(value)?].clone())
    }
}
