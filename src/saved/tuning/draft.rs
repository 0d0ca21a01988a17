//! The settings that a file gives. They are held until its end, because the radius, from which
//! the rest follow, may come last.

use crate::params::SteeringParams;
use crate::saved::settings::{BASES, Base, FIRST_BASES, Value, settings};
use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};
use core::fmt::Display;

/// The key that names the tuning to start from.
pub(super) const BASE: &str = "base";
/// The number of settings in the first release. Saving writes them all, so a file that gives this
/// many is a whole kind and not a list of changes.
const WHOLE_KIND: usize = 62;

#[derive(Default)]
pub(super) struct Draft {
    base: Option<Base>,
    /// Each with its place in the table of settings.
    given: Vec<(usize, Value)>,
    /// Tries each value as it comes, while the reader can still say which line it is on.
    trial: SteeringParams,
    /// The path of a table that was given as a list of values without their keys.
    pub unkeyed: Option<String>,
}

impl Draft {
    pub fn set(&mut self, path: &str, value: Value) -> Result<(), String> {
        let taken = (settings(&mut self.trial).into_iter().enumerate())
            .find(|(_, setting)| setting.path == path)
            .and_then(|(index, setting)| setting.field.set(value).map(|()| index));
        let index = taken.ok_or_else(|| self.refusal(path, value))?;
        if self.given.iter().any(|&(other, _)| other == index) {
            return Err(format!("{path} is given twice"));
        }
        self.given.push((index, value));
        Ok(())
    }

    /// `path` is where the name stands: at [`BASE`], or in place of the whole tuning.
    pub fn set_base(&mut self, path: &str, name: &str) -> Result<(), String> {
        let known = BASES.iter().find(|(known, _)| *known == name);
        let &(_, base) = known.ok_or_else(|| self.refusal(path, format_args!("{name:?}")))?;
        match self.base.replace(base) {
            Some(_) => Err(format!("{BASE} is given twice")),
            None => Ok(()),
        }
    }

    /// The keys that may stand in the table at `path`; none if it is no table.
    pub fn keys_in(&mut self, path: &str) -> Vec<&'static str> {
        let mut keys = Vec::from_iter(path.is_empty().then_some(BASE));
        for setting in settings(&mut self.trial) {
            match setting.place() {
                (group, name) if group == path => keys.push(name),
                (group, _) if path.is_empty() => keys.push(group),
                _ => {}
            }
        }
        keys.dedup();
        keys
    }

    /// What may stand at `path`. The error is that it is no key.
    pub fn expected(&mut self, path: &str) -> Result<String, String> {
        if path == BASE || path.is_empty() {
            let names: Vec<_> = BASES.iter().map(|(name, _)| format!("{name:?}")).collect();
            let table = if path == BASE { "" } else { "a table of settings, or " };
            return Ok(format!("{table}one of {}", names.join(", ")));
        }
        if !self.keys_in(path).is_empty() {
            return Ok("a table of settings".into());
        }
        let found = settings(&mut self.trial).into_iter().find(|setting| setting.path == path);
        if let Some(expected) = found.map(|setting| setting.field.expected()) {
            return Ok(expected);
        }
        let mut keys = self.keys_in(path.split_once('.').map_or("", |(group, _)| group));
        if keys.is_empty() {
            keys = self.keys_in("");
        }
        Err(format!("unknown key `{path}`, expected one of {}", keys.join(", ")))
    }

    /// Why `found` may not stand at `path`.
    pub fn refusal(&mut self, path: &str, found: impl Display) -> String {
        let name = if path.is_empty() { "the tuning" } else { path };
        match self.expected(path) {
            Ok(expected) => format!("{name} is {found}, but must be {expected}"),
            Err(unknown) => unknown,
        }
    }

    /// For a whole kind, the constructor that it was most likely made from. Settings that are newer
    /// than the file come from that, so a saved `classic` kind stays classic.
    fn nearest_base(&self) -> Option<Base> {
        let differences = |base: &Base| {
            let mut params = base(self.trial.radius, self.trial.max_speed);
            let all = settings(&mut params);
            self.given.iter().filter(|&&(index, value)| !all[index].field.get().is(value)).count()
        };
        let bases = BASES[..FIRST_BASES].iter().map(|&(_, base)| base);
        bases.filter(|_| self.given.len() >= WHOLE_KIND).min_by_key(differences)
    }

    pub fn finish(mut self) -> Result<SteeringParams, String> {
        // Only saving leaves keys out, and it writes every setting. A shorter list is a slip.
        if let Some(path) = self.unkeyed.take().filter(|_| self.given.len() < WHOLE_KIND) {
            return Err(self.refusal(&path, "a list"));
        }
        let base = self.base.or_else(|| self.nearest_base()).unwrap_or(SteeringParams::new);
        let mut params = base(self.trial.radius, self.trial.max_speed);
        let mut all = settings(&mut params);
        for (index, value) in self.given {
            all[index].field.set(value);
        }
        params.validate().map(|()| params).map_err(|error| error.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Loads `params` from a file that has only the settings which `keep` allows.
    fn draft(mut params: SteeringParams, keep: impl Fn(&str) -> bool) -> Draft {
        let mut draft = Draft::default();
        for setting in settings(&mut params).iter().filter(|setting| keep(setting.path)) {
            draft.set(setting.path, setting.field.get()).unwrap();
        }
        draft
    }

    #[test]
    fn a_whole_kind_takes_newer_settings_from_the_constructor_that_made_it() {
        for &(name, base) in &BASES[..FIRST_BASES] {
            let mut edited = base(16.0, 90.0);
            (edited.crowd.contacts, edited.chase.attack_range) = (true, 700.0);
            let nearest = draft(edited, |_| true).nearest_base().unwrap();
            assert_eq!(nearest(16.0, 90.0), base(16.0, 90.0), "{name}");
        }
    }

    #[test]
    fn a_list_of_changes_starts_from_new_however_classic_it_looks() {
        let changes = draft(SteeringParams::classic(0.4, 4.0), |path| path.starts_with("chase."));
        assert!(changes.finish().unwrap().crowd.avoidance);
    }
}
