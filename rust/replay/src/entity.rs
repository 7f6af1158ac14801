//! What is remembered of one entity, and the rules by which a publication changes that.

use smallvec::SmallVec;

use crate::selection::Selection;
use heat_wire::{Malformed, VARINT, Value, Wire, find, put_bytes, put_varint};

// Field numbers of Entity, Component, CombatStateComponent and HealthComponent. The schema never changes a number.
const ID: u64 = 1;
const NAME: u64 = 2;
const COMPONENTS: u64 = 3;
const COMBAT_STATE: u64 = 54;
const AFFILIATION: u64 = 1;
const HEALTH: u64 = 3;
const KILLED: u64 = 3;

/// A field number of Component, and that field's bytes.
pub type Component<'a> = (u64, &'a [u8]);

/// The components that a session sends only on change.
#[derive(Default)]
pub struct Gated(Vec<bool>);

impl Gated {
    pub fn insert(&mut self, number: u64) {
        if let Ok(number) = u16::try_from(number).map(usize::from) {
            self.0.resize(self.0.len().max(number + 1), false);
            self.0[number] = true;
        }
    }

    #[inline]
    pub fn contains(&self, number: u64) -> bool {
        self.0.get(number as usize) == Some(&true)
    }
}

/// A serialized Entity, taken apart. Its memory serves for one after another.
#[derive(Default)]
pub struct Publication<'a> {
    pub id: u64,
    name: &'a [u8],
    pub components: Vec<Component<'a>>,
    bytes: &'a [u8],
}

impl<'a> Publication<'a> {
    #[inline]
    pub fn parse(&mut self, bytes: &'a [u8]) -> Result<(), Malformed> {
        (self.id, self.name, self.bytes) = (0, &[], bytes);
        self.components.clear();
        let mut wire = Wire(bytes);
        while let Some(field) = wire.field()? {
            match field {
                (COMPONENTS, Value::Bytes(component)) => {
                    if let Some((number, Value::Bytes(bytes))) = Wire(component).field()? {
                        self.components.push((number, bytes));
                    }
                }
                (ID, Value::Number(id)) => self.id = id,
                (NAME, Value::Bytes(name)) => self.name = name,
                _ => {}
            }
        }
        Ok(())
    }
}

/// An entity's state.
#[derive(Default)]
pub struct Entity {
    /// Unique within its station.
    pub id: u64,
    /// As last published. It is compared each time, so a short one lies in here and not behind a pointer.
    pub name: SmallVec<[u8; 24]>,
    /// A value of ForceAffiliation, or 0.
    pub side: u64,
    /// Whether the selection wants it as it is now.
    pub is_selected: bool,
    /// When it was last published.
    pub last_ns: i64,
    /// See [`crate::Life::number`].
    pub life: u64,
    pub(crate) station: u32,
    pub(crate) is_killed: bool,
    /// When it was first seen while selected and gathering.
    pub(crate) first_ns: Option<i64>,
    pub(crate) update_count: u64,
    /// The number of its name among the texts of batch `name_batch`.
    pub(crate) name_number: u32,
    pub(crate) name_batch: u64,
    /// The last publication, whole. The components that are not gated are all in there.
    published: Vec<u8>,
    held: Vec<(u64, Box<[u8]>)>,
}

impl Entity {
    pub(crate) fn new(id: u64, station: u32, life: u64) -> Self {
        Self { id, station, life, ..Self::default() }
    }

    pub(crate) fn is_new(&self) -> bool {
        self.published.is_empty()
    }

    /// Takes in a publication, and leaves in it only the components that are news. One that `is_whole`, as in a
    /// keyframe, also ends the gated components that it lacks.
    #[inline]
    pub(crate) fn update(
        &mut self,
        news: &mut Publication,
        is_whole: bool,
        gated: &Gated,
        selection: &Selection,
    ) -> Result<(), Malformed> {
        let value = |component, field, held| match news.components.iter().find(|(number, _)| *number == component) {
            Some((_, bytes)) => Ok(if let Some(Value::Number(value)) = find(bytes, field)? { value } else { 0 }),
            None => Ok(if gated.contains(component) && !is_whole { held } else { 0 }),
        };
        let side = value(COMBAT_STATE, AFFILIATION, self.side)?;
        self.is_killed = value(HEALTH, KILLED, self.is_killed.into())? != 0;
        if self.is_new() || side != self.side || *news.name != *self.name {
            (self.name, self.side, self.name_batch) = (news.name.into(), side, 0);
            self.is_selected = selection.wants(self.id, &self.name, side);
        }
        news.bytes.clone_into(&mut self.published);
        if is_whole {
            self.held.retain(|(number, _)| gated.contains(*number));
            for (number, _) in &self.held {
                if news.components.iter().all(|(sent, _)| sent != number) {
                    news.components.push((*number, &[]));
                }
            }
        }
        news.components.retain(|&(number, bytes)| !gated.contains(number) || self.hold(number, bytes));
        Ok(())
    }

    /// Tells whether that was a change.
    fn hold(&mut self, number: u64, bytes: &[u8]) -> bool {
        match (self.held.binary_search_by_key(&number, |(number, _)| *number), bytes.is_empty()) {
            (Ok(place), true) => _ = self.held.remove(place),
            (Ok(place), false) if *self.held[place].1 != *bytes => self.held[place].1 = bytes.into(),
            (Err(place), false) => self.held.insert(place, (number, bytes.into())),
            _ => return false,
        }
        true
    }

    /// All that it has, by field number.
    pub(crate) fn components(&self, gated: &Gated) -> Vec<Component<'_>> {
        let mut last = Publication::default();
        last.parse(&self.published).expect("it was parsed when it came");
        let mut components = last.components;
        components.retain(|(number, _)| !gated.contains(*number));
        components.extend(self.held.iter().map(|(number, bytes)| (*number, &**bytes)));
        components.sort_by_key(|(number, _)| *number);
        components
    }

    pub(crate) fn serialize(&self, gated: &Gated) -> Vec<u8> {
        let (mut out, mut component) = (Vec::new(), Vec::new());
        put_varint(ID << 3 | VARINT, &mut out);
        put_varint(self.id, &mut out);
        put_bytes(NAME, &self.name, &mut out);
        for (number, bytes) in self.components(gated) {
            component.clear();
            put_bytes(number, bytes, &mut component);
            put_bytes(COMPONENTS, &component, &mut out);
        }
        out
    }
}
